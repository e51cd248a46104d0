"""What the teacher should look at in a paper, whatever its points."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from sheetgen.data.cells import listed
from sheetgen.data.model import GAP
from sheetgen.errors import InputError
from sheetgen.lab.marking.judge import Judge
from sheetgen.lab.returns.labels import ReturnedLabels, labelled
from sheetgen.lab.returns.values import is_number
from sheetgen.live.manifest import SHEET
from sheetgen.live.references import Address, split_formula
from sheetgen.locales import t
from sheetgen.readback.audit.faults import rectangles
from sheetgen.readback.audit.formulas import canonical
from sheetgen.readback.manifest import read_manifest
from sheetgen.readback.recalc.book import SavedBook

_FEWEST_ALIKE = 8  # labels, below which one label throughout may be chance


class ReviewEntry(Struct, frozen=True):
    cells: str
    reason: str

    @classmethod
    def of(cls, key: str, cells: Iterable[Address] = (), /, **fields: object) -> "ReviewEntry":
        return cls(listed(rectangles(cells), quote=False), t(f"lab.review.{key}", **fields))


def review_of(judge: Judge, labels: ReturnedLabels | None) -> Iterator[ReviewEntry]:
    paper, reading = judge.paper, judge.reading
    if paper.began_as_key:
        yield ReviewEntry.of("from_key")
    if unsure := [v.cell for v in judge.verdicts if v.cell and v.outcome == "unsure"]:
        yield ReviewEntry.of("unsure", unsure)
    if paper.lost:
        yield ReviewEntry(paper.lost[0], t("lab.review.deleted"))
    elif stray := _answers_elsewhere(judge):
        yield ReviewEntry.of("beside", stray)
    if (paper.ticket.mode, paper.exercise.spec.mode) == ("practice", "graded"):
        yield ReviewEntry.of("practice")
    if labels:
        yield from _of_labels(judge, labels)
    if not reading.is_workable and judge.scenarios.has_formulas:
        yield ReviewEntry.of("no_labels")
    if not paper.exercise.lesson.inputs and not reading.has_dealt_data:
        yield ReviewEntry.of("data_changed")


def _of_labels(judge: Judge, labels: ReturnedLabels) -> Iterator[ReviewEntry]:
    ticket = judge.paper.ticket
    counts, has_gold = labelled(labels, judge.paper), "adjudication" in judge.paper.exercise.steps
    filled = counts["annotation"][0] + counts["adjudication"][0]
    cells = len(ticket.items) * has_gold + sum(member.count for member in ticket.members)
    if judge.verdicts and 2 * filled <= cells:
        yield ReviewEntry.of("few_labels", filled=filled, cells=cells)
    if labels.unknown:
        yield ReviewEntry(listed(labels.unknown, quote=False), t("lab.review.unknown"))
    if labels.misplaced:
        yield ReviewEntry.of("misplaced", labels.misplaced)
    names = [*(member.name for member in ticket.members), t("teaching.gold")]
    columns = (column[column != GAP].tolist() for column in labels.codes.T)
    if alike := [
        name
        for name, given in zip(names, columns, strict=True)
        if len(given) >= _FEWEST_ALIKE and len(set(given)) == 1
    ]:
        yield ReviewEntry.of("one_label", names=listed(alike))


def _answers_elsewhere(judge: Judge) -> list[Address]:
    """The student's own cells, if they could be half the answers that some block lacks."""
    paper, book = judge.paper, judge.paper.book
    missing = [v for v in judge.verdicts if v.cell and v.outcome == "missing" and v.due]
    if not missing:
        return []
    ours = {cell for cells in paper.cells.values() for cell in cells}
    searched = {v.cell[0] for v in missing if v.cell} | paper.added_sheets
    places = (place for place in paper.printer.places.values() if place.sheet in searched)
    ours.update((place.sheet, *at) for place in places for at in place.positions())
    with suppress(InputError):  # a damaged list of formulas leaves more for the teacher to see
        ours.update(_handed_out(book))
    numbers: dict[Address, float] = {
        (sheet, row, column): value
        for sheet in searched
        for row, values in enumerate(book.stored.sheets.get(sheet, ()), 1)
        for column, value in enumerate(values, 1)
        if isinstance(value, float) and (sheet, row, column) not in ours
    }
    # A formula may have no stored value.
    unknown = [
        cell
        for cell in book.formula_cells()
        if cell[0] in searched and cell not in ours and book.stored.at(*cell) is None
        if not paper.has_values
    ]
    held = Counter(round(value, 2) for value in numbers.values())
    for block in dict.fromkeys(verdict.block for verdict in missing):
        due = [v.expected for v in missing if v.block is block and is_number(v.expected)]
        wanted = Counter(round(float(value or 0), 2) for value in due)
        if due and 2 * ((wanted & held).total() + len(unknown)) >= len(due):
            return [*numbers, *unknown]
    return []


def _handed_out(book: SavedBook) -> Iterator[Address]:
    """The formulas that came with the workbook, wherever its release and its mode put them."""
    for region in read_manifest(book.as_typed(SHEET), "").regions:
        for cell in region.place.now.cells() if region.place.now else ():
            shape, _ = split_formula(book.formula(cell) or "")
            if canonical(tuple(shape)) == canonical(region.shape):
                yield cell
