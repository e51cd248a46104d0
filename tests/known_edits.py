"""Edits at given addresses, and those that once fooled the banner."""

from itertools import chain

from random_edits import (
    Edit,
    command,
    typed,
    values_over,
)
from workbook_kinds import ROWS

from sheetgen.live.references import Area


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
    "counts": [SORT_THE_LABELS, harmless(at("SortDescending", "Data!B9"))],
    "gold": [
        harmless(at("SortAscending", "Data!C9")),
        harmless(at("ClearContents", "Data!A10:H10")),
        harmless(enter("Data!I9", "x")),
        risky(enter("Data!I7", "d"), enter("Data!I9", "x"), adds_column=True),
        risky(enter("Data!J9", "x"), adds_column=True),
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
    "crowd, large": [
        harmless(at("ClearContents", "Data!B10")),
        harmless(enter("Data!E10", 40), enter("Data!B9", "x")),
        risky(at("ClearContents", "Data!E10")),
        risky(cut("Data!E10:F14", "Data!E11")),
    ],
    "gold, large": [
        risky(cut("Data!F8:H21", "Data!G9"), UNDO, enter("Data!B9", "x"), enter("Data!B10", "z")),
        risky(freeze("Workings!A5:H80"), at("ClearContents", "Data!B8:B10")),
        risky(cut("Data!B8:B21", "Data!C8"), UNDO, enter("Data!B9", "x"), enter("Data!B10", "z")),
    ],
    "sets, large": [
        risky(cut("Data!B10:B17", "Data!C11"), UNDO, at("ClearContents", "Data!B10:B17")),
    ],
}
