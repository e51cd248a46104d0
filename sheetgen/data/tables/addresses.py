"""Tables without their e-mail and network addresses."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from sheetgen.data.formats.exports import CROWDS
from sheetgen.data.formats.exports.addresses import aliases, blotted, has_address
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.table import Table
from sheetgen.locales import t


def without_addresses(tables: Sequence[Table]) -> list[Table]:
    """An address is hidden alike in all of them, since they may be joined on it."""
    columns = [column for table in tables for column in table.all_columns]
    texts = {text for c in columns for text in (c.header, c.written, *c.spellings)}
    if not any(table.grid.tool in CROWDS for table in tables):  # a label such as 1.1.1.1 is a code
        texts = {text for text in texts if text.strip("0123456789.")}
    hidden = _disguises(filter(has_address, {*texts, *(table.title for table in tables)}))

    def hide(text: str) -> str:
        return hidden.get(text, text)

    def column(own: DataColumn) -> DataColumn:
        cells, grid = [*map(hide, own.cells)], replace(own.grid, name=blotted(own.file))
        return replace(
            own, header=hide(own.header), written=hide(own.written), cells=cells, grid=grid
        )

    notes = [t("exports.hidden")] if hidden else []
    return [
        replace(
            table,
            name=blotted(table.name),
            title=hide(table.title),
            columns=(*map(column, table.columns),),
            hidden=(*map(column, table.hidden),),
            notes=(*map(blotted, table.notes), *notes * (table is tables[0])),
        )
        for table in tables
    ]


def _disguises(texts: Iterable[str]) -> dict[str, str]:
    """Texts that differ still do, as they may name items, annotators or labels."""
    dotted = {text: blotted(text) for text in texts}
    uses = Counter(dotted.values())
    bare = {text for text, shown in dotted.items() if not shown.strip("• ")}
    people = {text: text.strip().lower() for text in bare if "@" in text}
    numbered = aliases(people.values(), "annotator")
    others = (x for x in dotted if x not in people and (x in bare or uses[dotted[x]] > 1))
    return dotted | aliases(others, "value") | {text: numbered[x] for text, x in people.items()}
