import os
import subprocess
import sys

import click
import pytest

from sheetgen.cli.group import app
from sheetgen.cli.helping import describe
from sheetgen.locales import languages


def commands(command=app):
    yield command
    for inner in getattr(command, "commands", {}).values():
        yield from commands(inner)


@pytest.mark.parametrize("code", languages())
def test_every_command_and_option_has_a_text(code):
    describe(app, ["--lang", code])
    for command in commands():
        bare = [o.name for o in command.params if isinstance(o, click.Option) and not o.help]
        assert command.help and not bare, command.name


@pytest.mark.parametrize(
    ("system", "arguments", "words"),
    [
        ("fr_FR.UTF-8", [], ["Utilisation", "Commandes", "Distribue un TP", "Affiche cette aide"]),
        ("C", ["split", "--lang=fr"], ["La méthode", "[par", "Où écrire"]),
        ("fr_FR.UTF-8", ["lab", "mark", "--lang", "en"], ["Usage:", "what the teacher reads"]),
    ],
)
def test_help_follows_the_system_unless_a_language_is_given(system, arguments, words):
    said = subprocess.check_output(
        [sys.executable, "-m", "sheetgen", *arguments, "--help"],
        env=os.environ | {"LC_ALL": system, "PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    assert [word for word in words if word not in said] == []
