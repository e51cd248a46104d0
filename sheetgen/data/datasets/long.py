"""Tables with a row for each label given: long data, or a table for each annotator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from sheetgen.data import words
from sheetgen.data.cells import in_natural_order, listed, quoted, skeleton, tidy
from sheetgen.data.datasets.items import GoldFile, Items, check_join, check_named, gold_by_item
from sheetgen.data.datasets.long_columns import (
    LongColumns,
    check_label_columns,
    long_columns,
    other_items,
)
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.shapes.measurements import check_categories
from sheetgen.data.datasets.ticks import check_not_ticks
from sheetgen.data.datasets.votes import Indices, anonymous, by_annotator
from sheetgen.data.limits import MAX_ITEMS, MOST_NOTES, guard_size
from sheetgen.data.model import GAP, Annotations, Codes, Crowd, Label, LabelColumn, Panel
from sheetgen.data.readings import doubt
from sheetgen.data.tables.sets import encode_cells
from sheetgen.data.tables.table import Table, names_of_files
from sheetgen.errors import InputError
from sheetgen.locales import t


def read_long(
    tables: list[Table], gold_file: GoldFile | None, options: AnnotationOptions, is_apart: bool
) -> Annotations:
    """With `is_apart`, each table is one annotator's. Otherwise they follow on from each other."""
    parts = [long_columns(table, bool(gold_file), options, is_apart) for table in tables]
    first, name = parts[0], tables[0].name
    if is_apart and options.label_column is None:
        check_label_columns(parts)
    check_categories(first.table, [part.label for part in parts], options)
    check_not_ticks(first.table, [part.label for part in parts], options)
    if options.item is None:
        for other in parts[1:]:
            check_join(first.table, first.item, other.table, other.item)
    golds = [gold_file.gold] if gold_file else [part.gold for part in parts if part.gold]
    columns = [*(part.label for part in parts), *golds]
    scale = options.scale or "nominal"
    encoded = encode_cells(columns, options.labels, options.missing, scale, options.multi_label)
    codes, gold_codes = encoded.codes[: len(parts)], encoded.codes[len(parts) :]

    notes = [note for table in tables for note in table.notes]
    notes.append(t("read.note.label_column", name=quoted(first.label)))
    items = Items(notes)
    item_codes = [items.add(part.item) for part in parts]
    guard_size(name, "items", len(items.names), MAX_ITEMS)
    for part, rows, given in zip(parts, item_codes, codes, strict=True):
        check_named(rows, part.item, given)
        if is_apart and (given == GAP).all():
            notes.append(t("read.note.empty_table", file=part.table.name))

    gold = None
    if gold_file:
        gold = gold_file.join(items, gold_codes[0], encoded.labels)
    elif golds:
        with_gold = [rows for part, rows in zip(parts, item_codes, strict=True) if part.gold]
        by_table = list(zip(with_gold, golds, gold_codes, strict=True))
        gold = LabelColumn(golds[0].header, gold_by_item(items, by_table, encoded.labels))

    if is_apart:
        with_gold_label = [np.flatnonzero(gold.codes != GAP)] if gold else []
        _check_shared(parts, items, [*item_codes, *with_gold_label])

    votes: Panel | Crowd
    if is_apart or first.annotator:
        names, who = _tables_as_annotators(tables) if is_apart else _annotators(parts, codes, notes)
        given_labels = _Given(parts, items, names, *map(np.concatenate, (item_codes, who, codes)))
        votes, gold_rows = given_labels.arranged(encoded.labels)
        if (
            gold
            and gold_rows
            and ((gold_rows.codes != GAP) & (gold_rows.codes != gold.codes)).any()
        ):
            fields = {"file": name, "name": quoted(gold_rows.header)}
            if not gold_file:
                raise InputError(t("input.doubt.gold_twice", column=quoted(gold.header), **fields))
            notes.append(t("read.note.gold_rows_left", **fields))
        gold = gold or gold_rows
        notes += _unmatched(tables, items, item_codes) if is_apart else ()
    else:
        labelled = codes[0] != GAP
        votes = anonymous(name, len(items.names), item_codes[0][labelled], codes[0][labelled])
        if votes.codes.shape[1] == 1:
            votes = Panel((first.label.header,), votes.codes)
    if isinstance(votes, Panel) and len(votes.annotators) + bool(gold) < 2:
        key = "one_annotator" if is_apart or first.annotator else "one_label"
        raise InputError(t(f"input.doubt.{key}", file=name, name=quoted(first.item)))
    roles = {"item": first.item, "annotator_column": first.annotator}
    roles |= {"label_column": first.label, "gold": first.gold}
    return Annotations(
        items=items.as_text(first.item.header),
        labels=encoded.labels,
        votes=votes,
        gold=gold,
        carried=items.carried(first.table.kept(roles.values()), item_codes[0]),
        scale=scale,
        sets=encoded.sets,
        categorical=encoded.categorical,
        notes=(*notes, *encoded.notes),
        reading=first.table.reading(**roles),
    )


def _tables_as_annotators(tables: list[Table]) -> tuple[list[str], list[Codes]]:
    names = names_of_files([(x.title, str(Path(x.name).with_suffix(""))) for x in tables])
    return names, [np.full(len(table), code, np.int32) for code, table in enumerate(tables)]


def _annotators(
    parts: list[LongColumns], label_codes: list[Codes], notes: list[str]
) -> tuple[list[str], list[Codes]]:
    """The annotators in natural order, each in the commonest spelling, and each row's annotator."""
    columns = [part.annotator for part in parts if part.annotator]
    spellings: dict[str, Counter[str]] = {}
    for column in columns:
        for text, count in column.spellings.items():
            if key := str(column.identities[text]):
                spellings.setdefault(key, Counter())[tidy(text)] += count
    order = sorted(spellings, key=in_natural_order)
    names = [spellings[key].most_common(1)[0][0] for key in order]
    for key, name in zip(order, names, strict=True):
        if others := [text for text in spellings[key] if text != name]:
            notes.append(t("read.note.merged", spellings=listed(others), label=quoted(name)))
    positions = {key: code for code, key in enumerate(order)}
    who = []
    for column, codes in zip(columns, label_codes, strict=True):
        own = {text: positions.get(str(value), GAP) for text, value in column.identities.items()}
        who.append(column.coded(own))
        check_named(who[-1], column, codes)
    return names, who


class _Given(Struct, frozen=True):
    """The rows of all the tables, end to end, as codes."""

    parts: list[LongColumns]
    items: Items
    names: list[str]
    item: Codes
    who: Codes
    label: Codes

    def arranged(self, labels: Sequence[Label]) -> tuple[Panel | Crowd, LabelColumn | None]:
        """The votes, and the gold if it comes as the rows of an annotator called gold."""
        rows = self._once_each(labels)
        item, who, label = self.item[rows], self.who[rows], self.label[rows]
        is_gold = np.array([skeleton(name) in words.GOLD for name in self.names], bool)
        gold = None
        if is_gold.any():
            code = int(is_gold.argmax())
            gold = LabelColumn(self.names[code], np.full(len(self.items.names), GAP, np.int32))
            gold.codes[item[who == code]] = label[who == code]
            kept = ~is_gold[who]
            item, who, label = item[kept], (who - is_gold.cumsum()[who])[kept], label[kept]
        names = [name for name, skip in zip(self.names, is_gold, strict=True) if not skip]
        self.items.notes.append(t("read.note.annotators", headers=listed(names)))
        if len(names) > 1 and item.size and np.bincount(item).max() == 1:
            self.items.notes.append(t("read.note.nothing_shared"))
        file = self.parts[0].table.name
        return by_annotator(file, len(self.items.names), names, item, who, label), gold

    def _once_each(self, labels: Sequence[Label]) -> Codes:
        """A row for each item and annotator: a repeat counts once, a contradiction is refused."""
        rows = np.flatnonzero(self.label != GAP).astype(np.int32)
        pairs = self.item[rows].astype(np.int64) * len(self.names) + self.who[rows]
        _, first, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        earlier = rows[first[inverse]]
        for at in np.flatnonzero(self.label[rows] != self.label[earlier]):
            row, other = rows[at], earlier[at]
            raise doubt(
                "two_labels",
                other_items(self._find(row)[0]),
                place=self._place(row),
                earlier=self._place(other),
                item=quoted(self.items.names[self.item[row]]),
                name=quoted(self.names[self.who[row]]),
                one=quoted(labels[self.label[row]]),
                other=quoted(labels[self.label[other]]),
            )
        if (repeats := rows[rows != earlier]).size:
            place = self._place(repeats[0])
            self.items.notes.append(t("read.note.repeats", n=repeats.size, place=place))
        return np.compress(rows == earlier, rows)

    def _find(self, row: int) -> tuple[LongColumns, int]:
        """The table that has this row, and the row's index there."""
        for part in self.parts:
            if row < len(part.table):
                break
            row -= len(part.table)
        return part, row

    def _place(self, row: int) -> str:
        part, index = self._find(row)
        return part.label.place(index)


def _check_shared(parts: list[LongColumns], items: Items, item_codes: list[Indices]) -> None:
    """A table that meets no other, nor the gold, has its own way of naming the items."""
    own = [np.unique(codes[codes != GAP]) for codes in item_codes]
    tables_with = np.bincount(np.concatenate(own), minlength=len(items.names))
    for part, codes in zip(parts, own, strict=False):
        if codes.size and tables_with[codes].max() == 1 and codes.size < len(items.names):
            theirs, ours = (
                [items.names[n] for n in some[:3]]
                for some in (codes, np.setdiff1d(np.arange(len(items.names)), codes))
            )
            fields = {"theirs": listed(theirs), "ours": listed(ours)}
            raise part.table.refusal("input.join.no_match", **fields)


def _unmatched(tables: list[Table], items: Items, item_codes: list[Codes]) -> Iterator[str]:
    all_items = np.arange(len(items.names))
    lacking = [
        (table, absent)
        for table, codes in zip(tables, item_codes, strict=True)
        if (absent := np.setdiff1d(all_items, codes)).size
    ]
    for table, absent in lacking[:MOST_NOTES]:
        examples = listed((items.names[code] for code in absent), 5)
        yield t("read.note.unmatched", file=table.name, n=absent.size, items=examples)
    if len(lacking) > MOST_NOTES:
        yield t("read.note.more_unmatched", n=len(lacking) - MOST_NOTES)
