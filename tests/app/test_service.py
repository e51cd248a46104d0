"""What the page asks of the package, without a browser."""

import csv
import io
import json
import re
import shlex
import shutil
import subprocess
import zipfile
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from browsing import COMMAND
from lab.students import Work, compose, hand_out, pair, totals
from workbook_kinds import ITEMS, KINDS

import sheetgen
from sheetgen.app.assets import FOLDER, assets
from sheetgen.app.commands import as_options
from sheetgen.app.service import answer
from sheetgen.app.uploads import inner_path

ABOUT = json.loads(assets("local")["about.json"])
SAMPLES = Path(__file__).parents[2] / "samples"
TABLE = "item,Ann,Bob\n" + "".join(f"{n},{'xy'[n % 2]},{'xy'[n % 3 > 0]}\n" for n in range(1, 13))


def upload(name, content):
    return {"name": name, "content": b64encode(content).decode()}


def ask(action, **request):
    return json.loads(answer(json.dumps({"lang": "en", "request": {"action": action, **request}})))


def evaluate(name="t.csv", text=TABLE, command="agreement", **request):
    return ask("evaluate", command=command, files=[upload(name, text.encode())], **request)


def test_everything_on_the_page_has_its_words():
    scripts = "".join(file.read_text("utf-8") for file in (FOLDER / "page").glob("*.js"))
    keys = {
        *re.findall(r'\bt\("([\w.]+)"', scripts),
        *(f"command.{name}.name" for name in ABOUT["commands"]),
        *(f"option.{field['name']}" for fields in ABOUT["commands"].values() for field in fields),
        *(f"key.{field['key']}" for field in ABOUT["settings"]),
        *(f"template.{name}.name" for name in ABOUT["templates"]),
    }
    assert not keys - ABOUT["texts"]["en"].keys()


@pytest.mark.parametrize("name", ABOUT["samples"])
def test_a_sample_has_figures(name):
    command, options = ABOUT["samples"][name]
    found = evaluate(name, (SAMPLES / name).read_text("utf-8"), command, options=options)
    assert any(block["kind"] == "table" for block in found["headlines"])
    assert all(chart["series"] for chart in found["charts"])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_workbook_is_shown(kind):
    command, data, keywords = KINDS[kind]
    if command == "spans":
        text = json.dumps(
            [dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)]
        )
    else:
        columns = data if len(data.get("x", ())) == 3 else ITEMS | data
        csv.writer(file := io.StringIO()).writerows([columns, *zip(*columns.values(), strict=True)])
        text = file.getvalue()
    found = evaluate(text=text, command=command, options=as_options(keywords))
    assert "headlines" in found, found.get("error") or found["doubt"]
    assert any(block["kind"] == "table" for block in found["headlines"])


def test_the_command_shown_builds_the_same_workbook(tmp_path):
    asked = {
        "options": {"annotators": ["Ann", "Bob"], "recode": "x=a, b\ny=c", "spare_rows": "2"},
        "attached": {"gold_file": upload("gold.csv", TABLE.replace("Ann", "gold").encode())},
    }
    (tmp_path / "it's.csv").write_text(TABLE)
    (tmp_path / "gold.csv").write_text(TABLE.replace("Ann", "gold"))
    line = shlex.split(evaluate("it's.csv", **asked)["line"])
    subprocess.run([*COMMAND, *line[1:]], cwd=tmp_path, check=True, capture_output=True)
    file = evaluate("it's.csv", **asked, download=True)["file"]
    assert b64decode(file["content"]) == (tmp_path / file["name"]).read_bytes()


def test_a_table_comes_back_split():
    file = evaluate(command="split", options={"folds": "3"}, download=True)["file"]
    assert b64decode(file["content"]).startswith(b"item,Ann,Bob,fold")


def test_roles_outlive_a_refusal():
    found = evaluate(options={"gold": ["Bob"], "spare_rows": "-1"})
    assert "error" in found
    assert [column["role"] for column in found["table"]] == ["", "", "gold"]


@pytest.mark.parametrize("name", ["/a/b.csv", "../../b.csv", "C:\\a\\b.csv", "..", "-", "", "nul"])
def test_an_upload_stays_in_its_folder(name, tmp_path):
    path = inner_path(name)
    assert tmp_path in (tmp_path / path).resolve().parents
    assert not str(path).startswith(("-", "nul"))


def test_no_path_is_taken_from_a_request(tmp_path):
    (private := tmp_path / "private.csv").write_text("name,gold\nPrivate Person,x\n")
    for option in ("gold_file", "codebook", "output"):
        assert "cannot take" in evaluate(options={option: str(private)})["error"]
    assert "cannot take" in evaluate(options={"matrix": f"--gold-file={private}"})["error"]
    lab = ask("teach", task="new", name="kappa")
    data = {**lab["settings"]["data"], "file": str(private)}
    for changed in ({"roster": str(private)}, {"gradebook": str(private)}, {"data": data}):
        found = ask("teach", task="save", lab=lab["lab"], settings=lab["settings"] | changed)
        assert "outside the lab" in found["problem"]
        assert "Private Person" not in json.dumps(found)
        assert "gold" not in found["form"].get("headers", ())


@pytest.mark.parametrize("template", ABOUT["templates"])
def test_a_template_fills_the_form_and_shows_a_workbook(template):
    lab = ask("teach", task="new", name=template)
    assert "problem" not in lab
    steps = lab["form"]["steps"]
    assert any(step["part"] == "to_do" for step in steps)
    assert all(step["part"] in step["parts"] for step in steps)
    first = ask("teach", task="preview", lab=lab["lab"])["preview"]["sheets"][0]
    assert first["rows"][0][0]["value"] == lab["settings"]["title"]


def test_a_lab_of_the_command_line_goes_through_the_page_and_back(tmp_path):
    folder = pair(tmp_path / "mine", "classifier", lang="en")
    first, late = (Work(h).solve().save(tmp_path / h["file"][-7:]) for h in hand_out(folder))
    sheetgen.lab.mark(folder, first)
    archive = Path(shutil.make_archive(tmp_path / "kept", "zip", tmp_path, "mine"))
    lab = ask("teach", task="open", files=[upload("kept.zip", archive.read_bytes())])
    (name, _), out_of = (one["name"] for one in lab["marks"]["students"]), lab["marks"]["outOf"]
    changes = [{"students": [name], "edits": {"adjustment": -2}}]
    lab = ask("teach", task="save", lab=lab["lab"], settings=lab["settings"], changes=changes)
    lab = ask("teach", task="mark", lab=lab["lab"], files=[upload("a.xlsx", late.read_bytes())])
    zipfile.ZipFile(io.BytesIO(b64decode(lab["lab"]))).extractall(back := tmp_path / "back")
    assert (back / "lab.toml").read_bytes() == (folder / "lab.toml").read_bytes()
    assert list(totals(sheetgen.lab.publish(back)).values()) == [out_of - 2, out_of]


@pytest.mark.parametrize(("first", "kept"), [("Chance.", 2), ("Prevalence.", None)])
def test_points_follow_their_answer_when_a_question_is_removed(first, kept, tmp_path):
    asked = "".join(f'[[questions]]\ntext = "{text}?"\npoints = 3\n' for text in ("Why", "How"))
    folder = compose(tmp_path / "mine", "kappa", [], questions=asked)
    work = Work(hand_out(folder)[0]).answer(question1=first, question2="Prevalence.")
    sheetgen.lab.mark(folder, work.save(folder / "a.xlsx"))
    (folder / "returns").mkdir()
    (folder / "a.xlsx").rename(folder / "returns" / "a.xlsx")
    archive = Path(shutil.make_archive(tmp_path / "kept", "zip", folder))
    lab = ask("teach", task="open", files=[upload("kept.zip", archive.read_bytes())])
    edits = {"steps": {"question1": 1, "question2": 2}}
    changes = [{"students": [lab["marks"]["students"][0]["name"]], "edits": edits}]
    lab = ask("teach", task="save", lab=lab["lab"], changes=changes)
    del lab["settings"]["questions"][0]
    lab = ask("teach", task="mark", lab=lab["lab"], settings=lab["settings"])
    # Of two equal answers, nothing says which one is left, so it waits to be marked again.
    assert lab["marks"]["students"][0]["total"] == kept


def test_a_second_handout_deals_nothing_again(tmp_path):
    folder = pair(tmp_path / "mine", "classifier", lang="en")
    archive = Path(shutil.make_archive(tmp_path / "kept", "zip", folder))
    lab = ask("teach", task="open", files=[upload("kept.zip", archive.read_bytes())])
    lab = ask("teach", task="handout", lab=lab["lab"])
    again = ask("teach", task="handout", lab=lab["lab"])
    assert again["notes"] == ["Every student already has a workbook."]


def test_a_wide_table_shows_every_column_that_has_a_role():
    names = [f"ann{n}" for n in range(70)]
    rows = (",".join("xy"[n % (item + 2) > 0] for n in range(70)) for item in range(4))
    found = evaluate(text="\n".join([",".join(names), *rows]), options={"annotators": names})
    assert [one["name"] for one in found["table"] if one["role"] == "annotators"] == names


def test_the_file_of_a_lab_is_not_taken_for_returns(tmp_path):
    folder = pair(tmp_path / "mine", "classifier", lang="en")
    work = upload("a.xlsx", Work(hand_out(folder)[0]).solve().save(tmp_path / "a").read_bytes())
    archive = Path(shutil.make_archive(tmp_path / "kept", "zip", folder))
    kept = upload("kept.zip", archive.read_bytes())
    assert "already open" in ask("teach", task="mark", lab=kept["content"], files=[kept])["error"]
    found = ask("teach", task="mark", lab=kept["content"], files=[kept, work])
    assert [one["total"] for one in found["marks"]["students"]] == [found["marks"]["outOf"], None]
    assert "already open" in found["notes"][0]
