"""The parts of an xlsx file. calamine gives no formula, and openpyxl is five times slower."""

import io
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from html import escape
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from sheetgen.live.references import Area, Position, column_letters, column_number

_LONG_SHEET = 100_000  # bytes
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
_PLAIN_FORMULA = re.compile(r'<c r="([A-Z]++)([0-9]++)"[^>]*+><f(?: aca="false")?+>([^<]++)')
_ANY_FORMULA = re.compile(rb"<f(?:>| [^>/]*+>)[^<]*+</f>|<f [^>]*/>")
_FORMULA_START = re.compile(rb"<f[ >]")
_MOVABLE = re.compile(
    r""""[^"]*"|'[^']*'|\[[^]]*]|(?<![\w.$])"""
    r"(\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\w.(!])"
)
_COORDINATE = re.compile(r"(\$?)(?:([A-Z]+)|(\d+))")

_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def transitional(xlsx: bytes) -> bytes:
    """A Strict file with the usual namespaces, which are the only ones that formualizer knows."""
    with ZipFile(io.BytesIO(xlsx)) as archive:
        if not _STRICT.search(archive.read("_rels/.rels")):
            return xlsx
        with ZipFile(copy := io.BytesIO(), "w") as usual:
            for name in archive.namelist():
                usual.writestr(name, _STRICT.sub(_USUAL, archive.read(name)))
    return copy.getvalue()


def with_formulas(xlsx: bytes, sheets: Mapping[str, Sequence[str]]) -> bytes:
    """With other formulas for those that `read_formulas` gave of each sheet, in the same order.

    An empty one leaves the stored value alone in its cell.
    """
    with ZipFile(io.BytesIO(xlsx)) as archive, ZipFile(copy := io.BytesIO(), "w") as changed:
        parts = {part: sheets[name] for name, part in _worksheets(archive) if name in sheets}
        for part in archive.namelist():
            xml = archive.read(part)
            if part in parts and len(between := _ANY_FORMULA.split(xml)) == len(parts[part]) + 1:
                pieces = [b""] * (2 * len(between) - 1)
                pieces[::2] = between
                pieces[1::2] = [
                    f"<f>{escape(formula[1:], quote=False)}</f>".encode() if formula else b""
                    for formula in parts[part]
                ]
                xml = b"".join(pieces)
            changed.writestr(part, xml)
    return copy.getvalue()


class SheetFormulas:
    """One sheet's formulas, each with its leading =. An array formula is in its first cell."""

    def __init__(self, xml: bytes) -> None:
        self.rows: list[int] = []
        self.columns: list[int] = []
        self.texts: list[str] = []
        self.arrays: dict[Area, str] = {}
        self._shared: dict[str, Callable[[Position], str]] = {}
        self._text: list[str] = []
        self._formula: dict[str, str] = {}
        # A row or a cell may leave out its address, and then follows the one before.
        self._row, self._named, self._since = 0, "", 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        if not self._take_plain(xml):
            self._parser.Parse(xml, True)
        del self._parser

    def _take_plain(self, xml: bytes) -> bool:
        """A long sheet, as we and LibreOffice write it, is read faster by a pattern."""
        if len(xml) < _LONG_SHEET or not xml.endswith(b"</worksheet>"):
            return False
        found = _PLAIN_FORMULA.split(xml.decode())  # what lies between, letters, row, formula
        texts = found[3::4]
        if not texts or len(texts) != len(_FORMULA_START.findall(xml)):
            return False
        joined = "=" + "\0=".join(texts)
        if "&#" in joined or "\r" in joined:
            return False
        for entity, sign in _ENTITIES.items():
            joined = joined.replace(entity, sign)
        self.rows, self.columns = [*map(int, found[2::4])], [*map(column_number, found[1::4])]
        self.texts = joined.split("\0")
        return True

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "c":
            if "r" in attributes:
                self._named, self._since = attributes["r"], 0
            else:
                self._since += 1
        elif name == "v":
            pass
        elif name == "f":
            self._formula = attributes
            self._parser.CharacterDataHandler = self._text.append
            self._parser.EndElementHandler = self._end_formula
        elif name == "row":
            self._row, self._named, self._since = int(attributes.get("r", self._row + 1)), "", 0
        elif name == "extLst":  # its rules have formulas too
            self._parser.StartElementHandler = None
        elif ":" in name:
            self._start(name.partition(":")[2], attributes)

    def _end_formula(self, _: str) -> None:
        self._parser.CharacterDataHandler = self._parser.EndElementHandler = None
        letters = self._named.rstrip("0123456789")
        cell = int(self._named[len(letters) :] or self._row), column_number(letters) + self._since
        formula, kind = "=" + "".join(self._text), self._formula.get("t")
        self._text.clear()
        if kind == "shared" and formula == "=":
            formula = self._shared[self._formula["si"]](cell)
        elif kind == "shared":
            self._shared[self._formula["si"]] = copies(formula, cell)
        elif kind == "array":
            self.arrays[Area.parse(self._formula["ref"])] = formula
        if formula != "=":
            self.add(cell, formula)

    def add(self, cell: Position, formula: str) -> None:
        self.rows.append(cell[0])
        self.columns.append(cell[1])
        self.texts.append(formula)


def read_formulas(xlsx: bytes) -> Iterator[tuple[str, SheetFormulas]]:
    """Each worksheet, with its name. A damaged file may raise anything."""
    with ZipFile(io.BytesIO(xlsx)) as archive:
        for name, part in _worksheets(archive):
            yield name, SheetFormulas(archive.read(part))


def _worksheets(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """The name of each, and its part."""
    (workbook,) = _related(archive, "", "officeDocument").values()
    parts = _related(archive, workbook, "worksheet")
    for sheet in ElementTree.fromstring(archive.read(workbook)).iterfind("{*}sheets/{*}sheet"):
        (link,) = (value for key, value in sheet.items() if key.endswith("}id"))
        if link in parts:
            yield sheet.attrib["name"], parts[link]


def read_names(xlsx: bytes) -> Iterator[tuple[str, Area]]:
    """The defined names that stand for a cell or a range."""
    with ZipFile(io.BytesIO(xlsx)) as archive:
        (workbook,) = _related(archive, "", "officeDocument").values()
        for name in ElementTree.fromstring(archive.read(workbook)).iterfind("*/{*}definedName"):
            with suppress(ValueError):
                yield name.attrib["name"], Area.parse(name.text or "")


def _related(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of that kind to which `part` links, by the id of each link."""
    folder, name = posixpath.split(part)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        link["Id"]: posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
        for link in (element.attrib for element in links)
        if link["Type"].endswith(f"/{kind}")
    }


def copies(formula: str, origin: Position) -> Callable[[Position], str]:
    """What the formula at `origin` becomes in another cell."""

    @cache
    def in_column(column: int) -> tuple[str, list[int]]:
        """With %d for each row that moves, and how far below the formula those rows are."""
        below: list[int] = []

        def moved(coordinate: re.Match[str]) -> str:
            anchor, letters, row = coordinate.groups()
            if anchor:
                return coordinate[0]
            if letters:
                return column_letters(column_number(letters) + column - origin[1])
            below.append(int(row) - origin[0])
            return "%d"

        def reference(piece: re.Match[str]) -> str:
            return _COORDINATE.sub(moved, piece[1]) if piece[1] else piece[0]

        return _MOVABLE.sub(reference, formula.replace("%", "%%")), below

    def copy(cell: Position) -> str:
        template, below = in_column(cell[1])
        return template % tuple([cell[0] + rows for rows in below])

    return copy
