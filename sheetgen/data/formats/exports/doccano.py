"""doccano's JSON, JSON Lines and CSV: a file for each member, each with every example."""

from msgspec import Struct, convert

from sheetgen.data.formats.exports import DOCCANO_LABELS
from sheetgen.data.formats.exports.model import (
    Id,
    Judgement,
    Records,
    SpanMark,
    from_utf16,
    shown,
    trimmed,
)
from sheetgen.data.formats.grid import cell_text

_LISTS = (*DOCCANO_LABELS, "annotations")
_OWN = {"id", "Comments", "annotator", "annotation_approver", *_LISTS}


class _Entity(Struct):
    label: Id
    start_offset: int | None = None
    end_offset: int | None = None
    user: Id | None = None  # the first releases wrote one file for all members


_Entry = int | float | str | tuple[int, int, Id] | _Entity
_Labels = dict[str, list[_Entry]]


def read(records: Records) -> None:
    for record in records:
        data = shown({key: cell for key, cell in record.items() if key not in _OWN})
        text = data.get("text", data.get("data", ""))
        member = cell_text(record.get("annotator"))
        lists = {key: record[key] for key in _LISTS if key in record}
        if not records.is_typed:
            lists = {key: _parts(cell) for key, cell in lists.items()}
        by_member: dict[str, list[tuple[str, _Entry]]] = {}
        if "annotations" not in record:
            by_member[member] = []
        for key, entries in convert(lists, _Labels).items():
            for entry in entries:
                user = entry.user if isinstance(entry, _Entity) else None
                by_member.setdefault(cell_text(user) or member, []).append((key, entry))
        for who, given in by_member.items():
            judgement = records.add(record.get("id"), who, data)
            judgement.texts[""] = text
            for key, entry in given:
                _add(judgement, key, entry, text)


def _parts(cell: str) -> list[str]:
    """C# is one label."""
    parts = cell.split("#")
    return parts if all(parts) else [cell]


def _add(judgement: Judgement, key: str, entry: _Entry, text: str) -> None:
    if isinstance(entry, _Entity):
        start, end = entry.start_offset, entry.end_offset
        entry = entry.label if start is None or end is None else (start, end, entry.label)
    if isinstance(entry, tuple):
        judgement.marks += trimmed(
            SpanMark(*from_utf16(text, entry[:2]), cell_text(entry[2])), text
        )
    else:
        judgement.labels.setdefault(key, []).append(cell_text(entry))
