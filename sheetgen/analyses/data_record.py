"""What a workbook records of its Data sheet, so that only the data is read back."""

import json
from collections.abc import Iterable, Sequence

from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.workbook.layout import Patch, lay_out
from sheetgen.live.workbook.spec import Role, Sheet
from sheetgen.live.workbook.twins import is_working


def data_record(sheets: Sequence[Sheet], evaluator: Evaluator) -> dict[str, str]:
    """The headings of its formulas, and the texts over its table, which a sort may move into it."""

    def texts(patches: Iterable[Patch]) -> str:
        cells = (cell for patch in patches for cell in evaluator.values(patch.block).flat)
        return json.dumps([str(cell).strip() for cell in cells])

    for page in (lay_out(sheet) for sheet in sheets if sheet.role is Role.INPUT):
        if page.items:
            top, patches = page.items.top, page.patches
            formulas = {p.place.column for p in patches if p.place.row == top + 1 and is_working(p)}
            headings = (p for p in patches if p.place.row == top and p.place.column in formulas)
            captions = (p for p in patches if p.place.row < top and not is_working(p))
            return {"computed": texts(headings), "captions": texts(captions)}
    return {}
