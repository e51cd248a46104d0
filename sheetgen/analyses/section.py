"""A sheet with what it brings to the report, and the workbook that several of them make."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from sheetgen.live.formula.expression import Block, Expr, add
from sheetgen.live.formula.functions import ABS, IFERROR
from sheetgen.live.workbook.spec import Cell, Grid, Part, Published, Role, Row, Sheet
from sheetgen.live.workbook.tables import Column, count, listing, name, note
from sheetgen.locales import t
from sheetgen.statistics.undefined import Measure


class Check(Struct, frozen=True):
    key: str  # of the `checks` texts
    faults: Expr  # 0 when all is well
    unseen: Sequence[Block] = ()  # what it needs, and no reader does: the Watch sheet holds them


def faults_by_key(checks: Sequence[Check]) -> dict[str, Expr]:
    """Those of each kind of check, added up."""
    alike: dict[str, list[Expr]] = {}
    for check in checks:
        alike.setdefault(check.key, []).append(ABS(check.faults))
    # Deleting a row leaves error values in the formulas that pointed at it.
    return {key: IFERROR(add(faults), 1) for key, faults in alike.items()}


class Section(Struct, frozen=True):
    sheet: Sheet
    figures: Sequence[Published] = ()
    checks: Sequence[Check] = ()
    listed: bool = True  # in the Summary's list of sheets


def sheet(key: str, parts: Sequence[Part | None], role: Role = Role.RESULT) -> Sheet:
    """A sheet whose name, title, purpose and definition are the texts under `key`."""
    tab, title, purpose = (t(f"{key}.{text}") for text in ("name", "title", "purpose"))
    return Sheet(tab, title, purpose, [*filter(None, parts)], t(f"{key}.definition"), role)


def publish(*blocks: Block, why: Block | None = None, of: tuple[str, ...] = ()) -> list[Published]:
    """Report blocks as figures, under their own names. `why` stands in for a measure's own."""
    return [
        Published(block.name, block, why or (block.why if isinstance(block, Measure) else None), of)
        for block in blocks
    ]


def titled(key: str, /, **cells: Cell | None) -> list[Column]:
    """A column for each of the cells, under the text that its name has under `key`."""
    return [Column(t(f"{key}.{title}"), cell) for title, cell in cells.items() if cell]


def code_column(codes: Block | None) -> Column | None:
    return Column(t("labels.code"), count(codes)) if codes else None


def value_rows(cells: Mapping[str, Cell]) -> Grid:
    """A row for each of the cells, beside the text of its key."""
    return Grid([Row([name(t(key)), cell]) for key, cell in cells.items()])


def steps(key: str, values: Mapping[str, Cell], reading: Expr | None = None) -> Grid:
    """A calculation, a step a row. Each step's name and method are texts under `key`."""
    rows: list[list[Cell]] = [
        [name(t(f"{key}.{step}.name")), value, note(t(f"{key}.{step}.how"))]
        for step, value in values.items()
    ]
    if reading is not None:
        rows.append([name(t("terms.reading")), name(None), note(reading)])
    return listing([t("terms.step"), t("terms.value"), t("terms.how")], rows)
