"""The labels of exports, as one long table. A set of labels is a JSON array in a cell."""

import json
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.data.cells import fold, listed, quoted
from sheetgen.data.datasets.exports.gather import exports_in
from sheetgen.data.datasets.exports.join import Entry, contradiction, join
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.formats.exports import CROWDS
from sheetgen.data.formats.exports.addresses import aliases, blotted
from sheetgen.data.formats.exports.model import Export
from sheetgen.data.formats.grid import TextGrid, cell_text
from sheetgen.data.formats.sources import OpenSource, check_each_once, opened
from sheetgen.data.limits import MAX_CELLS, MAX_LABELS, guard_size
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.table import unique_names
from sheetgen.errors import InputError
from sheetgen.locales import t

_LONGEST_TEXT = 2_000  # a picture may be spelt out in its field
ExportColumns = dict[str, list[str]]


def as_long_table(
    sources: Sequence[OpenSource], options: AnnotationOptions, asked: set[str], named: set[str]
) -> tuple[list[OpenSource], AnnotationOptions]:
    """Of the headers that options have `named`, some are `asked` for as variables."""
    check_each_once(sources)
    found = [exports_in(source, options, is_alone=len(sources) == 1) for source in sources]
    exports = [export for own in found for export in own]
    tables = [source for source, own in zip(sources, found, strict=True) if not own]
    golds = []
    if options.gold_file is not None:
        golds = exports_in(opened(options.gold_file), options, is_alone=False)
        options = replace(options, gold_file=None) if golds else options
    joined = join(exports, next(iter(golds), None))
    entries, notes, first = joined.entries, joined.notes, exports[0]

    _find_variables(entries, exports, asked)
    variables = _variables(entries, exports, notes, options)
    has_spans = any(entry.judgement.marks for entry in entries)
    if not variables:
        raise InputError(t("exports.only_spans" if has_spans else "exports.empty", file=first.file))
    notes += [t("exports.also_spans")] * has_spans
    if options.item is None or fold(str(options.item)) == fold(first.item_header):
        chosen = [name for name in variables if fold(name) in asked] or variables
        _check_once_each(entries, [variables[name] for name in chosen])

    columns = {
        first.item_header: [entry.item for entry in entries],
        first.who_header: [entry.who for entry in entries],
    }
    others = _other_columns(entries, named, {*columns, *variables})
    headers = unique_names([*columns, *variables, *map(blotted, others)])
    guard_size(first.file, "cells", len(headers) * len(entries), MAX_CELLS)
    cells = [*columns.values(), *variables.values(), *others.values()]
    name = listed(dict.fromkeys(blotted(export.file) for export in exports), 3, quote=False)
    grid = TextGrid(name, "data", [headers, *zip(*cells, strict=True)], "records", (*notes,))
    grid = replace(grid, place=lambda row: blotted(entries[row - 1].place))
    roles = {"item": headers[0], "annotator_column": headers[1]}
    options = replace(options, **{k: x for k, x in roles.items() if getattr(options, k) is None})
    options = _with_variables(options, headers[2 : 2 + len(variables)], first)
    return [OpenSource.of_grid(grid, options), *tables], options


def _with_variables(
    options: AnnotationOptions, names: list[str], export: Export
) -> AnnotationOptions:
    """A crowd's form also has its comments and reasons, so there the user chooses."""
    if options.label_column is not None or options.variable or options.codebook is not None:
        return options
    if len(names) == 1:
        return replace(options, label_column=names[0])
    if export.tool in CROWDS or options.refused_with_variables:
        readings = (
            offer("label_column", {"label_column": name}, name=quoted(name)) for name in names
        )
        raise doubt("label_column", readings, file=export.file, headers=listed(names))
    return replace(options, variable=[{"variable": name} for name in names])


def _find_variables(entries: Sequence[Entry], exports: Sequence[Export], named: set[str]) -> None:
    """Where the task's data and its labels look alike, a label is what annotators differ on."""
    mixed = {key for export in exports for key in export.mixed}
    known = {name for entry in entries for name in entry.judgement.labels}
    given: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entry in entries:
        for key in sorted(mixed):
            given[key][entry.item].add(entry.judgement.data.get(key, ""))

    def values(key: str) -> set[str]:
        return set().union(*given[key].values()) - {""}

    def takes_few(key: str) -> bool:
        filled = sum(key in entry.judgement.data for entry in entries)
        return 0 < len(values(key)) <= min(max(filled / 2, 4), MAX_LABELS * 10)

    def is_per_file(key: str) -> bool:
        """Such as a batch's name, or the annotator's."""
        pairs = {(entry.who, entry.judgement.data.get(key, "")) for entry in entries}
        return len(pairs) == len({who for who, _ in pairs}) == len(values(key))

    varying = {key for key in mixed if any(len(own) > 1 for own in given[key].values())}
    found = {key for key in varying if takes_few(key) and not is_per_file(key)}
    found |= {key for key in mixed if key in known or fold(key) in named}
    if not (found or known or any(entry.judgement.marks for entry in entries)):
        # All agree on every item.
        fewest = min((len(values(key)) for key in mixed if values(key)), default=0)
        found = {key for key in mixed if fewest and len(values(key)) == fewest}
    for judgement in (entry.judgement for entry in entries if entry.export.mixed):
        for key in [key for key in judgement.data if key in found | varying]:
            text = judgement.data.pop(key)
            if key in found:
                judgement.labels[key] = text.split("\n")  # CrowdFlower's ticked boxes


def _variables(
    entries: Sequence[Entry],
    exports: Sequence[Export],
    notes: list[str],
    options: AnnotationOptions,
) -> ExportColumns:
    """Where no one gave two labels, none is a gap. Among sets, it says that none applies."""
    columns: ExportColumns = {}
    for name in dict.fromkeys(name for entry in entries for name in entry.judgement.labels):
        given = [entry.judgement.labels.get(name) for entry in entries]
        # A crowd may type anything. Elsewhere a label such as 1.1.1.1 is a code.
        is_typed = exports[0].tool in CROWDS
        labels = {x for own in given for x in own or () if is_typed or "@" in x or "//" in x}
        hidden = aliases(labels, "value")
        lists = [sorted({hidden.get(x, x) for x in own or () if x.strip()}) for own in given]
        if not any(lists):
            continue
        if any(name in export.sets for export in exports) or max(map(len, lists)) > 1:
            # Argilla alone tells an unanswered question from an empty answer.
            columns[name] = [
                ""
                if own is None and entry.export.tool == "argilla"
                else json.dumps(chosen, ensure_ascii=False)
                for entry, own, chosen in zip(entries, given, lists, strict=True)
            ]
            if (empty := columns[name].count("[]")) and "[]" not in (options.missing or ()):
                notes.append(t("exports.none_applies", name=quoted(name), n=empty))
        else:
            columns[name] = ["".join(chosen) for chosen in lists]
    return columns


def _check_once_each(entries: Sequence[Entry], columns: Sequence[list[str]]) -> None:
    """The table's own reader would do so, but could name neither the file nor the record."""
    for column in columns:
        first: dict[tuple[str, str], int] = {}
        for row, entry in enumerate(entries):
            earlier = first.setdefault((entry.who, entry.item), row) if column[row] else row
            if fold(column[earlier]) != fold(column[row]):
                raise contradiction(entry, entries[earlier])


def _other_columns(entries: Sequence[Entry], named: set[str], taken: set[str]) -> ExportColumns:
    """What the annotators were shown, and the tool's own columns that an option names."""
    shown = dict.fromkeys(key for entry in entries for key in entry.judgement.data)
    raw = dict.fromkeys(key for entry in entries for key in entry.judgement.raw) if named else {}
    columns: ExportColumns = {}
    for key in (key for key in shown | raw if key not in taken):
        if key in shown or fold(key) in named:
            own = (entry.judgement for entry in entries)
            texts = [one.data.get(key) or cell_text(one.raw.get(key)) for one in own]
            safe = {text: blotted(text)[:_LONGEST_TEXT] for text in set(texts)}
            # A column that an option names must still tell its values apart.
            safe |= aliases(safe, "value") if fold(key) in named else {}
            columns[key] = [safe[text] for text in texts]
    return columns
