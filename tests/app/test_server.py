"""The guards of the local server, on one that this test starts on the loopback address."""

import json
import os
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from browsing import local_host

from sheetgen.app.server import MOST_REQUEST

WORK = json.dumps({"lang": "en", "request": {"action": "teach", "task": "new", "name": "kappa"}})


def call(address, path="/work", body=WORK, **changed):
    url = urlsplit(address)
    headers = {"Host": url.netloc, "Origin": f"http://{url.netloc}", "X-Token": url.fragment[6:]}
    headers |= {name.replace("_", "-"): value for name, value in changed.items()}
    connection = HTTPConnection(url.hostname, url.port, timeout=120)
    sent = {name: value for name, value in headers.items() if value is not None}
    connection.request("POST" if body is not None else "GET", path, body, sent)
    with connection.getresponse() as response:
        answer = response.status, response.read()
    connection.close()
    return answer


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Once it has stopped, it has left no file."""
    folder = tmp_path_factory.mktemp("server")
    with local_host(cwd=folder, env=os.environ | {"TMPDIR": str(folder)}) as started:
        yield started
    assert not list(folder.iterdir())


def test_it_answers_its_own_page(address):
    assert address.startswith("http://127.0.0.1:")
    status, body = call(address)
    assert (status, json.loads(body)["settings"]["format"]) == (200, 1)
    assert b"main.js" in call(address, "/", None)[1]


@pytest.mark.parametrize(
    ("changed", "status"),
    [
        ({"X_Token": None}, 403),
        ({"X_Token": "é"}, 403),
        ({"Origin": None}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Host": "other.invalid"}, 403),
        ({"Host": "other.invalid", "Origin": "http://other.invalid"}, 403),
        ({"Host": "other.invalid", "path": "/", "body": None}, 403),
        ({"Content_Length": str(MOST_REQUEST + 1), "body": ""}, 413),
        ({"Transfer_Encoding": "chunked", "body": "0\r\n\r\n"}, 411),
        ({"path": "/../server.py", "body": None}, 404),
        ({"path": "/%2e%2e/server.py", "body": None}, 404),
    ],
)
def test_it_refuses_any_other_request(address, changed, status):
    assert call(address, **changed) == (status, b"")


def test_another_command_does_not_load_it():
    code = "import sys, sheetgen.cli.group; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "sheetgen.cli.app" in loaded
    assert not loaded & {"sheetgen.app", "starlette", "uvicorn"}
