"""Spans, from the exports of annotation tools or from a table with a row for each span."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import fold, in_natural_order, listed, quoted, skeleton, tidy
from sheetgen.data.datasets.exports.gather import exports_in
from sheetgen.data.datasets.exports.join import Entry, contradiction, join
from sheetgen.data.datasets.spans.extents import AnnotatedText, Extent, MarkedText, tabulate
from sheetgen.data.datasets.spans.layers import with_layers
from sheetgen.data.datasets.spans.model import SpanOptions, Spans
from sheetgen.data.datasets.spans.table import read_span_table
from sheetgen.data.formats.exports.addresses import aliases
from sheetgen.data.formats.exports.model import Export
from sheetgen.data.formats.sources import OpenSource, check_each_once, opened
from sheetgen.data.limits import MAX_LABELS, guard_size
from sheetgen.data.options import DataSource
from sheetgen.data.readings import settled
from sheetgen.errors import InputError
from sheetgen.locales import t


def read_spans(sources: Sequence[DataSource], options: SpanOptions) -> Spans:
    given = list(map(opened, sources))
    gold = None if options.gold_file is None else opened(options.gold_file)
    check_each_once([*given, *filter(None, [gold])])
    return settled(partial(_read, given, gold), options)


def _read(sources: list[OpenSource], gold_source: OpenSource | None, options: SpanOptions) -> Spans:
    def read(source: OpenSource, is_alone: bool) -> list[Export]:
        return exports_in(source, options, is_alone=is_alone) or [read_span_table(source, options)]

    is_alone = len(sources) == 1 and not (gold_source and gold_source.is_bundle)
    exports = [export for source in sources for export in read(source, is_alone)]
    golds = read(gold_source, False)[:1] if gold_source else []
    file, notes = exports[0].file, list[str]()
    every = with_layers([*exports, *golds], options.layers, notes)
    joined = join(every[: len(every) - len(golds)], every[-1] if golds else None)
    entries, notes = joined.entries, [*joined.notes, *notes]
    has_labels = any(
        any(entry.judgement.labels.values()) or entry.export.mixed for entry in entries
    )
    if not any(entry.judgement.marks for entry in entries):
        raise InputError(t("exports.only_labels" if has_labels else "spans.input.none", file=file))
    notes += [t("exports.also_labels")] * _has_choices(entries)

    empty = [not entry.judgement.marks and entry.export.tool != "conll" for entry in entries]
    if any(empty):
        notes.append(
            t("spans.input.skipped" if options.skip_empty else "spans.input.empty", n=sum(empty))
        )
    if options.skip_empty:
        entries = [entry for entry, is_empty in zip(entries, empty, strict=True) if not is_empty]
    raters, has_gold = _raters(entries, joined.gold, options, file)
    spelt, types = _types(entries, options, file, notes)
    documents = _documents(entries, raters, spelt, notes)
    if not any(document.marks for document in documents):
        raise InputError(t("spans.input.nothing_shared", file=file))
    notes.insert(1, t("read.note.annotators", headers=listed(raters[: len(raters) - has_gold])))
    notes[2:2] = [t("spans.input.gold", name=quoted(raters[-1]))] * has_gold
    spans = tabulate(documents, raters, has_gold, types, file)
    return replace(spans, notes=(*notes, *spans.notes))


def _has_choices(entries: Sequence[Entry]) -> bool:
    """In a flat export, a single choice shows only as a column on which annotators differ."""
    first: dict[tuple[str, str], str] = {}
    for entry in entries:
        own = ((key, x) for key, x in entry.judgement.data.items() if key in entry.export.mixed)
        differs = any(first.setdefault((entry.item, key), x) != x for key, x in own)
        if differs or any(entry.judgement.labels.values()):
            return True
    return False


def _raters(
    entries: Sequence[Entry], gold: str | None, options: SpanOptions, file: str
) -> tuple[list[str], bool]:
    """The annotators in natural order, then the gold if there is one."""
    names = sorted({entry.who for entry in entries}, key=lambda x: (in_natural_order(fold(x)), x))
    if options.gold and not gold:
        gold = next((name for name in names if fold(name) == fold(str(options.gold))), None)
        if gold is None:
            fields = {"name": quoted(options.gold), "names": listed(names)}
            raise InputError(t("spans.input.no_gold", file=file, **fields))
    elif options.gold is None and not gold:
        gold = next((name for name in names if skeleton(name) in words.GOLD), None)
    if len(names) < 2:
        raise InputError(t("spans.input.one_annotator", file=file, name=listed(names)))
    return sorted(names, key=lambda name: name == gold), gold in names


def _types(
    entries: Sequence[Entry], options: SpanOptions, file: str, notes: list[str]
) -> tuple[dict[str, int], list[str]]:
    """Each spelling's position among the types. Those of --missing have none."""
    uses = Counter(mark.type for entry in entries for mark in entry.judgement.marks)
    recode = {fold(str(old)): str(new) for old, new in (options.recode or {}).items()}
    missing = {fold(str(name)) for name in options.missing or ()}
    if unused := recode.keys() - set(map(fold, uses)):
        raise InputError(
            t("spans.input.no_type", file=file, name=quoted(min(unused)), names=listed(uses))
        )
    declared = [*dict.fromkeys(tidy(str(name)) for name in options.labels or ())]
    names = {fold(name): name for name in reversed(declared)}
    chosen = {}
    for written, _ in sorted(uses.items(), key=lambda use: (-use[1], use[0])):
        name = tidy(recode.get(fold(written), written))
        if not name or fold(name) in missing or fold(written) in missing:
            continue
        if declared and fold(name) not in names:
            place = next(
                e.place for e in entries if any(m.type == written for m in e.judgement.marks)
            )
            raise InputError(t("spans.input.unknown_type", place=place, name=quoted(written)))
        chosen[written] = name if name in declared else names.setdefault(fold(name), name)
        if chosen[written] != name:
            notes.append(
                t("read.note.merged", spellings=quoted(name), label=quoted(chosen[written]))
            )
    types = declared or sorted({*chosen.values()}, key=lambda name: (fold(name), name))
    guard_size(file, "labels", len(types), MAX_LABELS)
    positions = {written: types.index(name) for written, name in chosen.items()}
    hidden = aliases((name for name in types if "@" in name or "//" in name), "value")
    return positions, [hidden.get(name, name) for name in types]


def _documents(
    entries: Sequence[Entry], raters: list[str], types: dict[str, int], notes: list[str]
) -> list[AnnotatedText]:
    """Those that two raters or more have read."""
    by_item: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        earlier = by_item.setdefault(entry.item, {}).setdefault(entry.who, entry)
        if earlier is not entry and {*earlier.judgement.marks} != {*entry.judgement.marks}:
            raise contradiction(entry, earlier)
    _check_as_long(entries)
    positions = {name: position for position, name in enumerate(raters)}
    documents, lone = [], []
    for item, own in by_item.items():
        if len(own) == 1:
            lone.append(item)
            continue
        texts = _texts([*own.values()])
        marks = {
            MarkedText(
                Extent(mark.field if len(texts) > 1 else "", mark.start, mark.end, mark.holes),
                positions[who],
                types[mark.type],
                mark.passage,
            )
            for who, entry in own.items()
            for mark in entry.judgement.marks
            if mark.type in types
        }
        tokens = next(filter(None, (entry.judgement.tokens for entry in own.values())), ())
        texts = texts if len(texts) > 1 else dict(zip([""], texts.values(), strict=False))
        documents.append(AnnotatedText(item, [positions[who] for who in own], texts, tokens, marks))
    if lone:
        notes.append(t("spans.input.lone", n=len(lone), items=listed(lone, 5)))
    return documents


def _check_as_long(entries: Sequence[Entry]) -> None:
    """CoNLL files are joined by position, so a shorter one may have lost its start."""
    sentences: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in (entry for entry in entries if entry.export.tool == "conll"):
        sentences[entry.item.rpartition(" ")[0]][entry.who].append(entry)
    for by_annotator in sentences.values():
        ranked = sorted(by_annotator.values(), key=len)
        for entry in ranked[-1][len(ranked[0]) :]:
            name = quoted(ranked[0][0].who)
            raise InputError(t("spans.input.shorter", place=entry.place, name=name))


def _texts(entries: Sequence[Entry]) -> dict[str, str]:
    """Offsets into different texts cannot be compared."""
    found: dict[str, Entry] = {}
    for entry in entries:
        for field, text in entry.judgement.texts.items():
            first = found.setdefault(field, entry)
            theirs = first.judgement.texts[field]
            if text != theirs and text.rstrip() != theirs.rstrip():
                at = len([*takewhile(bool, map(str.__eq__, text, theirs))])
                ours, other = (quoted(one[max(at - 15, 0) :]) for one in (text, theirs))
                places = {"place": entry.place, "earlier": first.place}
                raise InputError(t("spans.input.other_text", one=ours, other=other, **places))
    texts = {field: entry.judgement.texts[field] for field, entry in found.items()}
    # Two tools have their own names for the one text.
    return dict([*texts.items()][:1]) if len({*texts.values()}) == 1 else texts
