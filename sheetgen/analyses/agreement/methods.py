"""A paragraph for the methods section of a paper, which follows the data."""

from importlib import import_module

from sheetgen.analyses.agreement.estimates import alpha_of, coefficients_of, shares_of, terms_of
from sheetgen.analyses.agreement.icc import correlations_of
from sheetgen.analyses.agreement.study import AgreementStudy
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Expr, Source
from sheetgen.live.formula.functions import COUNTA, COUNTIF, IF, ISNUMBER, SUM
from sheetgen.live.workbook.spec import Role
from sheetgen.live.workbook.tables import line
from sheetgen.statistics.alpha import Alpha
from sheetgen.statistics.icc import ItemAnova
from sheetgen.statistics.readings import decimal, sentence

_MODELS = ("methods.one_way", "methods.icc")
_WITH_PARAGRAPHS = ("kendall", "limits", "judges")


def contribute(study: AgreementStudy) -> Contribution:
    rows, alpha = coefficients_of(study), alpha_of(study)
    if not (rows and alpha):
        return Contribution()

    def reported(value: Source, low: Source, high: Source) -> Expr:
        bounds = study.confidence.in_words(low, high)
        return IF(ISNUMBER(value), decimal(value) & IF(ISNUMBER(low), bounds, ""), value)

    found = {
        row.name: reported(*(block.at(rows.axis, k) for block in (rows.value, *rows.interval)))
        for k, row in enumerate(rows.rows)
    }
    text = _data(study, alpha)
    if terms_of(study):
        text &= sentence(
            "methods.kappa", categories=COUNTA(study.categories.names.whole()), **found
        )
    text &= sentence("methods.alpha", scale=sentence(f"scales.{study.scale}"), **found)
    if study.has("icc"):
        anova, models = correlations_of(study)
        sizes = {"n": anova.n, "total": anova.total, "k": anova.k}
        one_way, *two_way = (
            sentence(key, icc=reported(*icc), **sizes)
            for key, icc in zip(_MODELS, (model.single for model in models), strict=False)
        )
        text &= IF(anova.uncrossed.when, one_way, *two_way) if two_way else one_way
        sem = study.amount(anova.sem)
        text &= IF(ISNUMBER(anova.sem), sentence("methods.sem", sem=sem), "")
    parts = [line(text, Role.NAME)]
    for key in filter(study.has, _WITH_PARAGRAPHS):
        parts += import_module(f"{__package__}.{key}").paragraphs(study)
    return Contribution(sections=[Section(sheet("methods", parts))])


def _data(study: AgreementStudy, alpha: Alpha) -> Expr:
    if "table" in study.facts:
        return sentence("crosstab.methods", items=alpha.items)
    n_i = alpha.parts.n_i
    sizes = {"items": COUNTIF(n_i, ">0"), "labels": SUM(n_i), "compared": alpha.items}
    if shares := shares_of(study):
        by_annotator = shares.given
    elif (
        "panel" in study.facts
        and study.has("icc")
        and isinstance(anova := correlations_of(study)[0], ItemAnova)
    ):
        by_annotator = anova.rated
    else:
        return sentence("methods.data", **sizes)
    return sentence("methods.panel", annotators=COUNTIF(by_annotator.whole(), ">0"), **sizes)
