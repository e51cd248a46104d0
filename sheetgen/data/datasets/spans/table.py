"""A plain table with a row for each span. A row with no bounds says that a document was read."""

from sheetgen.data.cells import listed, quoted, tidy
from sheetgen.data.datasets.spans.model import SpanOptions
from sheetgen.data.formats.exports.model import Export, Judgement, MalformedError, SpanMark, trimmed
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.read import read_table
from sheetgen.data.tables.selection import selected
from sheetgen.errors import InputError
from sheetgen.locales import t

_DOCUMENT = (
    "document doc docid documentid item itemid file filename fichier extrait textid sentence id"
)
_START = "start begin debut startoffset startchar charstart from"
_END = "end fin endoffset endchar charend stop to"
_TYPE = "type label tag entity entitytype etiquette category categorie class classe"
_PASSAGE = "passage span mention quote text texte"


def read_span_table(source: OpenSource, options: SpanOptions) -> Export:
    table = selected(read_table(source, options, options.named_columns()), options)
    bounds = options.bounds or (None, None)
    item = table.item(options.item) if options.item else table.first_headed(_DOCUMENT.split())
    start = end = None
    if len(bounds) == 2:
        start = table.given(bounds[0], "--bounds") or table.first_headed(_START.split())
        end = table.given(bounds[1], "--bounds") or table.first_headed(_END.split())
    type_ = table.given(options.label_column, "--label-column") or table.first_headed(_TYPE.split())
    if not (item and start and end and type_):
        raise table.refusal("spans.input.columns", headers=listed(table.headers))
    who = next((c for c in table.columns if c.names_annotators), None)
    if options.annotator_column is not None and table.matches(options.annotator_column):
        who = table.column(options.annotator_column, "--annotator-column")
    table.check_distinct([item, start, end, type_, who])
    passages = table.without(item).first_headed(_PASSAGE.split())
    has_texts = bool(passages) and _holds_texts(passages or item, item, end)
    found: dict[tuple[str, str], Judgement] = {}
    for row, number in enumerate(table.rows):
        for column in filter(None, (item, who)):
            if not column.cells[row].strip():
                raise InputError(t("input.join.unnamed", place=column.place(row)))
        key = tidy(item.cells[row]), tidy(who.cells[row]) if who else ""
        judgement = found.setdefault(key, Judgement(number, *key))
        if any(column.cells[row].strip() for column in (start, end, type_)):
            first, last = _offset(start, row), _offset(end, row)
            shown = passages.cells[row] if passages else ""
            text = shown if has_texts else None
            judgement.texts |= {"": text} if text else {}
            try:
                judgement.marks += trimmed(
                    SpanMark(first, last, type_.cells[row], passage=shown), text
                )
            except MalformedError as fault:
                raise InputError(
                    t("spans.input.row", place=start.place(row), fault=fault)
                ) from None
    return Export("table", table.name, table.title, [*found.values()], notes=[*table.notes])


def _holds_texts(column: DataColumn, item: DataColumn, end: DataColumn) -> bool:
    """Each document's whole text, rather than each span's passage."""
    rows = [row for row, cell in enumerate(end.cells) if cell.strip()]
    texts = {(item.cells[row], column.cells[row]) for row in rows}
    is_long = all(len(column.cells[row]) >= _offset(end, row) for row in rows)
    return is_long and len(texts) == len(dict(texts))


def _offset(column: DataColumn, row: int) -> int:
    cell = column.cells[row]
    if not isinstance(number := column.identities[cell], int):
        raise InputError(t("spans.input.offset", place=column.place(row), value=quoted(cell)))
    return number
