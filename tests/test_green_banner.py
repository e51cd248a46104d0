"""After random edits in LibreOffice, every figure is that of the data as it stands, or the banner
is red. SHEETGEN_EDITS sets how many edits each workbook gets, and SHEETGEN_SEED which ones."""

import os
import random
import re
import zipfile

import krippendorff
import numpy as np
import pytest
from random_edits import CUTS, HARMLESS, MOVING, Edit, Editor, command, perform, typed
from sklearn import metrics
from workbook_kinds import BOOKS, build

from sheetgen.live.manifest import SHEET
from sheetgen.live.references import Area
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


def sort_buttons(cell):
    return Edit(command("SortAscending", Area.parse(cell)))


# Each once left a wrong figure under a green banner, or a red banner for nothing.
KNOWN = {
    "scores, large": [sort_buttons("Data!C9")],
    "skipped scores, large": [
        Edit(command("DeleteCell", Area.parse(f"Data!C{row}"), "L"), harmless=False)
        for row in (8, 9, 10)
    ],
    "one score, large": [
        Edit(command("DeleteCell", Area.parse("Data!C12"), "L"), harmless=False),
        Edit(command("DeleteCell", Area.parse("Data!B9:F10"), "L"), harmless=False),
        Edit(
            command("InsertColumnsBefore", Area.parse("Data!C7")) + typed(Area.parse("Data!C7"), 8),
            harmless=False,
            adds_column=True,
        ),
    ],
    "coded scores": [Edit(['SortDown(Cells("Data", "A7:J18"), 2)'])],
    "predictions": [Edit(cut("Folds!A20:M20", "Folds!A11"), harmless=False)],
    "scores": [Edit(command("DeleteCell", Area.parse("Data!C9"), "U"), harmless=False)],
    "two raters": [Edit(['SortDown(Cells("Contingency", "A8:E10"), 2)'], harmless=False)],
    "gold": [
        sort_buttons("Data!C9"),
        Edit(cut("Data!B10:D10", "Data!B20"), harmless=False),
        Edit([*cut("Data!B9:D19", "Data!B8"), "UndoAll()"], harmless=False),
        Edit(
            command("InsertColumnsBefore", Area.parse("Data!E9"))
            + typed(Area.parse("Data!E9"), "x"),
            harmless=False,
            adds_column=True,
        ),
    ],
}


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
            lambda: editor.edit(["type", "clear a row"]),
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
        """What stands under each heading, or None if no figure could be right for it."""
        top, places = self.table.top - 1, [column - 1 for column in self.table.columns]
        for number, row in enumerate(rows, 1):
            if set(self.headings) <= set(row):
                top, places = number, [*map(row.index, self.headings)]
                break
        lines = [[row[place] for place in places] for row in rows[top:]]
        height = len(self.table.rows)
        overflows = any(cell is not None for line in lines[height:] for cell in line)
        return None if overflows and self.kind not in ("matrix", "two raters") else lines[:height]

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
    if pairs and subject.kind in ("gold", "coded", "predictions"):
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
        if not is_green:
            if edit.harmless and (data is None or not subject.refuses(data)):
                wrong.append(("red for nothing", edit.lines))
        elif data is None or edit.adds_column:
            wrong.append(("data left out", edit.lines))
        elif found := differences(subject, figures, subject.figures_of(data)):
            wrong.append((found[:2], edit.lines))
        else:
            for figure, of, value in by_peers(subject, data):
                assert subject.named(figures, figure, of) == pytest.approx(value), edit.lines
    assert not wrong, "\n".join(map(str, wrong))
