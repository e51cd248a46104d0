"""What the user may say about a table. Each field is the command's option of the same name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any, ClassVar, Protocol, TypedDict

from msgspec import Struct
from msgspec.structs import force_setattr

from sheetgen.data.cells import as_list, fold, identity
from sheetgen.data.model import Label


class Frame(Protocol):
    """A pandas or polars data frame."""

    @property
    def columns(self) -> Any: ...
    def __getitem__(self, key: Any, /) -> Any: ...


DataSource = str | os.PathLike[str] | bytes | IO[Any] | Mapping[Any, Iterable[Any]] | Frame
"""A path, "-" for standard input, a file's bytes, an open file, a mapping of headers to columns,
or a data frame."""

ColumnName = str | int
"""A header in any letter case, or a position from 1. Text is a header first, then a position."""


class ReadOptions(Struct, frozen=True, kw_only=True):
    """Where the table is in a file. None leaves each choice to the file itself."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None  # one character, or "tab"
    decimal: str | None = None  # "." or ","; the other then groups thousands
    range: str | None = None
    transpose: bool | None = None
    header: int | None = None  # the header's row, from 1; 0 when there is none


class TableOptions(ReadOptions, frozen=True, kw_only=True):
    """What every command takes. None means not given."""

    # These may come as one line of CSV.
    LISTS: ClassVar[tuple[str, ...]] = ("labels", "missing", "keep", "recode_in")
    COLUMNS: ClassVar[tuple[str, ...]] = ("item", "gold", "where", "keep")  # these name columns

    item: ColumnName | Sequence[ColumnName] | None = None
    gold: ColumnName | None = None  # "" says that there is no gold
    labels: Sequence[Label] | None = None
    missing: Sequence[Label] | None = None
    where: Mapping[ColumnName, Label | Sequence[Label]] | None = None
    recode: Mapping[Label, Label] | None = None
    recode_in: Sequence[ColumnName] | None = None
    keep: Sequence[ColumnName] | None = None

    def __post_init__(self) -> None:
        for name in self.LISTS:
            force_setattr(self, name, as_list(getattr(self, name)))

    def new_labels(self) -> dict[Label, str]:
        """What --recode makes of each label, however that is spelled."""
        return {identity(str(old)): str(new) for old, new in (self.recode or {}).items()}

    def named_columns(self) -> list[ColumnName | None]:
        """They help to find the sheet and its header."""
        given = (getattr(self, option) for option in self.COLUMNS)
        return [x for own in given for x in ([own] if isinstance(own, str | int) else own or ())]


class TableKeywords(TypedDict, total=False):
    """`TableOptions`, as the keyword arguments of a public function."""

    item: ColumnName | Sequence[ColumnName] | None
    gold: ColumnName | None
    labels: Sequence[Label] | None
    missing: Sequence[Label] | None
    where: Mapping[ColumnName, Label | Sequence[Label]] | None
    recode: Mapping[Label, Label] | None
    recode_in: Sequence[ColumnName] | None
    keep: Sequence[ColumnName] | None
    sheet: str | None
    encoding: str | None
    delimiter: str | None
    decimal: str | None
    range: str | None
    transpose: bool | None
    header: int | None


def folded_headers(names: Iterable[ColumnName | None]) -> set[str]:
    """Of those names that are no positions."""
    return {fold(name) for name in names if isinstance(name, str) and not name.isdigit()} - {""}
