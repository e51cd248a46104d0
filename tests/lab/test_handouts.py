"""Who gets what, and the commands as a teacher types them."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
from lab.students import Work, hand_out, pair, start

import sheetgen
from sheetgen import InputError
from sheetgen.lab.deals import open_lab
from sheetgen.lab.setup.roster import read_roster


def dealt(folder, roster=None):
    """Each group's members, each with their excerpts."""
    if roster:
        (folder / "etudiants.csv").write_text(roster, "utf-8")
    with open_lab(folder, "en") as lab:
        tickets = {t.group: t for t in lab.deal(read_roster(lab.spec, folder))}.values()
    return [{m.name: set(t.items[m.first :][: m.count]) for m in t.members} for t in tickets]


@pytest.mark.parametrize(("overlap", "shared"), [(0, 0), (10, 10), ('"full"', 25)])
def test_an_odd_class_has_one_group_of_three_and_partners_overlap(tmp_path, overlap, shared):
    groups = dealt(start(tmp_path, overlap=overlap))
    assert list(map(len, groups)) == [2, 2, 3]
    for first, second, *_ in map(dict.values, groups):
        assert (len(first), len(second), len(first & second)) == (25, 25, shared)


def test_a_group_of_three_overlaps_when_the_excerpts_run_out(tmp_path):
    report = sheetgen.lab.handout(start(tmp_path, items_per_student=35), lang="en")
    assert ["Group 03" in note and "shares 15 excerpts" in note for note in report.notes] == [True]


def test_a_roster_may_set_groups_and_split_names(tmp_path):
    roster = "Prénom;Nom;Groupe;Courriel\na;01;x;a@b\nb;02;;b@b\nc;03;X;c@b\nd;04;;d@b\n"
    assert list(map(list, dealt(start(tmp_path), roster))) == [["a 01", "c 03"], ["b 02", "d 04"]]


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        ("name\nstudent 01\nStudent 01\n", "row 3.*already listed"),
        ("name,email\ns1,a@b\ns1,A@b\n", "row 3.*already listed"),
        ("email,year\na@b,1\nc@d,2\n", "no column of names"),
    ],
)
def test_a_faulty_roster_is_refused(tmp_path, roster, words):
    with pytest.raises(InputError, match=words):
        dealt(start(tmp_path), roster)


@pytest.mark.parametrize(
    ("roster", "groups"),
    [
        ("nom,Groupes\na,TD1\nb,TD2\nc,TD1\nd,TD2\ne,TD3\n", "ac bd e"),
        ('nom,Groups\na,TD1\nb,TD2\nc,"TD1, Extra"\nd,"Extra, TD2"\n', "ac bd"),
        ("nom,Section,groupe\na,x,1\nb,y,1\nc,x,1\nd,y,1\ne,x,2\nf,y,2\n", "ac bd ef"),
        ("nom,groupe\na,1\nb,2\nc,1\n", "ac b"),
        ("nom,groupe\na,TD1\nz,\nb,TD1\nc,TD1\nd,TD1\ne,TD1\nf,TD1\ng,TD1\n", "ab cd efg z"),
    ],
)
def test_pairs_stay_within_sections_and_a_student_may_be_alone(tmp_path, roster, groups):
    assert " ".join(map("".join, dealt(start(tmp_path), roster))) == groups


def test_the_seed_decides_the_handouts(tmp_path):
    same, again, other = (pair(tmp_path / str(n), seed=s) for n, s in enumerate([1, 1, 2]))
    assert dealt(same) == dealt(again) != dealt(other)
    assert len({Path(hand_out(lab)[1]["file"]).read_bytes() for lab in (same, again)}) == 1


def test_nothing_is_replaced_without_force(tmp_path):
    folder = start(tmp_path, "annotation-en", seed=5)
    with pytest.raises(InputError, match="--force"):
        sheetgen.lab.new("annotation-en", folder)
    assert "seed = 5" in (folder / "lab.toml").read_text("utf-8")
    last = folder / "keys" / "key-07.xlsx"
    last.parent.mkdir()
    last.write_text("mine")
    with pytest.raises(InputError, match="--force"):
        sheetgen.lab.handout(folder)
    assert (last.read_text(), (folder / "handouts").exists()) == ("mine", False)


def test_the_cycle_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        line = [sys.executable, "-m", "sheetgen", "lab", *arguments]
        return subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stdout

    assert "lab handout" in run("new", "annotation-en", "my lab")
    handout = json.loads(run("handout", "my lab", "--json"))["handouts"][0]
    assert handout["labels"] == ["positive", "neutral", "negative"]
    assert list(handout["inputs"]) == ["Ann. 01", "Ann. 02", "gold"]
    Work(handout).label().solve().save(tmp_path / "done.xlsx")
    (mark,) = json.loads(run("mark", "my lab", "done.xlsx", "--json"))["marks"]
    assert mark | {"file": "done.xlsx", "points": 20, "out_of": 20, "review": []} == mark
    copies = [shutil.copy("done.xlsx", f"{n}.xlsx") for n in range(16)]  # enough for two processes
    said = run("mark", "my lab", "done.xlsx", *copies, "absent.xlsx")
    assert re.findall(r"20 / 20  (\S+)", said) == ["done.xlsx", *copies]
    assert "20 / 20  done.xlsx" in said and "Left aside: absent.xlsx" in said
    assert "marks-2" in said  # the first marks may have been adjusted by hand
    assert "marks-2" in run("publish", "my lab")
    (tmp_path / "lab.pdf").write_bytes(b"%PDF-1.7")
    with pytest.raises(subprocess.CalledProcessError) as nothing:
        run("mark", "my lab", "lab.pdf")
    assert nothing.value.returncode == 2 and "lab.pdf: this is a PDF" in nothing.value.stderr
    assert "group-01.xlsx" in run("merge", "my lab", "done.xlsx")


def test_an_untouched_handout_shows_no_agreement_of_zero(tmp_path):
    handout = sheetgen.lab.handout(start(tmp_path)).handouts[0]
    book = openpyxl.load_workbook(handout.file, data_only=True)
    rows = [*book["Fleiss"].values, *book["Cohen"].values]
    tops = [number for number, row in enumerate(rows) if "Accord observé" in row]
    observed = [rows[top + 1][rows[top].index("Accord observé")] for top in tops]
    assert observed == ["non défini", "non défini"]  # of Fleiss' kappa, and of Cohen's


@pytest.mark.parametrize("step", ["annotation", "cohen"])
def test_an_exports_addresses_reach_no_handout(step, tmp_path, monkeypatch):
    rows = (f"h{n},W1,Write to ann{n}@example.org about {n},{'ab'[n % 2]},a" for n in range(6))
    header = "HITId,WorkerId,text,bo@example.org,cy@example.org"
    (tmp_path / "batch.csv").write_text("\n".join([header, *rows]))
    (tmp_path / "lab.toml").write_text(
        'format = 1\ntitle = "T"\nstudents = 1\ngroup_size = 1\nitems_per_student = 6\n'
        'labels = [{ name = "a" }, { name = "b" }]\n[data]\nfile = "batch.csv"\ntext = "text"\n'
        f'annotators = ["bo@example.org", "cy@example.org"]\n[steps]\n{step} = {{ points = 1 }}\n'
    )

    def content(handout):
        with zipfile.ZipFile(handout.file) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    (hidden,) = sheetgen.lab.handout(tmp_path).handouts
    assert b"Write to" in content(hidden) and b"example.org" not in content(hidden)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("sheetgen.lab.deals.data.anonymous", list)
        (earlier,) = sheetgen.lab.handout(tmp_path, output=tmp_path / "earlier").handouts
    assert b"ann1@example.org" in content(earlier) and b"bo@example.org" in content(earlier)
    assert len(sheetgen.lab.mark(tmp_path, hidden.file, earlier.file).marks) == 2
