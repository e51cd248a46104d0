"""Kendall's W: whether the annotators put the items in the same order."""

from sheetgen.analyses import size
from sheetgen.analyses.agreement.estimates import shares_of
from sheetgen.analyses.agreement.icc import correlations_of
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.section import Section, code_column, publish, sheet, steps
from sheetgen.analyses.study import Contribution, Headline, shared
from sheetgen.live.formula.expression import Block, let, numbered
from sheetgen.live.formula.functions import IF, ISNUMBER
from sheetgen.live.workbook.spec import Grid, Number, Part, Role
from sheetgen.live.workbook.tables import Column, caption, count, line, name, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.icc import ItemAnova
from sheetgen.statistics.kendall import LabelConcordance, NumberConcordance
from sheetgen.statistics.readings import decimal, sentence
from sheetgen.statistics.undefined import explain


@shared
def _order(study: ItemStudy) -> Block:
    if study.scale == "ordinal":
        return numbered("order", study.label)
    return let("order", study.categories.names)


@shared
def _concordance(study: ItemStudy) -> LabelConcordance | NumberConcordance | None:
    if (shares := shares_of(study)) and study.votes:
        if not study.affords(study.annotator.size):
            return None
        n_i = study.fleiss.n_i
        return LabelConcordance(study.votes, n_i, shares.compared, study.categories, _order(study))
    anova = correlations_of(study)[0]
    assert study.ratings and isinstance(anova, ItemAnova)
    is_quick = size.ranks_measurements(study.item.size)
    return NumberConcordance(study.ratings, anova.rated) if is_quick else None


def contribute(study: ItemStudy) -> Contribution:
    if not ((kendall := _concordance(study)) and study.votes):
        return Contribution(notes=study.notes(no_kendall=True))
    cells = {
        "total": count(kendall.total),
        "k": count(kendall.k),
        "n": count(kendall.n),
        "between": working(kendall.between),
        "spread": working(kendall.spread),
        "w": result(kendall.w),
    }
    items = sentence("kendall.reading", n=kendall.n, total=kendall.total)
    reading = let("reading", explain(*kendall.w.guards, otherwise=items))
    parts: list[Part] = [steps("kendall", cells, reading)]
    terms = [Column(t("kendall.sum"), working(kendall.sums, Number.GENERAL))]
    if isinstance(kendall, LabelConcordance):
        parts += _label_ranks(study, kendall)
    else:
        title = sentence("kendall.rank") & study.votes.header
        terms.insert(0, Column(title, working(kendall.ranks, Number.GENERAL), study.annotator))
    figures = [*publish(kendall.w, why=reading), *publish(kendall.n, kendall.total)]
    return Contribution(
        sections=[Section(sheet("kendall", parts), figures)],
        headlines=[Headline(kendall.w.name, kendall.n.ref, kendall.w, reading.ref)],
        terms=terms,
    )


def _label_ranks(study: ItemStudy, kendall: LabelConcordance) -> list[Part]:
    assert study.votes
    names, codes, header = kendall.heading.names, kendall.heading.codes, study.votes.header.ref
    counts = [
        Column(t("labels.label"), name(names)),
        code_column(codes),
        Column(t("kendall.order"), working(_order(study), Number.GENERAL)),
        Column(header, count(kendall.counts), study.annotator),
    ]
    ranks = [
        Column(t("labels.label"), name(names.ref)),
        Column(header, working(kendall.ranks, Number.GENERAL), study.annotator),
    ]
    return [
        caption(t("kendall.counts")),
        table(study.label, counts),
        caption(t("kendall.ranks")),
        table(study.label, ranks),
    ]


def paragraphs(study: ItemStudy) -> list[Grid]:
    if not (kendall := _concordance(study)):
        return []
    w = IF(ISNUMBER(kendall.w), decimal(kendall.w), kendall.w)
    return [line(sentence("kendall.methods", n=kendall.n, total=kendall.total, w=w), Role.NAME)]
