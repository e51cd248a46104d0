"""Which spans to compare, where a file has several layers of them."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from msgspec.structs import replace

from sheetgen.data.cells import fold, listed, quoted
from sheetgen.data.formats.exports.model import Export
from sheetgen.data.model import Label
from sheetgen.errors import DoubtfulInput, InputError, Reading
from sheetgen.locales import t

# What INCEpTION holds of every token, and the link of an entity to a knowledge base.
_BACKGROUND = re.compile(
    r"(POS|Lemma|MorphologicalFeatures|Token|Sentence|PdfPage)\b|.*\.identifier$"
)


def with_layers(
    exports: list[Export], given: Sequence[Label] | None, notes: list[str]
) -> list[Export]:
    first = exports[0]
    if len(exports) == 1 and first.tool == "conll":
        named = [_named(name, _layers(first), first.file) for name in given or ()]
        if len(columns := named or _like_the_last(first)) > 1:
            return [replace(_only(first, [column]), title=column) for column in columns]
    every = [*dict.fromkeys(layer for export in exports for layer in _layers(export))]
    if given:
        known = [_layers(export) if export.tool == "conll" else every for export in exports]
        return [
            _only(export, [_named(name, own, export.file) for name in given])
            for export, own in zip(exports, known, strict=True)
        ]
    own = every if first.tool == "webanno" else _layers(first)
    likely = every
    if first.tool == "conll":
        likely = _like_the_last(first)
    elif first.tool == "webanno":
        likely = [*filterfalse(_BACKGROUND.match, every)] or every
    if first.tool in ("webanno", "conll"):
        if len(likely) > 1:
            raise _doubt(first.file, likely)
        if len(own) > 1:
            notes.append(t("spans.input.one_layer", name=listed(likely), names=listed(own)))
    elif len(own) > 1:
        notes.append(t("spans.input.pooled", names=listed(own)))

    def kept(export: Export) -> list[str]:
        if export.tool == "conll":  # as in CoNLL-2003, the entities come after the chunks
            return _layers(export)[-1:]
        return likely if export.tool == "webanno" else every

    return [_only(export, kept(export)) for export in exports]


def _doubt(file: str, layers: Sequence[str]) -> InputError:
    readings = (Reading(t("spans.input.layer", name=quoted(x)), {"layers": [x]}) for x in layers)
    return DoubtfulInput(t("spans.input.layers", file=file, names=listed(layers)), readings)


def _layers(export: Export) -> list[str]:
    if export.tool == "conll":
        return [*dict.fromkeys(key for one in export.judgements for key in one.raw)]
    return [*dict.fromkeys(m.layer for one in export.judgements for m in one.marks if m.layer)]


def _named(name: Label, layers: Sequence[str], file: str) -> str:
    """`NamedEntity` or `value` will do for `NamedEntity.value`, if no other has that part."""
    whole = [layer for layer in layers if fold(layer) == fold(str(name))]
    found = whole or [layer for layer in layers if fold(str(name)) in fold(layer).split(".")]
    if len(found) != 1:
        raise InputError(
            t("spans.input.no_layer", file=file, name=quoted(name), names=listed(layers))
        )
    return found[0]


def _only(export: Export, layers: Sequence[str]) -> Export:
    kept = [
        replace(one, marks=[mark for mark in one.marks if mark.layer in (*layers, "")])
        for one in export.judgements
    ]
    return replace(export, judgements=kept)


def _like_the_last(export: Export) -> list[str]:
    """The columns of tags that share a type with the last one: annotators, or nested spans."""
    types: dict[str, set[str]] = {layer: set() for layer in _layers(export)}
    for mark in (mark for one in export.judgements for mark in one.marks):
        types[mark.layer].add(mark.type)
    *_, last = set[str](), *types.values()
    return [layer for layer, own in types.items() if not (own and last) or own & last]
