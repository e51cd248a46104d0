"""The full report of CrowdFlower, later Figure Eight and Appen: a row for each judgement."""

from sheetgen.data.formats.exports.model import Records, shown
from sheetgen.data.formats.grid import cell_text


def read(records: Records) -> None:
    own = {key for key in records.headers if not key.startswith("_")}
    mixed = records.export.mixed = {x for x in own if not x.endswith(("_gold", "_gold_reason"))}
    for record in records.of_crowd("_unit_id", "_worker_id"):
        if cell_text(record.get("_tainted")).lower() == "true":
            records.left_out["tainted"] += 1
        else:
            data = shown({key: cell for key, cell in record.items() if key in mixed})
            records.add(record["_unit_id"], record["_worker_id"], data)
