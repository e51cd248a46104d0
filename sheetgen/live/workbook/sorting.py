"""What tells a spreadsheet program how far a sortable table goes.

Left to guess, LibreOffice stops at an empty row, and below it at an empty column, so that its sort
buttons part the rows. The items are therefore declared as a table, in Excel's sense.
"""

import re

from xlsxwriter.worksheet import Worksheet

from sheetgen.live.references import Area
from sheetgen.live.workbook.layout import LaidOutSheet
from sheetgen.live.workbook.plan import Plan

_LONGEST = 2 * 255  # bytes of a heading, in UTF-16
_ESCAPED = re.compile(r"[\x00-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_")


def declare_sortable(sheet: Worksheet, page: LaidOutSheet, plan: Plan, left_behind: str) -> None:
    """`left_behind` is shown to whoever is about to write just outside the table."""
    if not (area := page.items):
        if page.filtered:
            sheet.autofilter(*page.filtered.corners())
        return
    rows, headings = area._replace(top=area.top + 1), _headings(page, area, plan)
    if _may_head_a_table(headings) and len(headings) == len(area.columns):
        columns = [{"header": heading} for heading in headings]
        options = {"columns": columns, "autofilter": bool(page.filtered), "style": None}
        sheet.add_table(*area.corners(), options)
    else:
        sheet.add_table(*rows.corners(), {"header_row": False, "style": None})
    beside = area._replace(left=area.right + 1, right=area.right + 1)
    sheet.data_validation(*beside.corners(), {"validate": "any", "input_message": left_behind})


def _headings(page: LaidOutSheet, area: Area, plan: Plan) -> list[object]:
    """Those that are no formulas."""
    row = (patch for patch in page.patches if patch.place.row == area.top)
    return [text for p in row if not plan.has_formulas(p) for text in plan.values(p.block).flat]


def _may_head_a_table(headings: list[object]) -> bool:
    """Excel repairs a file unless they are distinct, short texts that need no escape."""
    plain = (text for text in headings if isinstance(text, str) and not _ESCAPED.search(text))
    short = {text.casefold() for text in plain if 0 < len(text.encode("utf-16-le")) <= _LONGEST}
    return len(short) == len(headings)
