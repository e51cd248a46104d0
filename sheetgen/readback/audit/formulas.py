"""Whether the formulas are still those that were written."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from sheetgen.live.manifest import WATCHING, Manifest, RegionEntry, TrackedArea
from sheetgen.live.references import BROKEN, Address, Area, Position, split_formula
from sheetgen.readback.audit.faults import Fault, FaultKind, rectangles
from sheetgen.readback.audit.targets import References, SheetMoves, repointed
from sheetgen.readback.recalc.book import SavedBook
from sheetgen.readback.recalc.package import copies

_PIECE = re.compile(
    r'(?P<text>"[^"]*")|(?P<name>[^\W\d][\w.]*)|(?P<number>[\d.]*\d(?:E[-+]?\d+)?)|\s+',
    re.IGNORECASE,
)
_TRIPWIRE = ("=SIGN(DEVSQ(", WATCHING)  # meant to follow cells: the banner says if it matters
_PAIRWISE = re.compile(r"SUMPRODUCT|SUMXMY2|(COUNT|SUM|AVERAGE)IFS|(SUM|AVERAGE)IF")


def formula_faults(book: SavedBook, manifest: Manifest, moves: SheetMoves) -> list[Fault]:
    found: dict[FaultKind, list[Address]] = defaultdict(list)
    for area in _deleted(manifest):
        found["deleted"] += area.cells()
    for region in manifest.regions:
        if now := region.place.now:
            changes = list(_changes(book, region, now, moves))
            for kind, position in changes:
                found[kind].append((now.sheet, *position))
            if not changes:
                found["uncounted"] += _uncounted(book, manifest, region.place.written, now)
    if any(region.shape == (WATCHING,) for region in manifest.regions):
        # The banner says if such a row needs its formulas.
        found["emptied"] = _outside_cleared_rows(found["emptied"], book, manifest)
    found["misaligned"] += _misaligned(book, manifest)
    return [Fault.at(kind, rectangles(cells)) for kind, cells in found.items() if cells]


def _changes(
    book: SavedBook, region: RegionEntry, area: Area, moves: SheetMoves
) -> Iterator[tuple[FaultKind, Position]]:
    if region.has(book.within(area)):
        return
    formulas = dict(zip(area.positions(), book.within(area), strict=True))
    models = {cell[1]: cell for cell, formula in formulas.items() if formula}
    fills = {cell[1]: copies(formulas[cell], cell) for cell in models.values()}
    if region.has(f or fills[cell[1]](cell) for cell, f in formulas.items() if cell[1] in fills):
        formulas = {cell: "" for cell, f in formulas.items() if not f}  # the others are as written
    expected = canonical(region.shape)
    intact: References = {}
    empty = set()
    for position, formula in formulas.items():
        is_watching = region.shape == (WATCHING,) and formula.startswith(WATCHING)
        shape, references = split_formula(
            WATCHING if is_watching and BROKEN not in formula.upper() else formula
        )
        if canonical(tuple(shape)) == expected:
            intact[position] = references
        elif formula:
            yield "repointed" if BROKEN in formula.upper() else "replaced", position
        elif book.stored.at(area.sheet, *position) in (None, ""):
            empty.add(position)
        else:
            yield "typed_over", position
    yield from (("emptied", position) for position in _not_inserted(empty, region.place, area))
    if not region.shape[0].startswith(_TRIPWIRE):
        yield from (("repointed", position) for position in repointed(region, area, intact, moves))


@lru_cache(maxsize=1024)
def canonical(shape: tuple[str, ...]) -> str:
    """A shape without what programs respell: spaces, letter case, prefixes, numbers, TRUE()."""
    text = _PIECE.sub(_respell, "\0".join(shape))
    return text.replace("TRUE()", "TRUE").replace("FALSE()", "FALSE")


def _respell(piece: re.Match[str]) -> str:
    if piece["name"]:
        return piece["name"].upper().removeprefix("_XLFN.")
    if piece["number"] and piece["number"].count(".") < 2:
        return f"{float(piece['number']):.14g}"
    return piece["text"] or ""


def _not_inserted(empty: set[Position], place: TrackedArea, area: Area) -> list[Position]:
    """The empty cells, less the blank rows and columns by which the region has grown."""
    rows = {row for row in area.rows if all((row, column) in empty for column in area.columns)}
    columns = {column for column in area.columns if all((r, column) in empty for r in area.rows)}
    if len(rows) > len(area.rows) - len(place.written.rows):
        rows.clear()
    if len(columns) > len(area.columns) - len(place.written.columns):
        columns.clear()
    return [(row, column) for row, column in empty if row not in rows and column not in columns]


def _outside_cleared_rows(
    cells: list[Address], book: SavedBook, manifest: Manifest
) -> list[Address]:
    """An item is left out by clearing its row, which takes its flags along."""
    inputs = [place.now for place in manifest.inputs.values() if place.now]

    @cache
    def is_cleared(sheet: str, row: int) -> bool:
        columns = [area.left for area in inputs if area.sheet == sheet and row in area.rows]
        return bool(columns) and all(book.stored.at(sheet, row, c) in (None, "") for c in columns)

    return [cell for cell in cells if not is_cleared(*cell[:2])]


def _deleted(manifest: Manifest) -> Iterator[Area]:
    """What is gone, at its first address, and what has lost rows or columns, at its present one."""
    items = {_heights(place) for place in manifest.inputs.values()}
    places = (*(region.place for region in manifest.regions), *manifest.inputs.values())
    for place in places:
        if place.now is None:
            yield place.written
            continue
        # Deleting an item is fair, if its row goes from the data and from the workings.
        shorter = len(place.now.rows) < len(place.written.rows) and _heights(place) not in items
        if shorter or len(place.now.columns) < len(place.written.columns):
            yield place.now


def _heights(place: TrackedArea) -> tuple[int, int]:
    return len(place.written.rows), len(place.now.rows) if place.now else 0


def _uncounted(book: SavedBook, manifest: Manifest, written: Area, now: Area) -> Iterator[Address]:
    """Labels in inserted rows, which a region with a row for each item does not read."""
    grown = [
        place.now
        for place in manifest.inputs.values()
        if place.now and len(place.now.rows) > len(place.written.rows) == len(written.rows)
    ]
    read = _rows_read(book, now) if grown else []
    for sheet, top, column, bottom, _ in grown:
        rows = {area.top for area in read if area.sheet == sheet and column in area.columns}
        items = set(range(top, bottom + 1))
        for row in items - rows if items & rows else ():
            if book.stored.at(sheet, row, column) not in (None, ""):
                yield sheet, row, column


def _misaligned(book: SavedBook, manifest: Manifest) -> Iterator[Address]:
    """Formulas that pair items across tables of unequal height, which LibreOffice lets pass."""
    items = {len(place.written.rows) for place in manifest.inputs.values()}
    places = (*manifest.inputs.values(), *(region.place for region in manifest.regions))
    heights = {now for written, now in map(_heights, places) if written in items and now > 1}
    for region in manifest.regions if len(heights) > 1 else ():
        if region.place.now and _PAIRWISE.search("".join(region.shape)):
            for cell in region.place.now.cells():
                _, references = split_formula(book.formula(cell) or "")
                if len(heights & {len(Area.parse(cells).rows) for cells in references}) > 1:
                    yield cell


def _rows_read(book: SavedBook, region: Area) -> list[Area]:
    """The references of a region that lie within one row."""
    references = {cells for formula in book.within(region) for cells in split_formula(formula)[1]}
    return [
        area._replace(sheet=area.sheet or region.sheet)
        for area in map(Area.parse, references)
        if area.top == area.bottom
    ]
