"""Label cells turned into codes, where COUNTIF would confuse the labels themselves."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sheetgen.analyses import size
from sheetgen.analyses.inputs import ItemRows
from sheetgen.analyses.section import Section
from sheetgen.live.formula.cells import folded_case
from sheetgen.live.formula.expression import Block, Expr, Source, add, free_axes, let
from sheetgen.live.formula.functions import EXACT, IF, MATCH, SUMPRODUCT
from sheetgen.live.workbook.spec import Highlight, Look
from sheetgen.live.workbook.tables import Column, centred, count
from sheetgen.statistics.categories import Categories, Labelled


def labelled(categories: Categories, header: Source, cells: Block) -> Labelled:
    if not categories.coded:
        return Labelled(header, cells, cells)
    codes = let(f"codes of {cells.name}", IF(cells.eq(""), "", _code(categories, cells)))
    return Labelled(header, cells, codes)


def numbers_of(categories: Categories) -> Block:
    """A number for each label, which stays its own however their list is sorted."""
    names = categories.names
    return categories.codes or let("numbers", MATCH(names, names.whole(), 0))


def _code(categories: Categories, cell: Block) -> Expr:
    """The code of a cell's label, or 0."""
    axis, names, codes = categories.axis, categories.names, categories.keys

    def exact(positions: Iterable[int]) -> Expr:
        return add(EXACT(cell, names.at(axis, k)) * codes.at(axis, k) for k in positions)

    if size.spells_out(axis.size):
        return exact(range(axis.size))
    # A term for each label would outgrow a formula. `=` ignores letter case, but nothing else.
    same = names.whole().eq(cell & "")
    code = SUMPRODUCT(same * codes.whole())
    folded = [folded_case(str(label)) for label in categories.values]
    spellings = Counter(folded)
    alike = [k for k, word in enumerate(folded) if spellings[word] > 1]
    return IF(SUMPRODUCT(same * 1) > 1, exact(alike), code) if alike else code


def codes_section(items: ItemRows, columns: Sequence[Labelled]) -> Section | None:
    """The sheet of codes, for the columns whose labels need one."""
    shown = [
        Column(
            column.header.ref,
            centred(count(column.keys, Highlight(Look.FAULT, column.keys.eq(0)))),
            next(iter(free_axes(column.header.dims)), None),
        )
        for column in columns
        if column.keys is not column.cells
    ]
    return Section(items.sheet("codes", shown)) if shown else None
