"""Prodigy's JSON Lines. The answer is the label only where nothing else was asked."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct, convert, field

from sheetgen.data.cells import quoted
from sheetgen.data.formats.exports.model import (
    Id,
    Judgement,
    MalformedError,
    Records,
    SpanMark,
    from_utf16,
    located,
    shown,
    trimmed,
)
from sheetgen.data.formats.grid import cell_text

_BINARY_VIEWS = ("classification", "ner", "spans", "text", "html", "image", "pos", "dep")
_ASKING = {"spans", "tokens", "options", "accept"}


class _Stretch(Struct):
    start: int | None = None  # a box in a picture has none
    end: int | None = None
    label: str | None = None
    text: str | None = None


class _Option(Struct):
    id: Id
    text: Id | None = None


class _Task(Struct):
    answer: str
    text: str | None = None
    label: Id | None = None
    options: list[_Option] = []
    accept: list[Id] | None = None
    spans: list[_Stretch] | None = None
    tokens: list[_Stretch] = []
    config: dict[str, Any] = {}
    view: str = field(default="", name="_view_id")

    def is_binary(self, headers: Collection[str]) -> bool:
        """Without its view's name, a task with nothing marked looks so: the other records tell."""
        if self.options or self.accept is not None:
            return False
        if self.view in _BINARY_VIEWS or (self.label and not (self.view or self.tokens)):
            return True
        return "manual" not in self.view and _ASKING.isdisjoint(headers)


def read(records: Records) -> None:
    export = records.export
    export.item_header, export.who_header = "_input_hash", "_annotator_id"
    for record in records:
        task = convert(record, _Task)
        if task.answer not in ("accept", "reject", "ignore"):
            raise MalformedError("field", name="answer")
        is_binary = task.is_binary(records.headers)
        if task.answer == "ignore" or (task.answer == "reject" and not is_binary):
            records.left_out["unanswered"] += 1
            continue
        own = {k: x for k, x in record.items() if not k.startswith("_") and k != "answer"}
        item = record.get("_input_hash", record.get("_task_hash"))
        who = record.get("_annotator_id") or record.get("_session_id")
        judgement = records.add(item, who, shown(own))
        if is_binary:
            _add_answer(judgement, task)
        else:
            _add_choices(judgement, task)
            _add_spans(judgement, task)
        if task.config.get("choice_style") == "multiple":
            export.sets.add("accept")


def _add_answer(judgement: Judgement, task: _Task) -> None:
    """One text may be shown once for each label or span to accept."""
    spans = (f"{one.label} {one.start}-{one.end}" for one in task.spans or () if one.label)
    if question := " ".join(map(cell_text, filter(None, [task.label, *spans]))):
        judgement.item += f" {question}"
        judgement.data["label"] = question
    judgement.labels["answer"] = [task.answer]


def _add_choices(judgement: Judgement, task: _Task) -> None:
    names = {one.id: one.id if one.text is None else one.text for one in task.options}
    for chosen in task.accept or ():
        if names and chosen not in names:
            raise MalformedError("option", name=quoted(chosen))
    if task.options or task.accept is not None:
        judgement.labels["accept"] = [cell_text(names.get(x, x)) for x in task.accept or ()]


def _add_spans(judgement: Judgement, task: _Task) -> None:
    if task.text is None:
        return
    text = judgement.texts[""] = cell_text(task.text)

    def bounds(stretch: _Stretch) -> tuple[int, int]:
        if stretch.start is None or stretch.end is None:
            raise MalformedError("field", name="start, end")
        given = stretch.start, stretch.end
        found = located(text, given, stretch.text) if stretch.text else None
        return found or (from_utf16(text, given) if stretch.end > len(text) else given)

    for span in task.spans or ():
        if span.label:  # or a pattern highlighted it
            judgement.marks += trimmed(SpanMark(*bounds(span), span.label), text)
    judgement.tokens = [bounds(token) for token in task.tokens if (token.text or "x").strip()]
