"""The hidden sheet that says what is where in a workbook. docs/check.md gives its format.

Places are formulas, so the spreadsheet program keeps them up to date as users edit.
"""

import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from sheetgen.live.references import BROKEN, Area, sheet_of, split_formula

SHEET = "sheetgen"
FORMAT = 1
WATCHING = "=SIGN(SUMSQ("  # opens the long formulas behind the banner, and is all their shape

_CELL_LENGTH = 32_000
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_BATCH = 10_000  # formulas
_RELATIVE_ROW = re.compile(rb"[0-9](?<=[A-Z].)[0-9]*")  # from a digit, which is quicker to find
_LARGEST_PLACE = 10_000_000  # cells
# Any row or column inserted among the tables moves this cell, which an .xls file also has.
_LANDMARK = (60_000, 200)


class LiveCell(NamedTuple):
    formula: str
    value: float | str


_Entry = list[str | int | LiveCell]


class ListedFigure(NamedTuple):
    identity: Mapping[str, Any]  # its name, and any of "of", "label", "fold" and "variable"
    cell: str
    shown: float | str  # the stored value of the figure's cell
    reason_cell: str | None = None
    reason_shown: str = ""  # the stored value of that cell


class Region:
    """A rectangle of formulas, row by row, that differ only by their references."""

    def __init__(self, area: Area, formulas: Iterable[str], sortable: bool = False) -> None:
        self.area = area
        self.sortable = sortable  # users may put its rows in another order
        first = next(rest := iter(formulas))
        self.shape, self.references = split_formula(
            WATCHING if first.startswith(WATCHING) else first
        )
        self.digest = digest(chain([first], rest), sortable)


def manifest_rows(
    language: str,
    figures: Sequence[ListedFigure],
    regions: Sequence[Region],
    properties: Mapping[str, str],
    inputs: Mapping[str, str] = MappingProxyType({}),
) -> Iterable[_Entry]:
    """The sheet's rows, from A1. A str is text, never a formula; "" may be left blank."""
    entries = [
        *(_row("property", {"key": key, "value": value}) for key, value in properties.items()),
        *(_place("input", Area.parse(cells), header=header) for header, cells in inputs.items()),
        *map(_figure_row, figures),
        *map(_region_row, regions),
        *(_place("sheet", Area(name, *_LANDMARK, *_LANDMARK)) for name in _sheets(regions)),
    ]
    return [[SHEET, FORMAT, language, len(entries)], *entries]


def digest(formulas: Iterable[str], sortable: bool = False) -> int:
    """Blind to `$` and to the quotes of sheet names, which programs put back as they like."""
    rest = iter(formulas)
    batches = ("\n".join(batch).encode() for batch in iter(lambda: [*islice(rest, _BATCH)], []))
    if sortable:  # a sort carries anchored references along, and renumbers the others
        plain = (_RELATIVE_ROW.sub(b"", text).translate(None, b"'$") for text in batches)
        return zlib.crc32(b"\n".join(sorted(chain(*(text.split(b"\n") for text in plain)))))
    checksum = 0
    for number, text in enumerate(batches):
        checksum = zlib.crc32(b"\n" * (number > 0) + text.translate(None, b"'$"), checksum)
    return checksum


def _row(
    kind: str, details: dict[str, Any], place: LiveCell | str = "", reason: LiveCell | str = ""
) -> _Entry:
    # In ASCII, and with no "_x", since programs disagree on how to read _x000D_.
    text = _JSON.encode(details).replace("_x", "\\u005fx")
    parts = (text[start : start + _CELL_LENGTH] for start in range(0, len(text), _CELL_LENGTH))
    return [kind, place, reason, *parts]


def _place(kind: str, area: Area, **details: object) -> _Entry:
    return _row(kind, {"at": str(area), **details}, LiveCell(f"=ROWS({area})", len(area.rows)))


def _figure_row(listed: ListedFigure) -> _Entry:
    identity, cell, shown, reason_cell, reason_shown = listed
    reason = LiveCell(f"={reason_cell}", reason_shown) if reason_cell else ""
    keys = (
        key
        for key in ("name", "of", "label", "fold", "variable")
        if identity.get(key) not in (None, ())
    )
    details = {"at": cell, **{key: identity[key] for key in keys}}
    return _row("figure", details, LiveCell(f"={cell}", shown), reason)


def _region_row(region: Region) -> _Entry:
    sortable = {"sortable": True} if region.sortable else {}
    return _place("region", region.area, shape=region.shape, digest=region.digest, **sortable)


def _sheets(regions: Sequence[Region]) -> list[str]:
    """The sheets that hold the regions, and those that their formulas read."""
    starts = {cells[: cells.rfind("!") + 1] for region in regions for cells in region.references}
    read = set(map(sheet_of, starts))
    return sorted((read - {""}) | {region.area.sheet for region in regions})


class TrackedArea(Struct, frozen=True):
    written: Area
    now: Area | None  # None: its cells were deleted


class FigureEntry(Struct, frozen=True):
    place: TrackedArea
    reason: Area | None
    name: str
    of: tuple[str, ...]
    label: str | None
    fold: str | None
    variable: str | None = None


class RegionEntry(Struct, frozen=True):
    place: TrackedArea
    shape: tuple[str, ...]
    digest: int
    sortable: bool

    def has(self, formulas: Iterable[str]) -> bool:
        return digest(formulas, self.sortable) == self.digest


class Manifest(Struct, frozen=True):
    language: str
    properties: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, TrackedArea] = field(default_factory=dict)
    figures: list[FigureEntry] = field(default_factory=list)
    regions: list[RegionEntry] = field(default_factory=list)
    landmarks: list[TrackedArea] = field(default_factory=list)


class ManifestError(Exception):
    """The caller puts it into words."""

    def __init__(self, cause: Literal["absent", "damaged", "newer"], version: int = FORMAT):
        super().__init__(cause, version)
        self.cause, self.version = cause, version


def parse_manifest(rows: Sequence[Sequence[object]]) -> Manifest:
    """Read the sheet back from its rows, which hold formulas in place of their values."""
    if not rows or list(rows[0][:1]) != [SHEET]:
        raise ManifestError("absent")
    try:
        _, version, language, count = rows[0][:4]
        if version == FORMAT:
            return _read_entries(str(language), [row for row in rows[1:] if row[0]], count)
        number = int(float(str(version)))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ManifestError("damaged") from error
    raise ManifestError("newer", number)


def _read_entries(language: str, rows: Sequence[Sequence[object]], count: object) -> Manifest:
    if len(rows) != count:
        raise ValueError("rows were added or removed")
    manifest = Manifest(language)
    for kind, formula, reason, *parts in rows:
        details = json.loads("".join(str(part) for part in parts if part))
        if kind == "property":
            manifest.properties[str(details["key"])] = str(details["value"])
            continue
        place = TrackedArea(Area.parse(details["at"]), _target(formula))
        if kind == "input":
            manifest.inputs[str(details["header"])] = place
        elif kind == "figure":
            of = tuple(map(str, details.get("of", ())))
            identity = (str(details["name"]), of, details.get("label"), details.get("fold"))
            why = _target(reason) if reason else None
            manifest.figures.append(FigureEntry(place, why, *identity, details.get("variable")))
        elif kind == "region":
            shape = tuple(map(str, details["shape"]))
            checksum, sortable = int(details["digest"]), bool(details.get("sortable"))
            manifest.regions.append(RegionEntry(place, shape, checksum, sortable))
        elif kind == "sheet":
            manifest.landmarks.append(place)
    return manifest


def _target(formula: object) -> Area | None:
    """Where a formula of the manifest points."""
    if not isinstance(formula, str) or not formula.startswith("="):
        raise ValueError("a value in place of a formula")
    if BROKEN in formula.upper():
        return None
    (reference,) = split_formula(formula)[1]
    area = Area.parse(reference)
    if not area.sheet or not 0 < len(area.rows) * len(area.columns) <= _LARGEST_PLACE:
        raise ValueError("not a place of ours")
    return area
