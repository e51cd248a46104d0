"""The columns that take a set apart."""

from sheetgen.analyses.section import Check
from sheetgen.live.formula.expression import Expr, Words
from sheetgen.live.formula.functions import SUM
from sheetgen.live.workbook.spec import Highlight, Look
from sheetgen.live.workbook.tables import Column, centred, count, name
from sheetgen.locales import t
from sheetgen.statistics.sets import SplitSets


def split_columns(split: SplitSets, title: Expr | str) -> tuple[list[Column], Check]:
    codes = count(split.codes, Highlight(Look.FAULT, split.codes.eq(0)))
    faults = count(split.faults, Highlight(Look.FAULT, split.faults > 0))
    columns = [
        Column(title, centred(name(split.text))),
        Column(t("sets.size"), count(split.size)),
        Column(
            Words(f"{t('labels.code')} ") & split.places, codes, split.place, [count(split.places)]
        ),
        Column(t("checks.faults"), faults),
    ]
    return columns, Check("sets", SUM(split.faults.whole()))
