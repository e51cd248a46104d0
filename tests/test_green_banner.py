"""After random edits in LibreOffice, every figure is that of the data as it stands, or the banner
is red. SHEETGEN_EDITS sets how many edits each workbook gets, and SHEETGEN_SEED which ones."""

import os
import random
import re
import zipfile

import krippendorff
import numpy as np
import pytest
from books import locked_sheets
from known_edits import KNOWN
from random_edits import (
    CUTS,
    HARMLESS,
    MOVING,
    Editor,
    perform,
)
from sklearn import metrics
from workbook_kinds import BOOKS, KINDS, build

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
