"""Trials: the same paper with other labels, to see whether its formulas follow them."""

import io
import random
import warnings
from collections.abc import Mapping, Set

import numpy as np

from sheetgen.lab.returns.paper import Paper
from sheetgen.lab.returns.values import PaperValues
from sheetgen.live.formula.cells import as_cells, is_empty
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.references import Address
from sheetgen.readback.audit.faults import rectangles
from sheetgen.readback.recalc.cells import CellValues
from sheetgen.readback.recalc.embedded import Calculator
from sheetgen.readback.recalc.libreoffice import Document

Changes = Mapping[Address, float | str | None]


def trial(paper: Paper, reading: PaperValues, unusable: Set[Address], number: int) -> Changes:
    """Other data, with the same gaps. `unusable` answers take the right values for that data, so
    that the formulas which read them have something to follow. Trial 0 keeps the student's data."""
    exercise, draw = paper.exercise, random.Random(number)
    data = dict(reading.data)
    for block in exercise.lesson.labels.values() if number else ():
        cells = data[block]
        labels = draw.choices(exercise.categories.values, k=cells.size)
        gaps = is_empty(cells).copy()
        if reading.missed_partners and block is exercise.lesson.labels["votes"]:
            gaps[:, reading.missed_partners] = False  # or no formula would have a figure to give
        data[block] = np.where(gaps, cells, as_cells(labels).reshape(cells.shape))
    for name, block in exercise.lesson.numbers.items() if number else ():
        drawn = draw.sample(data[block].ravel().tolist(), data[block].size)
        if name == "features":  # or distances would tie, and each program's last digit decide
            drawn = [x * draw.uniform(1, 1.001) if isinstance(x, float) else x for x in drawn]
        data[block] = as_cells(drawn).reshape(data[block].shape)
    data |= {
        block: Evaluator(data).values(source) for block, source in exercise.lesson.echoes.items()
    }
    evaluator = Evaluator(data)
    changes = {}
    for block in [*data, *exercise.answers]:
        places = paper.cells[block]
        if block in data or not unusable.isdisjoint(places):
            values = evaluator.values(block, exercise.place(block).axes).ravel().tolist()
            for cell, value in zip(places, values, strict=True):
                stays_empty = value is None and not paper.formula(cell)
                if cell and (block in data or cell in unusable) and not stays_empty:
                    changes[cell] = None if value == "" or value != value else value
    return changes


def typed_into(calculator: Calculator, changes: Changes) -> CellValues:
    for area in rectangles(changes):
        calculator.fill(str(area), [changes[cell] for cell in area.cells()])
    return calculator.values()


def changed_copy(paper: Paper, changes: Changes) -> Document:
    """For LibreOffice to recalculate."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(io.BytesIO(paper.book.xlsx), keep_links=False)
    for (sheet, row, column), value in changes.items():
        cell = workbook[sheet].cell(row, column)
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"
    file = io.BytesIO()
    workbook.save(file)
    return Document(paper.file, file.getvalue(), "xlsx")
