"""Argilla's records, nested or flattened into parallel lists. Suggestions are never read."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from sheetgen.data.formats.exports.model import (
    Id,
    Judgement,
    MalformedError,
    Records,
    SpanMark,
    shown,
    trimmed,
    unpacked,
)
from sheetgen.data.formats.grid import cell_text

_USERS = ".responses.users"
_OWN = {"id", "status", "_server_id", "inserted_at", "updated_at"}


class _Region(Struct):
    label: str | None = None
    start: int | None = None
    end: int | None = None


class _Response(Struct):
    user_id: Id
    value: str | int | float | list[Id | _Region] | None = None
    status: str | None = None


class _Record(Struct):
    fields: dict[str, Any]
    responses: dict[str, list[_Response]] = {}


def read(records: Records) -> None:
    questions = [key.removesuffix(_USERS) for key in records.headers if key.endswith(_USERS)]
    for record in records:
        nested = convert(_nested(record, questions) if questions else record, _Record)
        by_user: dict[str, Judgement] = {}
        for question, responses in nested.responses.items():
            for response in responses:
                if response.status not in (None, "submitted"):
                    records.left_out["drafts"] += 1
                    continue
                if (who := cell_text(response.user_id)) not in by_user:
                    by_user[who] = records.add(record.get("id"), who, shown(nested.fields))
                _add(by_user[who], cell_text(question), response.value)


def _add(judgement: Judgement, question: str, value: Any) -> None:
    for entry in value if isinstance(value, list) else [value]:
        if not isinstance(entry, _Region):
            judgement.labels.setdefault(question, []).append(cell_text(entry))
        elif entry.label and entry.start is not None and entry.end is not None:
            text = judgement.texts[""] = max(judgement.data.values(), key=len, default="")
            judgement.marks += trimmed(
                SpanMark(entry.start, entry.end, entry.label, question), text
            )


def _nested(record: dict[str, Any], questions: list[str]) -> dict[str, Any]:
    theirs = (".responses", ".suggestion")
    fields = {k: x for k, x in record.items() if k not in _OWN and not any(s in k for s in theirs)}
    return {"fields": fields, "responses": {q: [*_responses(record, q)] for q in questions}}


def _responses(record: dict[str, Any], question: str) -> Iterator[dict[str, Any]]:
    key = f"{question}.responses"
    values, users, statuses = (_list(record, key + end) for end in ("", ".users", ".status"))
    if len(values) != len(users) or len(statuses) not in (0, len(users)):
        raise MalformedError("field", name=key)
    for value, user, status in zip(values, users, statuses or [None] * len(users), strict=True):
        yield {"value": value, "user_id": user, "status": status}


def _list(record: dict[str, Any], key: str) -> list[Any]:
    """In a CSV file, it is spelt as Python prints it."""
    cell = unpacked(record.get(key, []))
    try:
        # numpy prints no commas, and Python would join the neighbours.
        with warnings.catch_warnings(action="ignore"):  # of a stray backslash
            cell = ast.literal_eval(_with_commas(cell)) if isinstance(cell, str) else cell
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        cell = None
    if not isinstance(cell, list):
        raise MalformedError("field", name=key)
    return [entry.tolist() if hasattr(entry, "tolist") else entry for entry in cell]


def _with_commas(text: str) -> str:
    token = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\d.]+)(\s+(?=['"\d]))?"""
    return re.sub(token, lambda found: found[1] + "," * bool(found[2]), text)
