"""Whether formulas of the right shape still read the right cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

from msgspec import Struct

from sheetgen.live.manifest import Manifest, RegionEntry, digest
from sheetgen.live.references import Area, Position, sheet_of, shifted, with_sheet
from sheetgen.readback.recalc.cells import joined

_BRACKET = re.compile(r'"[^"]*"|([\w.]*)\(|\)')
_OF_CELLS = {"", "IF", "IFERROR", "ABS", "AND", "OR", "EXACT", "SQRT", "ISTEXT", "ISNUMBER"}
_RESPELT_FORMULAS = 2_000  # tried for one region

References = dict[Position, list[str]]
"""The references in each of a region's formulas."""


class SheetMoves(Struct, frozen=True):
    """What has become of the sheets, by their present names."""

    first_names: dict[str, str]
    sheets: frozenset[str]  # those whose tables are no longer where they were written

    @classmethod
    def of(cls, manifest: Manifest) -> "SheetMoves":
        places = (*manifest.landmarks, *(region.place for region in manifest.regions))
        pairs = [(place.written, place.now) for place in places if place.now]
        moved = frozenset(now.sheet for written, now in pairs if now[1:] != written[1:])
        return cls({now.sheet: written.sheet for written, now in pairs}, moved)

    def as_written(self, reference: str) -> str:
        sheet = sheet_of(reference)
        return with_sheet(reference, self.first_names.get(sheet, sheet))


def repointed(
    region: RegionEntry, area: Area, intact: References, moves: SheetMoves
) -> list[Position]:
    """The cells of `intact` that now read other cells, or all of them if that cannot be told."""
    sheets = {area.sheet, *map(sheet_of, chain.from_iterable(intact.values()))}
    if not intact or sheets & moves.sheets:
        return []
    found = {cell: list(map(moves.as_written, cells)) for cell, cells in intact.items()}
    complete = len(found) == len(area.rows) * len(area.columns)
    if complete and any(_is_as_written(region, cells) for cells in _spellings(region, found)):
        return []
    # The digest covers the whole region. If a fill from one model matches it, that fill is
    # what was written, and the cells that differ from it are the very ones that changed.
    for fill in _fills(area, found):
        if _is_as_written(region, fill):
            return [cell for cell, cells in found.items() if digest(cells) != digest(fill[cell])]
    return list(found) if complete else []


def _is_as_written(region: RegionEntry, references: References) -> bool:
    return region.has(joined(region.shape, cells) for cells in references.values())


def _spellings(region: RegionEntry, found: References) -> Iterator[References]:
    """As found, then with cells as ranges: LibreOffice 25 saves C21:C21 as C21."""
    yield found
    first = next(iter(found.values()))
    slots = [k for k in _within_range_functions(region.shape) if ":" not in first[k]]
    # Most often it is all of them, or few.
    sizes = dict.fromkeys(n for k in range(len(slots)) for n in (len(slots) - k, k + 1))
    choices = chain.from_iterable(combinations(slots, size) for size in sizes)
    for chosen in islice(choices, max(_RESPELT_FORMULAS // len(found), 4)):
        yield {
            cell: [f"{c}:{c.rpartition('!')[2]}" if k in chosen else c for k, c in enumerate(cells)]
            for cell, cells in found.items()
        }


def _within_range_functions(shape: Sequence[str]) -> Iterator[int]:
    """The positions of the references that may have been ranges."""
    calls = [""]
    for position, text in enumerate(shape[:-1]):
        for piece in _BRACKET.finditer(text):
            if piece[0] == ")":
                calls = calls[:-1] or [""]
            elif piece[0].endswith("("):
                calls.append(piece[1] or calls[-1])
        if calls[-1] not in _OF_CELLS:
            yield position


def _fills(area: Area, found: References) -> Iterator[References]:
    """The region filled from one cell, then filled down from one row, for a few of each."""
    cells = list(found)
    models = dict.fromkeys((cells[0], cells[-1], cells[len(cells) // 2], cells[len(cells) // 3]))
    for model in models:
        yield {cell: _copy(found, model, cell) for cell in area.positions()}
    for row in dict.fromkeys(row for row, _ in models):
        if len(area.columns) > 1 and all((row, column) in found for column in area.columns):
            yield {cell: _copy(found, (row, cell[1]), cell) for cell in area.positions()}


def _copy(found: References, source: Position, target: Position) -> list[str]:
    down, across = target[0] - source[0], target[1] - source[1]
    return [shifted(reference, down, across) for reference in found[source]]
