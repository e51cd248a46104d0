"""A batch of Mechanical Turk: a row for each assignment."""

from collections.abc import Iterator
from typing import Any

from sheetgen.data.formats.exports.model import Records, shown, unpacked
from sheetgen.data.formats.grid import cell_text


def read(records: Records) -> None:
    for record in records.of_crowd("HITId", "WorkerId"):
        if record.get("AssignmentStatus") == "Rejected" or "Reject" in record:
            records.left_out["rejected"] += 1
            continue
        data = shown({key: cell for key, cell in record.items() if key.startswith("Input.")})
        judgement = records.add(record["HITId"], record["WorkerId"], data)
        for key, cell in record.items():
            if key == "Answer.taskAnswers":
                judgement.labels.update(_of_a_form("Answer", unpacked(cell)))
            elif key.startswith("Answer."):
                judgement.labels[key] = cell_text(cell).split("|")


def _of_a_form(name: str, value: Any, depth: int = 4) -> Iterator[tuple[str, list[str]]]:
    """A form's answers come as one object, in which a group of buttons is {label: ticked}."""
    parts = value if isinstance(value, list) else [value]
    if not any(isinstance(part, dict | list) for part in parts):
        yield name, [*map(cell_text, parts)]
    for part in (part for part in parts if isinstance(part, dict) and depth):
        if name != "Answer" and all(isinstance(ticked, bool) for ticked in part.values()):
            yield name, [cell_text(label) for label, ticked in part.items() if ticked]
        else:
            for key, inner in part.items():
                yield from _of_a_form(f"{name}.{cell_text(key)}", inner, depth - 1)
