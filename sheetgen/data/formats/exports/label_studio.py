"""Label Studio's JSON: tasks, each with its annotations. Drafts and predictions are never read."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, convert

from sheetgen.data.formats.exports.addresses import file_name
from sheetgen.data.formats.exports.model import (
    Id,
    Judgement,
    MalformedError,
    Records,
    SpanMark,
    located,
    shown,
    trimmed,
)
from sheetgen.data.formats.grid import cell_text

_LINK = re.compile(r"(/data/|[a-z\d]+://)\S+")


class _Offsets(Struct):
    start: int
    end: int


class ResultValue(Struct, rename={"in_page": "globalOffsets", "in_node": "startOffset"}):
    choices: list[Id] | None = None
    taxonomy: list[list[Id]] | None = None
    rating: float | None = None
    number: float | None = None
    selected: str | None = None  # of a pairwise comparison
    labels: list[str] | None = None
    hypertextlabels: list[str] | None = None
    start: int | float | str | None = None
    end: int | float | str | None = None
    text: str | list[str] | None = None
    in_page: _Offsets | None = None
    in_node: int | None = None
    channel: int | None = None  # of a recording
    x: float | None = None  # in a picture
    points: Any = None

    @property
    def is_region(self) -> bool:
        return any(part is not None for part in (self.start, self.end, self.x, self.points))

    def answers(self) -> list[str] | None:
        """What it says of the whole item, if that is a label."""
        if self.is_region:
            return None
        if self.taxonomy is not None:
            return [" > ".join(map(cell_text, path)) for path in self.taxonomy]
        single = [x for x in (self.rating, self.number, self.selected) if x is not None]
        is_silent = self.choices is None and not single
        return None if is_silent else [*map(cell_text, self.choices or single)]


class _Result(Struct):
    from_name: str = ""
    to_name: str = ""
    value: ResultValue | None = None


class _User(Struct):
    id: Id | None = None
    email: str = ""


class _Annotation(Struct):
    result: list[_Result]
    completed_by: Id | _User | None = None
    was_cancelled: bool | None = None
    skipped: bool | None = None

    @property
    def who(self) -> str:
        if isinstance(user := self.completed_by, _User):
            return cell_text(user.email if user.id is None else user.id)
        return cell_text(user)


class _Task(Struct):
    data: dict[str, Any]
    id: Id | None = None
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []


def read(records: Records) -> None:
    for record in records:
        task = convert(record, _Task)
        fields = shown(task.data)
        for given in task.annotations or task.completions:
            if given.was_cancelled or given.skipped:
                records.left_out["skipped"] += 1
                continue
            judgement = records.add(task.id, given.who, without_folders(fields))
            for result in given.result:
                value = result.value or ResultValue()
                is_read = add(judgement, result.from_name, value, fields, result.to_name)
                records.left_out["results"] += not is_read


def without_folders(fields: Mapping[str, str]) -> dict[str, str]:
    return {key: file_name(text) for key, text in fields.items()}


def add(
    judgement: Judgement, name: str, value: ResultValue, fields: Mapping[str, str], target: str = ""
) -> bool:
    """Whether the result was a label or a span of text, rather than a box or a comment."""
    name = cell_text(name)
    if (answers := value.answers()) is not None:
        judgement.labels.setdefault(name, []).extend(answers)
        return True
    types = value.labels or value.hypertextlabels
    passage = value.text if isinstance(value.text, str) else None
    if value.in_page:
        bounds, field, text = (value.in_page.start, value.in_page.end), "", None
    elif not (types and value.is_region) or _is_not_in_a_text(value):
        return False
    elif isinstance(value.start, int) and isinstance(value.end, int):
        bounds, field, text = _found((value.start, value.end), passage, fields, target)
    else:
        raise MalformedError("field", name="start, end")
    if text is not None:
        judgement.texts[field] = text
    for type_ in types or ():
        judgement.marks += trimmed(SpanMark(*bounds, type_, name, field, (), passage or ""), text)
    return bool(types)


def _is_not_in_a_text(value: ResultValue) -> bool:
    is_timed = isinstance(value.start, float) or isinstance(value.end, float)
    return is_timed or any(
        x is not None for x in (value.channel, value.x, value.points, value.in_node)
    )


def _found(
    bounds: tuple[int, int], passage: str | None, fields: Mapping[str, str], target: str
) -> tuple[tuple[int, int], str, str | None]:
    """Only the project's settings say which field a span is in, so its passage is looked for."""
    likeliest = sorted(fields, key=lambda key: (key != target, -len(fields[key]))) or [""]
    for field in likeliest if passage and fields else ():
        if place := located(fields[field], bounds, passage or ""):
            return place, field, fields[field]
    text = fields.get(likeliest[0])
    return bounds, likeliest[0], None if not text or _LINK.fullmatch(text) else text
