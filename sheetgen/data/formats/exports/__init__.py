"""What annotation tools export, as judgements. A tool is told by its headers, not by a file's name.

A module's `read(records)` is loaded only for a file of its tool.
"""

from sheetgen.data.formats.grid import TextGrid

_SIGNATURES = (
    ("label_studio_flat", {"annotation_id", "annotator", "lead_time"}),
    ("prodigy", {"_input_hash", "answer"}),
    ("prodigy", {"_task_hash", "answer"}),
    ("turk", {"HITId", "WorkerId"}),
    ("crowdflower", {"_unit_id", "_worker_id"}),
)
_NESTED = (  # of records that hold lists or objects
    ("label_studio", {"data", "annotations"}),
    ("label_studio", {"data", "completions"}),
    ("argilla", {"fields", "responses"}),
    ("prodigy", {"text", "spans", "answer"}),
    ("prodigy", {"options", "accept", "answer"}),
    ("doccano", {"text", "annotations", "annotation_approver"}),
)
# Where a row is one judgement, the column that names its item.
ITEM_HEADERS = {
    "label_studio_flat": "id",
    "prodigy": "_input_hash",
    "turk": "HITId",
    "crowdflower": "_unit_id",
}
CROWDS = ("turk", "crowdflower")
_TOP_ROWS = 50
DOCCANO_LABELS = ("label", "labels", "cats", "entities")


def tool_under_titles(grid: TextGrid) -> str | None:
    """Someone may have typed a few lines over the export's headers."""
    rows = map(set, grid.rows[:_TOP_ROWS])
    return tool_of(grid) or next((x for row in rows for x, own in _SIGNATURES if own <= row), None)


def tool_of(grid: TextGrid) -> str | None:
    headers = grid.rows[0] if grid.rows else ()
    sample = [dict(zip(headers, row, strict=False)) for row in grid.values[1:_TOP_ROWS]]
    is_nested = any(isinstance(cell, list | dict) for row in sample for cell in row.values())
    for tool, own in _SIGNATURES + _NESTED * is_nested:
        if own <= {*headers}:
            return tool
    if any(header.endswith(".responses.users") for header in headers):
        return "argilla"
    lists = [x for row in sample for key in DOCCANO_LABELS if isinstance(x := row.get(key), list)]
    return "doccano" if _is_of_doccano(grid, [*headers], lists) else None


def _is_of_doccano(grid: TextGrid, headers: list[str], lists: list[list[object]]) -> bool:
    """People have tables much like these, but with their annotators in rows or columns."""
    data = {*headers} - {"id", "Comments", "relations", "meta", *DOCCANO_LABELS}
    if not data & {"text", "data", "filename"}:
        return False
    if lists:  # early releases wrote no comments
        has_spans = any(isinstance(entry, list) for entries in lists for entry in entries)
        return has_spans or "Comments" in headers or len(data) == 1
    if len(data) > 1 or not {"id", "label", "Comments"} <= {*headers}:
        return False
    ids = [row[headers.index("id")] for row in grid.rows if len(row) == len(headers)]
    return len({*ids}) == len(ids)
