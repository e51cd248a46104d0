"""A missing $, which is named only where putting one in gives the right answers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from sheetgen.lab.returns.paper import Paper
from sheetgen.lab.returns.values import PaperValues
from sheetgen.live.formula.expression import Block
from sheetgen.live.references import Address, shifted, split_formula
from sheetgen.readback.recalc.cells import joined
from sheetgen.readback.recalc.embedded import Calculator

Anchoring = dict[str, tuple[int, ...]]  # whether each reference moves down, and across

_MOST_REFERENCES = 5  # that may move: each has four ways to
_SPARE_COLUMNS = 30  # to the right of the last formula, where the anchorings are tried


def missing_anchors(
    paper: Paper,
    reading: PaperValues,
    block: Block,
    sound: Sequence[bool],
    calculator: Callable[[], Calculator],
) -> Iterator[int]:
    """The wrong cells of `block`, by position, that are copies of a `sound` one and lack a $."""
    fit, cells = reading.fit(block), paper.cells[block]
    _, height, width = paper.exercise.place(block).shape
    sources: dict[tuple[int, int], None] = {}
    for n in (n for n in range(len(cells)) if not fit[n]):
        # Filling starts from a table's corner, or from the start of a row or of a column.
        start, column = n - n % (height * width), n % width
        for model in (0, start, n - column, start + column):
            if sound[model] and _is_copy(paper, cells[model], cells[n]):
                sources[model, start] = None
    named: set[int] = set()
    for model, start in sources:
        table = range(start, start + height * width)
        copies = [n for n in table if _is_copy(paper, cells[model], cells[n])]
        wrong = {n for n in copies if not fit[n]} - named
        if wrong and _can_be_anchored(paper, reading, block, model, copies, calculator()):
            named |= wrong
            yield from wrong


def _copied(paper: Paper, source: Address, target: Address, anchoring: Anchoring) -> str:
    shape, references = split_formula(paper.formula(source) or "")
    down, across = target[1] - source[1], target[2] - source[2]
    moves = ((text, anchoring.get(text, (1, 1))) for text in references)
    return joined(shape, (shifted(text, down * r, across * c) for text, (r, c) in moves))


def _is_copy(paper: Paper, source: Address | None, target: Address | None) -> bool:
    return bool(source and target and _copied(paper, source, target, {}) == paper.formula(target))


def _can_be_anchored(
    paper: Paper,
    reading: PaperValues,
    block: Block,
    model: int,
    copies: Sequence[int],
    calculator: Calculator,
) -> bool:
    cells, source = paper.cells[block], paper.cells[block][model]
    assert source
    references = split_formula(paper.formula(source) or "")[1]
    loose = [text for text in dict.fromkeys(references) if shifted(text, 1, 1) != text]
    if len(loose) > _MOST_REFERENCES:
        return False
    ways = product(product((0, 1), repeat=2), repeat=len(loose))
    anchorings = [dict(zip(loose, way, strict=True)) for way in ways]
    versions, sheet = list(reading.versions(block, block)), source[0]
    spare = paper.book.formulas[sheet].extent[1] + _SPARE_COLUMNS
    # A wrong cell that is due more than 0 rules out the most.
    for n in sorted(copies, key=lambda n: (reading.fit(block)[n], not versions[0][n])):
        target = cells[n]
        assert target
        formulas = [_copied(paper, source, target, anchoring) for anchoring in anchorings]
        rows = {formula: row for row, formula in enumerate(dict.fromkeys(formulas), 1)}
        for formula, row in rows.items():
            calculator.write((sheet, row, spare), formula)
        values = calculator.values()
        anchorings = [
            anchoring
            for anchoring, formula in zip(anchorings, formulas, strict=True)
            if any(reading.fits(values.at(sheet, rows[formula], spare), v[n]) for v in versions)
        ]
        if not anchorings:
            return False
    return True
