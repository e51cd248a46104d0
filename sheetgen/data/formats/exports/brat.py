"""brat's standoff files. Entities are the T lines; relations, events and notes are not read."""

import re
from itertools import pairwise

from sheetgen.data.cells import quoted
from sheetgen.data.formats.exports.model import (
    Bounds,
    Export,
    Judgement,
    MalformedError,
    SpanMark,
    located,
    refusal,
    trimmed,
)
from sheetgen.data.formats.sources import OpenSource
from sheetgen.errors import InputError
from sheetgen.locales import t

_ENTITY = re.compile(r"T\S*\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_OTHER = re.compile(r"[REAMN#*]\S*\t|\s*$")


def read(notes: OpenSource, document: OpenSource | None, encoding: str | None) -> Export:
    text = _exact_text(document, encoding) if document else None
    judgement = Judgement(1, notes.title, texts={} if text is None else {"": text})
    for number, line in enumerate(_exact_text(notes, encoding).lstrip("\ufeff").split("\n"), 1):
        try:
            if entity := _ENTITY.fullmatch(line.rstrip("\r")):
                judgement.marks += _marks(entity[1], entity[2], entity[3] or "", text)
            elif not _OTHER.match(line):
                raise MalformedError("entity")
        except MalformedError as fault:
            raise refusal(t("exports.line", file=notes.name, n=number), "brat", fault) from None
    if text and "\r\n" in text:  # another annotator's copy may have plain line feeds
        judgement.texts[""] = text.replace("\r\n", "\n")
        judgement.marks = [_without_returns(mark, text) for mark in judgement.marks]
    return Export("brat", notes.name, notes.title, [judgement])


def _without_returns(mark: SpanMark, text: str) -> SpanMark:
    def moved(bounds: Bounds) -> Bounds:
        start, end = (offset - text.count("\r\n", 0, offset) for offset in bounds)
        return start, end

    return SpanMark(*moved(mark[:2]), mark.type, holes=tuple(map(moved, mark.holes)))


def _exact_text(source: OpenSource, encoding: str | None) -> str:
    """Offsets count every character, so line ends stay as they are. brat writes UTF-8."""
    try:
        return (source.content or b"").decode(encoding or "utf-8")
    except (ValueError, LookupError):
        name = quoted(encoding or "utf-8")
        raise InputError(t("input.text.not_in", file=source.name, name=name)) from None


def _marks(type_: str, offsets: str, passage: str, text: str | None) -> list[SpanMark]:
    pieces = sorted((int(a), int(b)) for a, b in map(str.split, offsets.split(";")))
    bounds = pieces[0][0], max(end for _, end in pieces)
    holes = [(end, start) for (_, end), (start, _) in pairwise(pieces) if end < start]
    if text is not None:
        # A span over a line break is cut there, and has no hole.
        holes = [hole for hole in holes if text[slice(*hole)].strip()]
        if passage and not holes:
            if not (found := located(text, bounds, passage)):
                raise MalformedError(
                    "passage", name=quoted(passage), start=bounds[0], end=bounds[1]
                )
            bounds = found
    return trimmed(SpanMark(*bounds, type_, holes=tuple(holes), passage=passage), text)
