"""One table of annotations, as the tests of its shape see it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import identities_of
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.model import Label
from sheetgen.data.readings import both
from sheetgen.data.tables.column import DataColumn, in_order
from sheetgen.data.tables.families import siblings
from sheetgen.data.tables.table import Table
from sheetgen.errors import Reading


class Survey(Struct, frozen=True, dict=True):
    table: Table
    options: AnnotationOptions
    gold: DataColumn | None  # which may be a column of another table
    item: DataColumn | None
    free: list[DataColumn]  # the columns that have no role yet
    computed: Sequence[DataColumn] = ()  # those of them that are left out
    doubted: Mapping[DataColumn, str] = {}  # computed ones that only the user can leave out

    @classmethod
    def of(cls, table: Table, gold: DataColumn | None, options: AnnotationOptions) -> "Survey":
        item = table.item(options.item, [gold])
        filtered = (table.column(name, "--where") for name in options.where or ())
        constant = [column for column in filtered if len({*column.identities.values()}) == 1]
        taken = [item, gold, *constant, *table.keys, *table.headed(words.GOLD | words.COMMENT)]
        shown = table.grid.roles.get("shown", ())
        free = [column for column in table.free(taken) if column.number not in shown]
        return cls(table, options, gold, item, free)

    def naming(self, item: DataColumn | None, *aside: DataColumn) -> "Survey":
        """The same once the item is known, and without the columns `aside`."""
        left = self.table.free([item, *aside])
        return replace(self, item=item, free=[column for column in self.free if column in left])

    @cached_property
    def candidates(self) -> list[DataColumn]:
        """The columns that may be annotators, empty ones too."""
        return [c for c in may_label(self.free, self.known_labels) if c not in self.computed]

    @property
    def filled(self) -> list[DataColumn]:
        return [column for column in self.candidates if column.values]

    @property
    def own_golds(self) -> list[DataColumn]:
        """The gold, if it is a column of this table."""
        return [self.gold] if self.gold and self.gold in self.table.columns else []

    @property
    def known_labels(self) -> set[Label]:
        """Those that are known before any annotator is."""
        return identities_of(self.options.labels) or set(self.gold.values if self.gold else ())

    def can_compare(self, annotators: list[DataColumn]) -> bool:
        return len(annotators) + bool(self.gold) > 1

    def reading(self, columns: Collection[DataColumn]) -> Reading:
        """The reading that gives these columns to --annotators, but models to --judges."""
        models = self.models(columns)
        people = self.pooling([column for column in columns if column not in models])
        return both(people, self.pooling(models, "judges")) if models else people

    def models(self, columns: Collection[DataColumn]) -> list[DataColumn]:
        """Those headed like language models beside people, unless the user has said who judges."""
        found = words.models_among([column.header for column in columns])
        return [c for c in columns if c.header in found and self.options.judges is None]

    def pooling(self, columns: Iterable[DataColumn], option: str = "annotators") -> Reading:
        return self.table.offer_several(option, in_order(columns))


def may_label(columns: list[DataColumn], known: set[Label]) -> list[DataColumn]:
    """The columns that are not free text, identifiers, or headed as flags of agreement."""
    columns_with = Counter(value for column in columns for value in column.values)
    shared = known | {value for value, count in columns_with.items() if count > 1}
    alike, has_header = siblings(columns), any(column.written for column in columns)

    def is_identifier(column: DataColumn) -> bool:
        if has_header and not column.written:
            return column.is_numbering
        is_item_like = column.is_headed_as_item and column.is_unique
        return column.is_numeric and (column.is_headed_as_id or is_item_like)

    kept = [c for c in columns if not c.is_free_text(shared)]
    kept = [column for column in kept if column in alike or not is_identifier(column)]
    flags = [c for c in kept if " = " in c.header or c.has_word(words.FLAG)]
    if flags == kept:  # then the word names what is rated
        return kept
    return [c for c in kept if not (c in flags and c.values.keys() <= {0, 1})]
