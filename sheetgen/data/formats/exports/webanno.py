"""WebAnno TSV 3, as INCEpTION writes it. Each feature of a span layer is a layer of ours."""

import re
from collections.abc import Iterator

from sheetgen.data.formats.exports.model import (
    Bounds,
    Export,
    Judgement,
    MalformedError,
    SpanMark,
    from_utf16,
    refusal,
    trimmed,
)
from sheetgen.data.limits import MAX_CELLS, guard_size
from sheetgen.locales import t

_TOKEN = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_VALUE = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_MOST_PADDING = 10_000_000  # spaces between all the tokens


def read(content: str, file: str, title: str) -> Export:
    guard_size(file, "cells", content.count("\t"), MAX_CELLS)
    document, number = _Document(), 0
    try:
        for number, line in enumerate(content.split("\n"), 1):  # noqa: B007
            document.add(line)
        return Export("webanno", file, title, [document.judgement(title)])
    except MalformedError as fault:
        raise refusal(t("exports.line", file=file, n=number), "webanno", fault) from None


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)


def _columns(declaration: str) -> Iterator[str | None]:
    """A name for each column of a layer; None for a slot and its target."""
    layer, *features = declaration.strip().split("|")
    is_target = False
    for feature in [*filter(None, features)] or [""]:
        is_slot = feature.startswith("ROLE_")
        yield None if is_slot or is_target else f"{layer.rpartition('.')[2]}.{feature}".rstrip(".")
        is_target = is_slot


class _Document:
    """Offsets stay in UTF-16 units until the text is whole."""

    def __init__(self) -> None:
        self._layers: list[str | None] = []
        self._pieces: list[str] = []
        self._end = self._padding = 0
        self._tokens: list[Bounds] = []
        self._marks: dict[object, SpanMark] = {}

    def add(self, line: str) -> None:
        if line.startswith("#FORMAT=") and not re.match(r"#FORMAT=WebAnno TSV 3", line):
            raise MalformedError("version")
        if line.startswith("#T_SP="):
            self._layers += _columns(line.partition("=")[2])
        if line.startswith("#") or not line.strip():
            return
        if not (token := _TOKEN.fullmatch(line)):
            raise MalformedError("token")
        start, end, cells = int(token[2]), int(token[3]), token[5].split("\t")
        if len(cells) < len(self._layers):
            raise MalformedError("token")
        if not token[1]:  # or it is a part of the token before
            self._add_token(start, end, token[4])
        if not start <= end <= self._end:
            raise MalformedError("bounds", start=start, end=end)
        for layer, cell in zip(self._layers, cells, strict=False):
            for entry in _STACKED.findall(cell) if layer and cell != "_" else ():
                self._add_value(layer or "", entry, start, end)

    def _add_token(self, start: int, end: int, written: str) -> None:
        self._padding += abs(start - self._end)
        words = (written, _unescaped(written))
        fitting = [word for word in words if len(word.encode("utf-16-le")) == 2 * (end - start)]
        if start < self._end or not fitting or self._padding > _MOST_PADDING:
            raise MalformedError("bounds", start=start, end=end)
        self._pieces += [" " * (start - self._end), fitting[0]]
        self._tokens.append((start, end))
        self._end = end

    def _add_value(self, layer: str, entry: str, start: int, end: int) -> None:
        if not (value := _VALUE.fullmatch(entry)) or not value[1].strip():
            raise MalformedError("token")
        key = (layer, value[2]) if value[2] else len(self._marks)
        type_ = t("exports.untyped") if value[1] == "*" else _unescaped(value[1])
        before = self._marks.get(key, SpanMark(start, end, type_, layer))
        self._marks[key] = before._replace(start=min(start, before.start), end=max(end, before.end))

    def judgement(self, title: str) -> Judgement:
        text = "".join(self._pieces)
        marks = [
            one
            for mark in self._marks.values()
            for one in trimmed(SpanMark(*from_utf16(text, mark[:2]), mark.type, mark.layer), text)
        ]
        tokens = [from_utf16(text, token) for token in self._tokens]
        return Judgement(1, title, marks=marks, texts={"": text}, tokens=tokens)
