"""After random edits in LibreOffice, every figure is that of the data as it stands, or the banner
is red. SHEETGEN_EDITS sets how many edits each workbook gets, and SHEETGEN_SEED which ones."""

import os
import random
import re
import zipfile
from itertools import chain

import krippendorff
import numpy as np
import openpyxl
import pytest
from editing import edit_all
from random_edits import (
    BASIC,
    CUTS,
    HARMLESS,
    MOVING,
    Edit,
    Editor,
    command,
    perform,
    typed,
    values_over,
)
from sklearn import metrics
from workbook_kinds import BOOKS, CROWD, KINDS, ROWS, build

import sheetgen
from sheetgen.live.manifest import SHEET
from sheetgen.live.references import Area
from sheetgen.live.workbook import theme
from sheetgen.live.workbook.spec import Look
from sheetgen.locales import t
from sheetgen.readback.recalc.cells import same_value
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.engines import open_book

pytestmark = pytest.mark.thorough

EDITS = int(os.environ.get("SHEETGEN_EDITS", 1))
SEED = os.environ.get("SHEETGEN_SEED", "0")
INPUT_RULE = r'<dataValidation type="(?!textLength)[^>]*sqref="(.*?)"'
OF_WATCH = [
    t(f"checks.{key}.title")
    for key in ("inputs_moved", "stray_columns", "typed_over", "workings_broken")
]


def cut(source, target):
    return command("Cut", Area.parse(source)) + command("Paste", Area.parse(target))


def at(name, cells, flags=None):
    return command(name, Area.parse(cells), flags)


def enter(cell, value):
    return typed(Area.parse(cell), value)


def freeze(cells):
    return values_over(Area.parse(cells), Area.parse(cells))


def risky(*steps, adds_column=False):
    return Edit([*chain(*steps)], harmless=False, adds_column=adds_column)


def harmless(*steps):
    return Edit([*chain(*steps)])


def new_row(*cells):
    steps = (enter(f"Data!{column}12", value) for column, value in zip("BC", cells, strict=True))
    return [*at("InsertRowsBefore", "Data!B12"), *chain(*steps)]


def sort_down(cells, column=0):
    sheet, address = cells.split("!")
    return [f'SortDown(Cells("{sheet}", "{address}"), {column})']


def only_negatives(first_row):
    return harmless(*(enter(f"Data!B{first_row + row}", "n") for row in range(ROWS)))


UNDO = ["UndoAll()"]
SORT_THE_LABELS = risky(sort_down("Settings!A7:A9"))
DELETE_A_ROW = harmless(at("DeleteRows", "Data!B12"))
ONE_CELL_UP = [
    risky(at("DeleteCell", "Data!C12", "U")),
    risky(cut("Data!C12:C18", "Data!C11")),
]
# Each once left a wrong figure under a green banner, or a red banner for nothing.
KNOWN = {
    "scores, large": [
        harmless(at("SortAscending", "Data!C9")),
        harmless(at("ClearContents", "Data!C9")),
        harmless(at("ClearContents", "Data!C7:C18")),
        only_negatives(7),
        risky(cut("Data!D13:D15", "Data!C13"), UNDO, at("ClearContents", "Data!D13:D15")),
        *ONE_CELL_UP,
    ],
    "skipped scores, large": [risky(at("DeleteCell", f"Data!C{row}", "L")) for row in (8, 9)],
    "one score, large": [
        risky(at("DeleteCell", "Data!C12", "L")),
        risky(at("DeleteCell", "Data!B9:F10", "L")),
        risky(at("InsertColumnsBefore", "Data!C7"), enter("Data!C7", 8), adds_column=True),
        risky(freeze("Curve!B9:E15"), at("ClearContents", "Data!C9")),
        harmless(new_row("p", 5)),
        harmless(at("ClearContents", "Data!C7:C18")),
        only_negatives(7),
        harmless(enter("Data!D9", "2nd try")),
        *ONE_CELL_UP,
    ],
    "one score": [DELETE_A_ROW, risky(new_row("p", 4.5)), *ONE_CELL_UP],
    "one model": [
        harmless(at("SortAscending", "Data!C9")),
        harmless(enter("Data!D5", "see the guide"), at("SortDescending", "Data!C9")),
        harmless(new_row("x", "y")),
    ],
    "tables alone": [DELETE_A_ROW, harmless(at("InsertRowsBefore", "Data!B12"))],
    "coded scores": [harmless(sort_down("Data!A7:J18", 2))],
    "predictions": [risky(cut("Folds!A20:M20", "Folds!A11")), *ONE_CELL_UP],
    "scores": [risky(sort_down("Curve 2!A7:L19", 3)), *ONE_CELL_UP],
    "numbered classes, large": [harmless(at("ClearContents", "Data!A12:F12"))],
    "interval": ONE_CELL_UP,
    "resample": [*ONE_CELL_UP, harmless(at("SortDescending", "Settings!A7"))],
    "two raters": [risky(sort_down("Contingency!A8:E10", 2)), SORT_THE_LABELS],
    "class scores": [
        harmless(sort_down("Settings!A7:A9")),
        risky(sort_down("Settings!A16:C18")),
    ],
    "matrix": [SORT_THE_LABELS],
    "counts": [SORT_THE_LABELS],
    "gold": [
        harmless(at("SortAscending", "Data!C9")),
        harmless(at("ClearContents", "Data!A10:H10")),
        harmless(at("InsertColumnsBefore", "Data!E9"), enter("Data!E9", "see the guide")),
        risky(cut("Data!B10:D10", "Data!B20")),
        risky(cut("Data!B9:D19", "Data!B8"), UNDO, enter("Data!B9", "x")),
        risky(at("InsertColumnsBefore", "Data!E9"), enter("Data!E9", "x"), adds_column=True),
        risky(freeze("Data!B8:H21"), at("ClearContents", "Data!B8:B10")),
        risky(sort_down("Terms!A6:I19", 1)),
        risky(freeze("Terms!B6:I19"), at("ClearContents", "Data!B8:B10")),
        risky(freeze("Summary!B11:F19"), at("ClearContents", "Data!B8:B10")),
        risky(sort_down("Terms!B6:I19", 1)),
    ],
    "crowd": [harmless(at("ClearContents", "Data!B10"))],
    "gold, large": [
        risky(cut("Data!F8:H21", "Data!G9"), UNDO, enter("Data!B9", "x"), enter("Data!B10", "z")),
        risky(freeze("Workings!A5:H80"), at("ClearContents", "Data!B8:B10")),
        risky(cut("Data!B8:B21", "Data!C8"), UNDO, enter("Data!B9", "x"), enter("Data!B10", "z")),
    ],
    "sets, large": [
        risky(cut("Data!B10:B17", "Data!C11"), UNDO, at("ClearContents", "Data!B10:B17")),
    ],
}


def is_filled(line):
    return any(cell is not None for cell in line)


class Subject:
    """A workbook, its table of inputs, and edits to make in it."""

    def __init__(self, name, folder):
        self.kind, self.report = name.split(", ")[0], build(name, folder / f"{name}.xlsx")
        self.book = book = open_book(self.report.output)
        self.table = table = self._inputs()
        self.headings = book.stored.within(table._replace(top=table.top - 1, bottom=table.top - 1))
        self.manifest = book.stored.sheets[SHEET]
        self.rows = [number for number, row in enumerate(self.manifest) if row[0] == "figure"]
        values = {
            column: [
                int(value) if isinstance(value, float) and value.is_integer() else value
                for value in book.stored.within(table._replace(left=column, right=column))
                if value is not None
            ]
            for column in table.columns
        }
        wide = table._replace(right=len(book.stored.sheets[table.sheet][0]))
        others = [
            Area(sheet, 3, 1, len(rows), len(rows[0]))
            for sheet, rows in book.stored.sheets.items()
            if sheet not in ("Summary", "Watch", SHEET, table.sheet)
        ]
        draw = random.Random(f"{name} {SEED}")
        editor = Editor(draw, table, values, wide.right, others)
        structural = [kind for kind in MOVING if kind != "shift in"] + ["clear"]
        ways = [
            lambda: editor.edit(draw.sample(HARMLESS, 3)),
            lambda: editor.edit([draw.choice(MOVING)]),
            lambda: editor.edit([draw.choice(MOVING), "type"]),
            lambda: editor.edit(draw.choices(MOVING + HARMLESS, k=3)),
            lambda: editor.edit([draw.choice(structural)], elsewhere=True),
            lambda: editor.edit(["freeze", "type", "type", "clear"], elsewhere=True),
            lambda: editor.edit(["paste wide", "copy", "type"]),
            lambda: editor.edit([draw.choice(CUTS), "undo", "copy", "type"]),
            # A passage's row also holds the numbers of its overlaps.
            lambda: editor.edit(["type", "clear" if "spans" in name else "clear a row"]),
        ]
        start = BOOKS.index(name) * EDITS
        self.edits = [ways[number % len(ways)]() for number in range(start, start + EDITS)]
        self.edits += KNOWN.get(name, [])

    def _inputs(self):
        """The cells of the second sheet that have a rule on what may be typed."""
        with zipfile.ZipFile(self.report.output) as archive:
            xml = archive.read("xl/worksheets/sheet2.xml").decode()
        areas = [*map(Area.parse, re.findall(INPUT_RULE, xml))]
        sheet = list(self.book.formulas)[1]
        return areas[0]._replace(sheet=sheet, right=max(area.right for area in areas))

    def data(self, rows):
        """What stands under each heading. There are more rows than at first only if need be."""
        top, places = self.table.top - 1, [column - 1 for column in self.table.columns]
        for number, row in enumerate(rows, 1):
            if set(self.headings) <= set(row):
                top, places = number, [*map(row.index, self.headings)]
                break
        lines = [[row[place] for place in places] for row in rows[top:]]
        height = len(self.table.rows)
        if self.kind in ("matrix", "two raters") or not any(map(is_filled, lines[height:])):
            return lines[:height]
        filled = [*filter(is_filled, lines)]
        return filled + [[None] * len(places)] * (height - len(filled))

    def figures(self, column):
        return [column[number][0] for number in self.rows]

    def typed_in(self, data):
        """The sheets of a fresh copy, once that data is typed into it."""
        calculator = Calculator(self.book)
        calculator.fill(str(self.table), [cell for line in data for cell in line])
        return calculator.values().sheets

    def figures_of(self, data):
        return self.figures([row[1:] for row in self.typed_in(data)[SHEET]])

    def refuses(self, data):
        """Whether a check of the values themselves fails, and not just one of the Watch sheet."""
        rows = self.typed_in(data)["Summary"]
        return any(str(row[2]).startswith("✗") and row[0] not in OF_WATCH for row in rows)

    def named(self, figures, name, of=()):
        return figures[self.report.figures.index(self.report.figure(name, of))]


@pytest.fixture(scope="module")
def trials(tmp_path_factory, libreoffice):
    folder = tmp_path_factory.mktemp("banner")
    subjects = {name: Subject(name, folder) for name in BOOKS}
    jobs = [(s.report.output, s.table, len(s.manifest), s.edits) for s in subjects.values()]
    shown = perform(jobs, folder, os.environ.get("SHEETGEN_EDITS_WITH"))
    return {name: (subjects[name], results) for name, results in zip(BOOKS, shown, strict=True)}


def differences(subject, found, expected):
    triples = zip(subject.report.figures, found, expected, strict=True)
    return [(f.identity(), one, other) for f, one, other in triples if not same_value(one, other)]


def by_peers(subject, data):
    """A headline figure for that data, where it is defined."""
    table = dict(zip(map(str.strip, subject.headings), zip(*data, strict=True), strict=True))
    if subject.kind == "interval" and all(isinstance(x, float | None) for r in data for x in r):
        ratings = np.array(list(table.values()), dtype=float)
        if len({x for row in data if row.count(None) < len(row) - 1 for x in row} - {None}) > 1:
            alpha = krippendorff.alpha(ratings, level_of_measurement="interval")
            yield "krippendorff_alpha", (), alpha
    pairs = [
        p for p in zip(table.get("gold", ()), table.get("a", ()), strict=False) if None not in p
    ]
    if pairs and subject.kind in ("gold", "coded", "predictions", "one model", "tables alone"):
        yield "accuracy", "a", metrics.accuracy_score(*zip(*pairs, strict=True))
    if subject.kind in ("scores", "one score") and len({gold for gold, _ in pairs}) == 2:
        yield "auc", "a", metrics.roc_auc_score(*zip(*pairs, strict=True))


@pytest.mark.parametrize("name", BOOKS)
def test_every_figure_is_right_or_the_banner_is_red(trials, name):
    subject, results = trials[name]
    wrong = []
    for edit, (rows, after) in zip(subject.edits, results, strict=True):
        figures, data = subject.figures(after), subject.data(rows)
        is_green = subject.named(figures, "failed_checks") == 0
        has_grown = len(data) > len(subject.table.rows)  # only a peer can then tell the figures
        if not is_green:
            if edit.harmless and (has_grown or not subject.refuses(data)):
                wrong.append(("red for nothing", edit.lines))
        elif edit.adds_column or (has_grown and not any(by_peers(subject, data))):
            wrong.append(("data left out", edit.lines))
        elif not has_grown and (found := differences(subject, figures, subject.figures_of(data))):
            wrong.append((found[:2], edit.lines))
        else:
            for figure, of, value in by_peers(subject, data):
                assert subject.named(figures, figure, of) == pytest.approx(value), edit.lines
    assert not wrong, "\n".join(map(str, wrong))


@pytest.fixture(scope="module")
def subjects(trials):
    return {name: subject for name, (subject, _) in trials.items()}


@pytest.mark.parametrize("name", BOOKS)
def test_no_valid_data_trips_the_watch_sheet(subjects, name):
    subject, draw = subjects[name], random.Random(f"{name} {SEED}")
    table, stored = subject.table, subject.book.stored
    rows = [stored.within(table._replace(top=row, bottom=row)) for row in table.rows]
    for share in (1, 0.3, 0.1):
        data = [
            [draw.choice(rows)[k] if draw.random() > share else None for k in range(len(row))]
            for row in rows
        ]
        red = [row[0] for row in subject.typed_in(data)["Summary"] if str(row[2]).startswith("✗")]
        assert not {*red} & {*OF_WATCH}, data


def locked_sheets(path):
    sheets = openpyxl.load_workbook(path)
    return {sheet.title for sheet in sheets if sheet.protection.sheet}


@pytest.mark.parametrize("name", KINDS)
def test_no_sheet_of_a_small_workbook_is_locked(subjects, name):
    assert not locked_sheets(subjects[name].book.path)


@pytest.mark.parametrize("name", BOOKS)
def test_a_number_typed_over_a_formula_turns_the_banner_red(subjects, name):
    subject, draw = subjects[name], random.Random(f"{name} {SEED}")
    book, failed = subject.book, Area.parse(subject.report.figure("failed_checks").cell)
    unwatched = {"Summary", "Watch", "Disagreements", SHEET, *locked_sheets(book.path)}
    cells = [cell for cell in book.formula_cells() if cell[0] not in unwatched]
    for cell in draw.sample(cells, min(2 * EDITS, len(cells))):
        calculator, shown = Calculator(book), book.stored.at(*cell)
        wrong = shown + max(abs(shown), 1) / 4 if isinstance(shown, float) else 7.25
        calculator.fill(str(Area.of(cell)), [wrong])
        assert calculator.values().within(failed)[0], cell


@pytest.mark.parametrize(("labels", "stale"), [("xxxx", 0), ("xxxy", "undefined")])
def test_a_kappa_of_0_and_an_undefined_one_are_told_apart(tmp_path, labels, stale):
    data = {"a": [*"xxxx"], "b": [*labels]}
    report = sheetgen.agreement(data, annotators="a,b", labels="x,y", output=tmp_path / "a.xlsx")
    kappa, calculator = (
        report.figure("cohen_kappa", ["a", "b"]),
        Calculator(open_book(report.output)),
    )
    assert kappa.value == (None if stale == 0 else 0)
    calculator.fill(kappa.cell, [stale])
    assert calculator.values().within(Area.parse(report.figure("failed_checks").cell)) == [1]


def test_readings_whose_thresholds_were_sorted_turn_the_banner_red(tmp_path, libreoffice):
    report = build("no gold", tmp_path / "book.xlsx")
    edits = {
        "same": enter("Settings!B17", 0.25) + enter("Settings!A17", "passable"),
        "rows": sort_down("Settings!A15:B20", 1),
        "words": sort_down("Settings!A25:A27") + at("SortAscending", "Settings!A15:A20"),
        "typed": enter("Settings!B17", 0.5),
    }
    jobs = [(report.output, steps, tmp_path / f"{name}.xlsx") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    for name in edits:
        rows = open_book(tmp_path / f"{name}.xlsx").stored.sheets["Summary"]
        red = [row[0] for row in rows if str(row[2]).startswith("✗")]
        assert red == [t("checks.readings.title")] * (name != "same"), name


@pytest.mark.parametrize("kind", ["gold", "crowd"])
def test_a_cleared_row_is_no_fault_and_the_title_warns_of_sorts(tmp_path, libreoffice, kind):
    report = build(kind, tmp_path / "book.xlsx")
    cleared = at("ClearContents", "Data!A12:Z12")
    edits = {"same.html": [], "cleared.html": cleared, "cleared.xlsx": cleared}
    jobs = [(report.output, steps, tmp_path / name) for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    assert sheetgen.check(tmp_path / "cleared.xlsx").faults == ()
    red = theme.LOOKS[Look.FAULT]["bg_color"]
    same, edited = (target.read_text("utf-8") for *_, target in jobs[:2])
    assert (same.count(red), edited.count(red)) == (0, 1)


def test_below_a_cleared_row_a_crowds_labels_are_sorted_with_their_annotators(
    tmp_path, libreoffice
):
    data = {name: cells for name, cells in CROWD.items() if name != "gold"}
    report = sheetgen.agreement(data, output=tmp_path / "book.xlsx", **KINDS["crowd"][2])
    steps = at("ClearContents", "Data!A12:Z12") + at("SortAscending", "Data!B20")
    edit_all([(report.output, steps, tmp_path / "sorted.xlsx")], tmp_path / "profile", [BASIC])
    before, after = (
        [tuple(row[:6]) for row in open_book(path).stored.sheets["Data"][12:] if row[1]]
        for path in (report.output, tmp_path / "sorted.xlsx")
    )
    assert before != after and {*before} == {*after}


def test_the_sort_buttons_leave_the_choice_of_sets_whole(tmp_path, libreoffice):
    report = build("resample", tmp_path / "book.xlsx")
    sets = open_book(report.output).names["sets"]
    steps = command("SortAscending", sets._replace(bottom=sets.top))
    edit_all([(report.output, steps, tmp_path / "sorted.xlsx")], tmp_path / "profile", [BASIC])
    assert open_book(tmp_path / "sorted.xlsx").stored.within(sets) == ["test", "train"]


def test_a_banner_that_was_pasted_over_turns_red(tmp_path, libreoffice):
    report = build("fleiss alone", tmp_path / "book.xlsx")
    frozen = freeze("Summary!A1:H60")
    edits = {"same": frozen, "edited": frozen + at("ClearContents", "Data!B6:B12")}
    jobs = [(report.output, steps, tmp_path / f"{name}.html") for name, steps in edits.items()]
    edit_all(jobs, tmp_path / "profile", [BASIC])
    pages = (target.read_text("utf-8").splitlines() for *_, target in jobs)
    same, edited = (next(x for x in page if t("checks.all_pass") in x) for page in pages)
    red = theme.LOOKS[Look.FAULT]["bg_color"]
    assert red in edited and red not in same


def test_of_many_items_the_dear_tables_are_locked_and_the_inputs_are_not(tmp_path):
    draw = random.Random(0)
    data = {name: draw.choices("wxyz", k=6_000) for name in "abcde"}
    report = sheetgen.agreement(data, output=tmp_path / "large.xlsx", annotators=[*data])
    locked = locked_sheets(report.output)
    assert locked >= {"Diagnosis", "Workings", "Fleiss"}  # the last is read by the others
    assert not locked & {"Summary", "Data", "Settings", "Disagreements"}


@pytest.mark.parametrize("builder", ["agreement", "classifier"])
def test_the_watch_sheet_does_not_grow_with_the_items(tmp_path, builder):
    def height(rows):
        draw, options = random.Random(0), {"output": tmp_path / f"{rows}.xlsx"}
        data = {name: draw.choices("np", k=rows) for name in ("a", "b", "c", "gold")}
        if builder == "classifier":
            data = {"gold": data["gold"], "score": [draw.random() for _ in range(rows)]}
            options |= {"scores": "score", "positive": "p"}
        report = getattr(sheetgen, builder)(data, **options)
        return len(open_book(report.output).formulas["Watch"])

    assert height(10_002) - height(5_001) < 50
