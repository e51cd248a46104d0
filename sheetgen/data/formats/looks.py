"""What a sheet shows beyond its values: merged cells, and hidden rows and columns."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import product
from xml.etree import ElementTree

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.data.formats.grid import TextGrid, n_filled, spans
from sheetgen.data.formats.opener import damage_refused, format_of

_XLSX_TAG = re.compile(rb"<(?:\w+:)?(col|row|mergeCell) ([^>]*)")
_XLSX_SIGN = re.compile(rb"""hidden=["'][1t]|width=["']0(\.0*)?["']|mergeCell """)
_ATTRIBUTE = re.compile(r"""(\w+)=["']([^"']*)""")
_ODS_SIGN = re.compile(rb'-spanned="(?!1")|visibility="(collapse|filter)')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class _Looks(Struct):
    """Of one sheet. Rows and columns count from 0."""

    merged: list[tuple[range, range]] = []
    hidden_rows: list[range] = []
    hidden_columns: list[range] = []


def with_looks(grids: list[TextGrid], content: bytes, name: str) -> list[TextGrid]:
    """Each grid bears its sheet's name as its title."""
    read = {"xlsx": _of_xlsx, "ods": _of_ods, "xls": _of_xls}[format_of(content, name)]
    with damage_refused(name):
        looks = dict(read(content, {grid.title for grid in grids}))
    return [_applied(looks.get(grid.title, _Looks()), grid) for grid in grids]


def _applied(looks: _Looks, grid: TextGrid) -> TextGrid:
    height, width = len(grid.rows), grid.width
    covered: dict[tuple[int, int], str] = {}
    for rows, columns in looks.merged:
        row = grid.rows[rows.start] if rows.start < height else ()
        text = row[columns.start] if columns.start < len(row) else ""
        is_heading = len(rows) == 1 and n_filled(row) == 1  # of the table, or of a part
        if text and not is_heading:
            cells = product(_below([rows], height), _below([columns], width))
            covered |= dict.fromkeys(cells, text)
    return replace(
        grid,
        covered=covered,
        hidden_rows=_below(looks.hidden_rows, height),
        hidden_columns=_below(looks.hidden_columns, width),
    )


def _below(runs: Iterable[range], end: int) -> frozenset[int]:
    return frozenset(n for run in runs for n in range(run.start, min(run.stop, end)))


def _of_xlsx(content: bytes, titles: set[str]) -> Iterator[tuple[str, _Looks]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: link.attrib["Target"] for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(
            ".//{*}sheet"
        ):
            if sheet.attrib["name"] not in titles:
                continue
            part = next(parts[link] for key, link in sheet.items() if key.endswith("}id"))
            xml, looks = archive.read(part[1:] if part[0] == "/" else f"xl/{part}"), _Looks()
            row = 0
            for tag, text in _XLSX_TAG.findall(xml) if _XLSX_SIGN.search(xml) else ():
                given = dict(_ATTRIBUTE.findall(text.decode()))
                is_hidden = given.get("hidden") in ("1", "true") or not float(given.get("width", 1))
                if tag == b"row":
                    row = int(given.get("r", row + 1))
                    looks.hidden_rows += [range(row - 1, row)] * is_hidden
                elif tag == b"col" and is_hidden:
                    looks.hidden_columns.append(range(int(given["min"]) - 1, int(given["max"])))
                elif ":" in given.get("ref", ""):
                    looks.merged.append(spans(given["ref"]))
            yield sheet.attrib["name"], looks


def _of_ods(content: bytes, titles: set[str]) -> Iterator[tuple[str, _Looks]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        xml = archive.read("content.xml")
    if not _ODS_SIGN.search(xml):
        return
    for table in ElementTree.fromstring(xml).iter(f"{_TABLE}table"):
        if table.get(f"{_TABLE}name") not in titles:
            continue
        looks = _Looks()
        for columns, column in _runs(table.iter(f"{_TABLE}table-column"), "columns"):
            looks.hidden_columns += [columns] * _is_hidden(column)
        for rows, row in _runs(table.iter(f"{_TABLE}table-row"), "rows"):
            looks.hidden_rows += [rows] * _is_hidden(row)
            for columns, cell in _runs(row, "columns"):
                down, across = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
                if down * across > 1:
                    top, left = rows.start, columns.start
                    looks.merged.append((range(top, top + down), range(left, left + across)))
        yield table.attrib[f"{_TABLE}name"], looks


def _runs(
    elements: Iterable[ElementTree.Element], unit: str
) -> Iterator[tuple[range, ElementTree.Element]]:
    """One element of an ods stands for several rows or columns that are alike."""
    end = 0
    for element in elements:
        start, end = end, end + _number(element, f"{unit}-repeated")
        yield range(start, end), element


def _number(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))


def _is_hidden(element: ElementTree.Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _of_xls(content: bytes, titles: set[str]) -> Iterator[tuple[str, _Looks]]:
    from xlrd import open_workbook

    settings = {"formatting_info": True, "on_demand": True, "ignore_workbook_corruption": True}
    with open_workbook(file_contents=content, logfile=io.StringIO(), **settings) as book:
        for title in titles:
            sheet = book.sheet_by_name(title)
            merged = [(range(*area[:2]), range(*area[2:])) for area in sheet.merged_cells]
            rows, columns = (
                [range(n, n + 1) for n, line in lines.items() if line.hidden]
                for lines in (sheet.rowinfo_map, sheet.colinfo_map)
            )
            yield title, _Looks(merged, rows, columns)
