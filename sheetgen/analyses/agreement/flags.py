"""An agreement flag beside each label of the Data sheet, and the means of the flags."""

from msgspec import Struct

from sheetgen.analyses import size
from sheetgen.analyses.agreement.study import ItemStudy, Pairing
from sheetgen.analyses.section import publish
from sheetgen.analyses.study import Contribution, shared
from sheetgen.live.formula.expression import Axis, Expr, Source, Words
from sheetgen.live.workbook.spec import Highlight, Look, Number
from sheetgen.live.workbook.tables import Column, centred, working
from sheetgen.locales import t
from sheetgen.statistics.flags import Flags, agrees, agrees_with_others
from sheetgen.statistics.readings import sentence


class FlagColumns(Struct, frozen=True):
    flags: Flags
    first: Source  # the headers of what they compare
    second: Expr
    across: Axis
    pairing: Pairing | None  # whose tables count the same agreements


@shared
def flag_columns(study: ItemStudy) -> FlagColumns | None:
    votes, gold, pairs = study.votes, study.gold, study.pairs
    if not (votes and study.has("flags")):
        return None
    if gold:
        flags = Flags("accuracy", agrees(votes.cells, gold.cells, study.categories), study.item)
        return FlagColumns(flags, votes.header, gold.header, study.annotator, study.with_gold)
    if pairs and size.flags_pairs(pairs.axis.size):
        flag = agrees(pairs.first.cells, pairs.second.cells, study.categories)
        flags = Flags("mean_agreement", flag, study.item)
        return FlagColumns(flags, pairs.first.header, pairs.second.header, pairs.axis, pairs)
    if not study.panel:
        return None
    flags = Flags(
        "mean_agreement", agrees_with_others(votes, study.annotator, study.categories), study.item
    )
    return FlagColumns(flags, votes.header, sentence("data.others"), study.annotator, None)


def contribute(study: ItemStudy) -> Contribution:
    if not (shown := flag_columns(study)):
        return Contribution()
    flags, are_shares = shown.flags, isinstance(shown.second, Words)
    means, figures = [flags.pooled], publish(flags.pooled)
    if study.panel:
        tabled = shown.pairing if study.has("contingency") else None
        means.append(flags.mean)
        figures += publish(flags.mean, why=tabled.tables.accuracy.why if tabled else None)
    differs = Highlight(Look.DIFFERS, flags.flags.eq(0))
    column = Column(
        shown.first & " = " & shown.second,
        centred(working(flags.flags, Number.PERCENT if are_shares else Number.COUNT, differs)),
        shown.across,
        above=[centred(study.cell(mean.name, mean)) for mean in means],
    )
    words = t("data.definition_others" if are_shares else "data.definition")
    return Contribution(data=[column], data_help=[words], data_figures=figures)
