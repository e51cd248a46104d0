"""Formulas that notice labels or numbers in a column that was added to the data.

Each counts around the table's columns, less what it counts inside them. Notes are welcome.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sheetgen.live.formula.printer import Printer
from sheetgen.live.references import Area
from sheetgen.live.workbook.layout import Patch
from sheetgen.live.workbook.spec import Number, Role

_FEW_INPUTS = 5  # blocks of one table


def strays(columns: Sequence[Patch], headings: Sequence[Patch], printer: Printer) -> Iterator[str]:
    """`columns` is all those of the table, from the left."""
    first = next(k for k, patch in enumerate(columns) if patch.cell.role is Role.INPUT)
    ours = [columns[first - 1], *(p for p in columns[first:] if p.cell.role is not Role.NAME)]
    is_few = len(_inputs(ours)) <= _FEW_INPUTS  # or one formula would count each list in each block
    for some in [ours] if is_few else pairwise(ours):
        if _inputs(some):
            counts = _counts(_inputs(some), printer)
            yield _outside([*map(_area, some)], counts)
            if some[-1] is ours[-1]:
                yield _after(columns[columns.index(ours[-1]) :], headings, counts)
    if not all(patch.cell.choices for patch in _inputs(ours)):
        # Beside a column of words, an inserted one takes its format, and 8 becomes a text.
        for pair in pairwise(ours):
            if pair[0].cell.number is Number.TEXT:
                yield _outside([*map(_area, pair)], ['SUMPRODUCT((%s>="0")*(%s<"a"))'])


def _after(columns: Sequence[Patch], headings: Sequence[Patch], counts: Sequence[str]) -> str:
    """From our last column to the one just past the table. Any note goes, under its own heading."""
    last, *for_notes = (next(patch.place.areas()) for patch in columns)
    last = last._replace(left=last.right)
    retitled = _outside([last], counts, len(columns))
    if not for_notes:
        return retitled
    heading = next(patch for patch in headings if patch.place.column == for_notes[0].left)
    as_notes = _outside([last, for_notes[0]], counts, len(for_notes))
    return f'IF({_area(heading)}="{heading.cell.content}",{as_notes},{retitled})'


def _inputs(patches: Sequence[Patch]) -> list[Patch]:
    return [patch for patch in patches if patch.cell.role is Role.INPUT]


def _counts(inputs: Sequence[Patch], printer: Printer) -> list[str]:
    """Of the cells of a range, %s, that hold what these inputs do."""
    choices = [patch.cell.choices for patch in inputs]
    lists = dict.fromkeys(printer.areas(cells)[0] for cells in choices if cells)
    counts = [f'SUMPRODUCT(COUNTIF(%s,"="&{labels}))' for labels in lists]
    for mark in dict.fromkeys(filter(None, (patch.cell.joined_by for patch in inputs))):
        counts += [f'SUMPRODUCT(COUNTIF(%s,"="&{labels}&"{mark}*"))' for labels in lists]
    return counts if all(choices) else [*counts, "COUNT(%s)"]


def _area(patch: Patch) -> Area:
    """That of names starts at the edge, so that it outlives a deleted column."""
    area = next(patch.place.areas())
    return area._replace(left=1) if patch.cell.role is Role.NAME else area


def _outside(areas: Sequence[Area], counts: Sequence[str], beyond: int = 0) -> str:
    around = areas[0]._replace(right=areas[-1].right + beyond)

    def more(count: str) -> str:
        return "-".join(count.replace("%s", str(area)) for area in (around, *areas))

    # Where there is nothing more, the dearer counts are not needed.
    return f"IF({more('COUNTA(%s)')}=0,0,{'+'.join(map(more, counts))})"
