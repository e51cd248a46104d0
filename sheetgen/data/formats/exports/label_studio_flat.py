"""Label Studio's CSV and JSON-MIN: a row for each annotation, in which the task's data and a
single choice look alike."""

from typing import Any

from msgspec import convert

from sheetgen.data.formats.exports.label_studio import ResultValue, add, without_folders
from sheetgen.data.formats.exports.model import MalformedError, Records, shown, unpacked
from sheetgen.data.formats.grid import cell_text

_OWN = {
    *("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time"),
    *("agreement", "history", "reviews", "comments", "was_cancelled", "state"),
}
_OF_A_RESULT = {"choices", "taxonomy", "rating", "number", "selected", "labels", "start", "x"}
_STARTS = tuple(f'{opening}"{key}"' for opening in ("{", "[{") for key in (*_OF_A_RESULT, "end"))


def read(records: Records) -> None:
    for record in records:
        if not {"annotation_id", "annotator"} & record.keys():
            continue  # a task that no one has done
        if cell_text(record.get("was_cancelled")).lower() == "true":
            records.left_out["skipped"] += 1
            continue
        cells = {key: unpacked(cell) for key, cell in record.items() if key not in _OWN}
        fields = shown(cells)
        if cut := [key for key, text in fields.items() if text.startswith(_STARTS)]:
            raise MalformedError("field", name=cut[0])
        judgement = records.add(record.get("id"), record.get("annotator"), without_folders(fields))
        for key, cell in cells.items():
            for value in filter(_is_result, cell if isinstance(cell, list) else [cell]):
                is_read = add(judgement, key, convert(value, ResultValue), fields)
                records.left_out["results"] += not is_read
    # JSON-MIN has the task's data before its id.
    is_ordered = records.is_typed and "id" in records.headers
    after = records.headers[records.headers.index("id") if is_ordered else 0 :]
    records.export.mixed = {*after} - _OWN


def _is_result(value: Any) -> bool:
    return isinstance(value, dict) and not _OF_A_RESULT.isdisjoint(value)
