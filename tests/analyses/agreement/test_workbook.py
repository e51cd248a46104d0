"""What a reader of the file finds in it."""

import zipfile

import openpyxl
import pytest
from books import assert_live, assert_portable, edited, recomputed, recomputed_with, stored
from editing import edit_all, insert_row, sort_descending

import sheetgen
from sheetgen.analyses.catalogue import PARTS
from sheetgen.statistics.categories import are_plain

THREE = {"a": [*"MMBBA"], "b": [*"MBBBM"], "c": [*"MMBAB"], "gold": [*"MMBBA"]}


def texts(cells, path, sheet):
    """A sheet's rows, as `cells` has them, without their empty cells."""
    page = openpyxl.load_workbook(path)[sheet]
    rows = ([cells[f"'{sheet}'!{cell.coordinate}"] for cell in row] for row in page.iter_rows())
    return [[value for value in row if value not in (None, "")] for row in rows]


def rows(report, sheet):
    return texts(stored(report.output), report.output, sheet)


@pytest.mark.parametrize("labels", [["M", "N/A", "très bien", "B-PER", "l’autre"], [0, 1.5, "x"]])
def test_plain_labels_are_counted_as_they_stand(labels):
    assert are_plain(labels)


@pytest.mark.parametrize(
    "label",
    ["?", "a*", "~a", "<5", "=a", "m", "01", "1/2", "VRAI", "true", "Jan 5", "e5", "x" * 256],
)
def test_other_labels_go_through_codes(label):
    assert not are_plain(["M", label])


def test_users_text_stays_text_and_out_of_formulas(build):
    items = ["=1+1", "http://example.org/a", "0012", "#N/A", '<b>&"x"', "a\nb"]
    header = '=SUM("quoted")'
    columns = {"item": items, header: ["@x", "#REF!"] * 3, "it's": ["@x"] * 6, "+note": items}
    report = build(columns, annotators=[header, "it's"], labels=["@x", "#REF!"])
    book = openpyxl.load_workbook(report.output)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    sources = " ".join(cell.value for cell in cells if cell.data_type == "f")
    assert not [text for text in [*items, "quoted", "it's", "@x", "#REF!"] if text in sources]
    assert {*items, header} <= {cell.value for cell in cells if cell.data_type == "s"}
    assert not any(cell.hyperlink for row in book["Data"].iter_rows() for cell in row)
    with zipfile.ZipFile(report.output) as archive:
        assert not any(b't="e"' in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("gold", [True, False])
@pytest.mark.parametrize("part", PARTS)
def test_each_part_stands_alone(build, part, gold):
    report = build({h: column for h, column in THREE.items() if gold or h != "gold"}, only=[part])
    assert_live(report.output)
    assert_portable(report.output)


def test_the_summary_comes_first_and_the_workings_last(build):
    names = openpyxl.load_workbook(build(THREE, only=PARTS[:4], lang="fr").output).sheetnames
    results = ["Synthèse", "Données", "Contingence", "Scores", "Fleiss"]
    assert names == [*results, "Réglages", "Fleiss par item", "Veille", "sheetgen"]


def test_label_cells_have_a_drop_down_and_stay_text(build):
    book = openpyxl.load_workbook(build(THREE, spare_rows=2).output)
    sheet = book["Data"]
    rules = sheet.data_validations.dataValidation
    assert {str(rule.sqref) for rule in rules if rule.type == "list"} == {"B8:D14", "E8:E14"}
    assert (sheet["B14"].number_format, sheet.freeze_panes) == ("@", "A8")
    assert not any(page.merged_cells.ranges for page in book)
    assert {"accuracy", "fleiss_kappa", "krippendorff_alpha"} <= set(book.defined_names)


def test_a_wrapped_row_is_tall_enough(build):
    report = build({"item": ["word " * 60, "short"], "a": ["M", "B"], "b": ["M", "M"]})
    sheet = openpyxl.load_workbook(report.output)["Data"]
    assert sheet["A8"].alignment.wrap_text
    assert sheet.row_dimensions[8].height >= 4 * 15


@pytest.mark.parametrize(
    ("cell", "value", "check"),
    [
        ("Data!B8", "X", "Every label is a known one"),
        ("Data!B8", "M ", "Every label is a known one"),
        ("Data!C13", "M", "Nothing is below or left of the table"),
        ("Settings!B16", None, "No setting is erased"),
        ("Data!F9", 0, "The flags match the tables"),
        ("Contingency!E8", 9, "The tables’ totals match the data"),
        ("Contingency!C11", 9, "The tables’ totals match the data"),
        ("Fleiss items!B7", 9, "Fleiss’ table counts every label"),
    ],
)
def test_live_checks_catch_what_users_do(build, tmp_path, cell, value, check):
    report = build(THREE)
    assert report.figure("failed_checks").value == 0
    book = openpyxl.load_workbook(report.output)
    sheet, address = cell.split("!")
    book[sheet][address] = value
    book.save(tmp_path / "b.xlsx")
    summary = texts(recomputed(tmp_path / "b.xlsx"), report.output, "Summary")
    assert summary[3][0].startswith("✗")
    assert next(row for row in summary if row[:1] == [check])[2].startswith("✗")


@pytest.mark.parametrize(
    ("agreements", "reading"),
    [(4, "poor"), (5, "slight"), (6, "slight"), (7, "fair"), (8, "moderate"), (10, "almost")],
)
def test_readings_keep_to_the_published_thresholds(build, agreements, reading):
    # Kappa is 2 × agreements / 10 − 1: −0.2, 0, 0.2, 0.4, 0.6 and 1.
    other = [*"MB" * agreements, *"BM" * (10 - agreements)]
    fleiss = rows(build({"a": [*"MB" * 10], "b": other}, only=["fleiss"]), "Fleiss")
    assert next(row for row in fleiss if row[:1] == ["Reading"])[1].startswith(reading)


def test_the_summary_says_when_one_label_alone_lowers_kappa(build):
    def says_so(a, b):
        summary = rows(build({"a": [*a], "b": [*b]}), "Summary")
        return any("one label takes" in str(row) for row in summary)

    assert says_so("x" + "o" * 19, "o" * 19 + "x")
    assert not says_so("xo" * 10, "xxoo" * 5)
    assert not says_so("x" + "o" * 19, "x" + "o" * 19)


def test_disagreements_come_first_and_a_tie_is_a_tie(build):
    listed = rows(build(THREE), "Disagreements")[-5:]
    assert [row[:4] for row in listed] == [
        ["i4", 0, "(tie)", 1],
        ["i1", pytest.approx(1 / 3), "M", 2],
        ["i3", pytest.approx(1 / 3), "B", 2],
        ["i0", 1, "M", 3],
        ["i2", 1, "B", 3],
    ]


def test_the_most_confused_labels(build):
    # Disagreeing pairs: B–M twice on i1 and once on i4, A–B twice on i3 and once on i4, A–M once.
    diagnosis = rows(build(THREE), "Diagnosis")
    start = diagnosis.index(["The labels most often confused"]) + 2
    assert [row[:3] for row in diagnosis[start : start + 3]] == [
        ["A", "B", pytest.approx(3 / 7)],
        ["B", "M", pytest.approx(3 / 7)],
        ["A", "M", pytest.approx(1 / 7)],
    ]


def test_the_methods_paragraph_and_the_intervals_follow_the_cells(build, tmp_path):
    report = build({"a": [*"MMBB"], "b": [*"MMBB"]}, lang="fr")
    cells = recomputed_with(report, {"b": {0: "B"}})
    paragraph = texts(cells, report.output, "Méthode")[-1][0]
    # Observed 3/4, chance (3² + 5²) / 8², so kappa is 14/30.
    assert "2 annotateurs ont produit 8 annotations sur 4 items" in paragraph
    assert "le κ de Fleiss est 0,47 (IC à 95\N{NO-BREAK SPACE}%" in paragraph

    book = openpyxl.load_workbook(edited(report, {"b": {0: "B"}}, tmp_path / "b.xlsx"))
    level = next(row[1] for row in book["Réglages"].iter_rows() if row[1].value == 0.95)
    level.value = 0.9
    book.save(tmp_path / "b.xlsx")
    cells = recomputed(tmp_path / "b.xlsx")
    value, se, low = (
        cells[report.figure(f"fleiss_kappa{end}").cell] for end in ("", "_se", "_low")
    )
    assert (value - low) / se == pytest.approx(2.3534, abs=1e-4)  # Student's t, 3 degrees


def test_the_table_for_a_paper(build):
    report = build({"a|b": [*"MMBB"], "c_1": [*"BMBB"]})
    markdown, latex = report.to_markdown().splitlines(), report.to_latex()
    assert markdown[0] == "| Coefficient | n | Value | Standard error | 95% CI |"
    assert markdown[3].startswith("| Fleiss’ κ | 4 | 0.467 | ")
    assert markdown[-1].startswith(r"| Cohen’s κ (a\|b, c\_1) | 4 | 0.500 | ")
    assert r"Cohen's $\kappa$ (a\textbar{}b, c\_1) & 4 & 0.500 & " in latex
    assert latex.isascii()


def test_headers_alone_need_spare_rows(build):
    with pytest.raises(sheetgen.InputError, match="--spare-rows"):
        build({"a": [], "b": []}, labels=["M", "B"])


def test_the_chart_of_coefficients_has_its_intervals(build):
    with zipfile.ZipFile(build(THREE).output) as archive:
        charts = [archive.read(name) for name in archive.namelist() if "charts/" in name]
    assert sum(b"<c:errBars>" in chart for chart in charts) == 1


@pytest.mark.thorough
def test_edits_in_libreoffice(build, libreoffice, tmp_path):
    report = build(THREE)
    inserted, resorted = tmp_path / "inserted.xlsx", tmp_path / "sorted.xlsx"
    jobs = [
        (report.output, [insert_row("Data!A10")], inserted),
        (report.output, [sort_descending("Disagreements!A6:H10")], resorted),
    ]
    edit_all(jobs, tmp_path / "profile")
    assert sheetgen.check(inserted, engine="libreoffice").figure("failed_checks").value > 0
    listed = texts(stored(resorted), report.output, "Disagreements")[-5:]
    assert [(row[0], row[2]) for row in listed] == [
        ("i4", "(tie)"),
        ("i3", "B"),
        ("i2", "B"),
        ("i1", "M"),
        ("i0", "M"),
    ]
    assert sheetgen.check(resorted).faults == ()


def test_no_text_above_a_label_column_can_complete_a_typed_label(build):
    report = build({"ann1": [], "bob": [], "gold": []}, labels=["A", "M"], spare_rows=3, lang="fr")
    sheet = openpyxl.load_workbook(report.output)["Données"]
    above = [cell.value for row in sheet["B1:D7"] for cell in row if cell.value]
    assert above == [" Accord global", " Accord moyen", " ann1", "bob", "gold"]
