"""Rows of several tables, joined by the item that they name. One may hold the gold."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from sheetgen.data import words
from sheetgen.data.cells import fold, identity, listed, quoted, skeleton
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.model import GAP, Codes, Label, LabelColumn, TextColumn
from sheetgen.data.tables.column import DataColumn, text_column
from sheetgen.data.tables.ids import default_item
from sheetgen.data.tables.table import Table
from sheetgen.errors import InputError
from sheetgen.locales import t


class Items:
    """Items in order of first appearance.

    Within a table, `Paris` and `paris`, or 1.1 and 1.10, are two items. Another table's item that
    matches none exactly is joined to the only one that it matches as a label would.
    """

    def __init__(self, notes: list[str]) -> None:
        self.notes = notes
        self.names: list[str] = []
        self._codes: dict[str, int] = {}

    def add(self, column: DataColumn) -> Codes:
        """The item of each row, GAP where the cell is empty. New items go at the end."""
        keys = column.keys
        new = [key for key in dict.fromkeys(keys.values()) if key and key not in self._codes]
        if new and self.names:
            self._join_loosely(new, {self._codes.get(key) for key in keys.values()}, column)
        for key in new:
            if key not in self._codes:
                self._codes[key] = len(self.names)
                self.names.append(key)
        return column.coded({text: self._codes.get(key, GAP) for text, key in keys.items()})

    def _join_loosely(self, new: list[str], matched: set[int | None], column: DataColumn) -> None:
        alike: dict[Label, tuple[list[int], list[str]]] = {}
        for code, name in enumerate(self.names):
            if code not in matched:
                alike.setdefault(identity(name), ([], []))[0].append(code)
        for key in new:
            alike.get(identity(key), ([], []))[1].append(key)
        joined = {k[0]: codes[0] for codes, k in alike.values() if len(codes) == len(k) == 1}
        self._codes.update(joined)
        if joined:
            self.notes.append(t("read.note.joined", file=column.file, items=listed(joined, 5)))

    def as_text(self, header: str) -> TextColumn:
        """The items to be shown."""
        return text_column(header, self.names, self.notes)

    def carried(self, columns: Iterable[DataColumn], item_codes: Codes) -> tuple[TextColumn, ...]:
        """Those columns of one table that say one thing of each item, such as its text."""
        found, first = np.unique(item_codes, return_index=True)
        row_of = dict(zip(found.tolist(), first.tolist(), strict=True))
        firsts = [row_of[code] for code in item_codes.tolist()]
        return tuple(
            column.as_text(self.notes, map(row_of.get, range(len(self.names))))
            for column in columns
            if all(
                text == column.cells[row] for text, row in zip(column.cells, firsts, strict=True)
            )
        )


def check_join(table: Table, item: DataColumn, other: Table, other_item: DataColumn) -> None:
    """Stop if joining two tables on these columns would really join them by position."""
    is_row_number = not other_item.written and other.header_row and other_item.is_numbering
    for ours in table.headed({*words.ITEM_LIKE, *words.ITEM}, [item]):
        for theirs in other.headed({skeleton(ours.written)}):
            ids = dict(zip(ours.cells, map(item.identities.get, item.cells), strict=True))
            pairs = zip(theirs.cells, map(other_item.identities.get, other_item.cells), strict=True)
            same_id = [ids[text] == its_id for text, its_id in pairs if text and text in ids]
            is_renumbered = not ours.is_numeric and 2 * sum(same_id) < len(same_id)
            if ours.is_unique and (is_renumbered or is_row_number):
                fields = {"name": quoted(ours), "item": quoted(other_item)}
                raise other.doubt("renumbered", [table.offer("item", ours)], **fields)
    if is_row_number:
        raise InputError(t("input.join.no_item", file=other.name))


def check_named(item_codes: Codes, item: DataColumn, label_codes: Codes) -> None:
    """Refuse a label on a row whose `item` cell (or annotator cell) is empty."""
    unnamed = np.flatnonzero((item_codes == GAP) & (label_codes != GAP))
    if unnamed.size:
        raise InputError(t("input.join.unnamed", place=item.place(unnamed[0])))


def gold_by_item(
    items: Items, parts: Sequence[tuple[Codes, DataColumn, Codes]], labels: Sequence[Label]
) -> Codes:
    """Each item's gold label. A part gives, by row, the item, the gold cell and its code."""
    gold = np.full(len(items.names), GAP, np.int32)
    for item_codes, column, codes in parts:
        rows = np.flatnonzero((item_codes != GAP) & (codes != GAP))
        unset = rows[gold[item_codes[rows]] == GAP]
        found, first = np.unique(item_codes[unset], return_index=True)
        gold[found] = codes[unset[first]]
        for row in rows[gold[item_codes[rows]] != codes[rows]][:1]:
            item = item_codes[row]
            both = listed([labels[gold[item]], labels[codes[row]]])
            fields = {"item": quoted(items.names[item]), "labels": both}
            raise InputError(t("input.join.two_golds", place=column.place(row), **fields))
    return gold


def is_titled_gold(table: Table) -> bool:
    return skeleton(table.title) in words.GOLD


class GoldFile(Struct, frozen=True):
    table: Table
    item: DataColumn
    gold: DataColumn

    @classmethod
    def find(cls, table: Table, data: Table, options: AnnotationOptions) -> "GoldFile":
        """The item and gold of `table`, whose columns need not be headed as those of `data`."""

        def headed_like(name: object) -> list[DataColumn]:
            return [c for c in table.columns if c.written and fold(c.written) == fold(str(name))]

        gold = table.gold(options.gold or None)
        ours = data.item(options.item) or data.columns[0]
        items = headed_like(ours.written)
        item = (
            items[0] if items else default_item(table, options.item if ours.parts else None, [gold])
        )
        found = [gold] if gold else headed_like(options.label_column) or table.labelling([item])
        if item is None or len(found) != 1 or found[0] is item:
            headers = listed(table.headers)
            raise table.refusal("input.join.gold_columns", headers=headers)
        if options.item is None:
            check_join(data, ours, table, item)
        return cls(table, item, found[0])

    def join(self, items: Items, codes: Codes, labels: tuple[Label, ...]) -> LabelColumn:
        """The gold of each of `items`, from the `codes` of this table's gold column."""
        known = len(items.names)
        item_codes = items.add(self.item)
        check_named(item_codes, self.item, codes)
        gold = gold_by_item(items, [(item_codes, self.gold, codes)], labels)[:known]
        extra, items.names = items.names[known:], items.names[:known]
        file = self.table.name
        if known and extra and not np.any((item_codes != GAP) & (item_codes < known)):
            theirs, ours = listed(extra, 3), listed(items.names, 3)
            raise InputError(t("input.join.no_match", file=file, theirs=theirs, ours=ours))
        items.notes.extend(self.table.notes)
        lacking = [items.names[code] for code in np.flatnonzero(gold == GAP)]
        for key, names in (("read.note.gold_extra", extra), ("read.note.gold_lacking", lacking)):
            if names:
                items.notes.append(t(key, file=file, n=len(names), items=listed(names, 5)))
        # In gold.csv beside ann1.csv, the column is headed like the annotators'.
        by_title = is_titled_gold(self.table) and skeleton(self.gold.written) not in words.GOLD
        return LabelColumn(self.table.title if by_title else self.gold.written or "gold", gold)
