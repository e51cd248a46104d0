"""A table as read: its columns, and how options name them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import as_list, fold, listed, quoted, skeleton, tidy
from sheetgen.data.formats.grid import TextGrid
from sheetgen.data.model import TextColumn
from sheetgen.data.options import ColumnName
from sheetgen.data.readings import doubt, offer
from sheetgen.data.tables.column import DataColumn, in_order, joined
from sheetgen.errors import InputError, Reading
from sheetgen.locales import t

_POSITIONS = re.compile(r"(\d{1,4})-(\d{1,4})")


class Table(Struct, frozen=True, eq=False, dict=True):
    name: str  # for messages: the file, with its sheet if it has several
    title: str  # the file's stem, or the sheet's name if several hold data
    columns: tuple[DataColumn, ...]  # those in view
    notes: tuple[str, ...]  # rows and sheets left out, and the like
    grid: TextGrid  # all that was read
    header_row: int  # the header's last row in the grid, from 1; 0 if there is none
    hidden: tuple[DataColumn, ...] = ()  # these serve only when an option names them
    seams: tuple[int, ...] = ()  # the rows in which the header came again
    keep: Sequence[ColumnName] | None = None
    is_trimmed: bool = False  # rows under the last item were left out

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def all_columns(self) -> tuple[DataColumn, ...]:
        return *self.columns, *self.hidden

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    @property
    def rows(self) -> Sequence[int]:
        """Each row's number in the grid."""
        return self.columns[0].rows

    def take(self, indices: Sequence[int], *notes: str) -> "Table":
        """The table of these rows."""
        rows = [self.rows[index] for index in indices]
        columns, hidden = (
            tuple(column.take(indices, rows) for column in group)
            for group in (self.columns, self.hidden)
        )
        return replace(self, columns=columns, hidden=hidden, notes=(*self.notes, *notes))

    def without(self, column: DataColumn) -> "Table":
        return replace(self, columns=tuple(self.free([column])))

    def area(self, first: int | None = None, last: int | None = None) -> str:
        """For --range: from the header, or the row of index `first`, to that of index `last`."""
        shift = self.grid.kind == "records"
        top = self.header_row or self.rows[0] if first is None else self.rows[first] + shift
        numbers = [column.number for column in self.all_columns]
        bottom = self.rows[-1 if last is None else last] + shift
        return f"{self.grid.address(top, min(numbers))}:{self.grid.address(bottom, max(numbers))}"

    def name_of(self, column: DataColumn) -> ColumnName:
        """How an option names the column: by its header if that can be typed and is its alone."""
        is_clear = column.header.isprintable() and self.matches(column.header) == [column]
        return column.header if is_clear else column.position

    def names_of(self, columns: Iterable[DataColumn]) -> list[ColumnName]:
        """The same for several, with a long run of neighbours as 2-40."""
        columns = list(columns)
        first, last = (columns[0].position, columns[-1].position) if columns else (0, 0)
        is_run = [column.position for column in columns] == list(range(first, last + 1))
        if is_run and len(columns) > 10 and not self.matches(run := f"{first}-{last}"):
            return [run]
        return list(map(self.name_of, columns))

    def naming(self, **roles: DataColumn | None) -> dict[str, Any]:
        """The options that give these columns their roles."""
        return {
            option: self.names_of(column.parts) if column.parts else self.name_of(column)
            for option, column in roles.items()
            if column
        }

    def reading(self, **roles: DataColumn | None) -> dict[str, Any]:
        """The same, with the range if rows were left out."""
        return self.naming(**roles) | ({"range": self.area()} if self.is_trimmed else {})

    def offer(self, option: str, column: DataColumn, **more: Any) -> Reading:
        """The reading that gives the column to this option, along with `more` options."""
        return offer(option, more | self.naming(**{option: column}), name=quoted(column))

    def offer_several(self, option: str, columns: Sequence[DataColumn]) -> Reading:
        return offer(option, {option: self.names_of(columns)}, headers=listed(columns))

    def offer_all_rows(self) -> Reading:
        return offer("all_rows", {"range": self.area()})

    def doubt(self, key: str, readings: Iterable[Reading | None], **fields: object) -> InputError:
        return doubt(key, readings, file=self.name, **fields)

    def refusal(self, key: str, **fields: object) -> InputError:
        return InputError(t(key, file=self.name, **fields))

    def shown_row(self, index: int) -> dict[str, Any]:
        """The fields with which a message shows a row."""
        cells = filter(None, (column.cells[index] for column in self.columns))
        return {"row": self.rows[index], "cells": listed(cells, 6)}

    def free(self, taken: Collection[DataColumn | None]) -> list[DataColumn]:
        """The columns in view that have none of these roles."""
        used = {*taken, *(part for column in taken if column for part in column.parts)}
        return [column for column in self.columns if column not in used]

    @property
    def keys(self) -> tuple[DataColumn, ...]:
        """The levels of a data frame's named index."""
        return self.columns[len(self.columns) - self.grid.keys :]

    def column(self, name: ColumnName, option: str) -> DataColumn:
        """The column that the user named with `option` (such as "--gold")."""
        found = self.matches(name)
        fields = {"option": option, "name": quoted(name)}
        if not found:
            raise self.refusal("input.column.unknown", **fields, headers=listed(self.headers, 30))
        if len(found) > 1:
            positions = listed((column.position for column in found), quote=False)
            raise self.refusal("input.column.repeated", **fields, positions=positions)
        return found[0]

    def given(self, name: ColumnName | None, option: str) -> DataColumn | None:
        """The same for an option that may not have been given."""
        return None if name is None else self.column(name, option)

    def named(self, names: Iterable[ColumnName | None]) -> list[DataColumn]:
        """Every column that one of these names may mean."""
        return [column for name in names if name for column in self.matches(name)]

    def select(self, names: Iterable[ColumnName] | None, option: str) -> list[DataColumn]:
        """The columns that the user named with `option`, each once."""
        columns, every = [], in_order(self.all_columns)
        for name in names or ():
            run = None if self.matches(name) else _POSITIONS.fullmatch(str(name))
            found = [c for c in every if run and int(run[1]) <= c.position <= int(run[2])]
            columns += found or [self.column(name, option)]
        self.check_distinct(columns)
        return columns

    def check_distinct(self, columns: Iterable[DataColumn | None]) -> None:
        """Refuse a column that was given two roles."""
        for column, uses in Counter(p for c in columns if c for p in c.parts or [c]).items():
            if uses > 1:
                raise self.refusal("input.column.twice", name=quoted(column))

    def gold(
        self, name: ColumnName | None, taken: Collection[DataColumn | None] = ()
    ) -> DataColumn | None:
        """The column named by --gold, else the one headed gold or reference that is not `taken`.

        An empty name says that there is no gold.
        """
        if name is not None:
            return None if name == "" else self.column(name, "--gold")
        found = self.headed(words.GOLD, taken)
        if len(found) > 1:
            readings = (self.offer("gold", column) for column in found)
            raise self.doubt("two_golds", readings, headers=listed(found))
        return found[0] if found else None

    def item(
        self,
        name: ColumnName | Sequence[ColumnName] | None,
        taken: Collection[DataColumn | None] = (),
    ) -> DataColumn | None:
        """What --item names, else the column headed item, id or extrait that is not `taken`.

        An empty name says that there is none. `ids.default_item` goes on to try the first column.
        """
        if name is None:
            keys = (column for column in self.keys if column not in taken)
            return self.first_headed(words.ITEM, taken) or next(keys, None)
        names = [name] if isinstance(name, str) and self.matches(name) else as_list(name)
        parts = tuple(self.select(names, "--item"))
        if len(parts) > 1 and parts not in self._joined:
            self._joined[parts] = joined(parts)
        return self._joined.get(parts, parts[0]) if parts else None

    @cached_property
    def _joined(self) -> dict[tuple[DataColumn, ...], DataColumn]:
        return {}

    def headed(
        self, headers: Collection[str], taken: Collection[DataColumn | None] = ()
    ) -> list[DataColumn]:
        """The columns not `taken` whose header is one of these words."""
        return [column for column in self.free(taken) if skeleton(column.written) in headers]

    def first_headed(
        self, headers: Iterable[str], taken: Collection[DataColumn | None] = ()
    ) -> DataColumn | None:
        """The same for one column, with the headers in order of preference."""
        return next((column for word in headers for column in self.headed({word}, taken)), None)

    def labelling(self, taken: Collection[DataColumn | None]) -> list[DataColumn]:
        """The columns that may be the one column of labels, by their headers."""
        aside = [*taken, *self.headed(words.KNOWN | words.ITEM_LIKE | words.COMMENT)]
        return self.headed(words.LABEL, aside) or self.free(aside)

    def item_names(self, item: DataColumn | None, notes: list[str]) -> TextColumn:
        """The item column to be shown, or row numbers from 1 if there is none."""
        return item.as_text(notes) if item else TextColumn(t("input.item"), range(1, len(self) + 1))

    def carried(
        self, used: Collection[DataColumn | None], notes: list[str]
    ) -> tuple[TextColumn, ...]:
        return tuple(column.as_text(notes) for column in self.kept(used))

    def kept(self, used: Collection[DataColumn | None]) -> list[DataColumn]:
        """The other columns to show: those of --keep, or else those in view."""
        if self.keep is None:
            return self.free(used)
        return [column for column in self.select(self.keep, "--keep") if column not in used]

    def matches(self, name: ColumnName) -> list[DataColumn]:
        every = self.all_columns
        # A frame's columns may be numbers, as `DataFrame(probabilities, columns=classes)` has them.
        if isinstance(name, str) or self.grid.kind == "records":
            for spell in (str, fold, _spaced):
                wanted = spell(str(name))
                found = [c for c in every if wanted in (spell(c.written), spell(c.header))]
                if found and wanted:
                    return found
        return [column for column in every if str(column.position) == str(name).strip()]


def role_notes(item: object, roles: Mapping[str, Sequence[object]]) -> list[str]:
    """Which column names the items, and which have each role, under the key of its note."""
    first = t("read.note.item", name=quoted(item)) if item else t("read.note.numbered")
    shown = {key: listed(columns) for key, columns in roles.items() if columns}
    return [first, *(t(key, name=text, headers=text) for key, text in shown.items())]


def _spaced(header: str) -> str:
    return " ".join(fold(header).replace("’", "'").split())


def names_of_files(files: Sequence[tuple[str, str]]) -> list[str]:
    """Each file's annotator is its title or, where titles repeat, its second name."""
    uses = Counter(fold(title) for title, _ in files)
    return unique_names(
        (tidy(title) if uses[fold(title)] == 1 else "") or tidy(second) for title, second in files
    )


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with (2), (3)… after one that an earlier one has in any letter case."""
    seen: set[str] = set()
    unique = []
    for name in names:
        candidate, number = name, 1
        while fold(candidate) in seen:
            number += 1
            candidate = f"{name} ({number})"
        seen.add(fold(candidate))
        unique.append(candidate)
    return unique
