"""Where the disagreement lies: by label and by annotator."""

import numpy as np

from sheetgen.analyses import size
from sheetgen.analyses.agreement.estimates import coincidences_of, conger_of, shares_of, terms_of
from sheetgen.analyses.agreement.pair_tables import item_terms
from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy
from sheetgen.analyses.inputs import across_labels, label_columns
from sheetgen.analyses.section import Section, publish, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import Source, Words, index, let
from sheetgen.live.formula.functions import EXACT, IF
from sheetgen.live.workbook.spec import Highlight, Look, Number, Part
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    name,
    note,
    result,
    small_print,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.coefficients import ItemTerms
from sheetgen.statistics.crosstab import TableTerms
from sheetgen.statistics.diagnosis import Confusions, WithoutEach, label_kappas

_SHADED = Highlight(Look.SCALE)


def contribute(study: AgreementStudy) -> Contribution:
    if isinstance(terms := terms_of(study), TableTerms):
        kappas = terms.label_kappas(study.kappa_bands)
    else:
        assert isinstance(terms, ItemTerms)
        kappas = label_kappas(terms, study.kappa_bands)
    by_label = [
        Column(t("labels.label"), name(study.categories.names.ref)),
        Column(t("fleiss.share"), working(kappas.share)),
        Column(t("terms.observed"), working(kappas.observed)),
        Column(t("terms.chance"), working(kappas.chance)),
        Column(t("terms.fleiss_kappa"), result(kappas.kappa)),
        Column(t("terms.reading"), note(kappas.reading)),
    ]
    parts: list[Part] = [caption(t("diagnosis.labels")), table(study.label, by_label)]
    figures = publish(kappas.kappa, why=kappas.reading)
    workings: list[Part] = []
    confusions, weights = None, {}
    if (matrix := coincidences_of(study)) and study.label.size > 2:
        confusions = Confusions(matrix, study.categories, size.listed_confusions(study.label.size))
        parts += _confusions(confusions)
    if isinstance(study, ItemStudy) and study.votes:
        names = study.votes.header
        parts += _annotator_matrix(study)
        if isinstance(terms, ItemTerms) and conger_of(study) and study.annotator.size > 2:
            without = WithoutEach(terms, study.votes, study.categories)
            parts += _without_each(study, names, without)
            workings += _without_each_workings(study, names, without)
            figures += publish(without.kappa)
            weights = {"pair_weight": without.pair_weight, "gain": without.gain}
        parts += _shares(study, names)
    if confusions:
        workings += _confusion_workings(confusions)
    return item_terms(study, weights) + Contribution(
        sections=[Section(sheet("diagnosis", parts), figures)], workings=workings
    )


def _shares(study: ItemStudy, names: Source) -> list[Part]:
    if not (shares := shares_of(study)):
        return []
    columns = [
        Column(t("terms.annotator"), name(names.ref)),
        label_columns(shares.heading, working(shares.shares, Number.PERCENT, _SHADED), study.label),
        Column(t("diagnosis.compared"), count(shares.compared)),
        Column(t("diagnosis.given"), count(shares.given)),
    ]
    return [caption(t("diagnosis.shares")), table(study.annotator, columns)]


def _confusions(confusions: Confusions) -> list[Part]:
    columns = [
        Column(t("labels.label"), name(confusions.top_first)),
        Column(t("diagnosis.confused_with"), working(confusions.top_second, Number.GENERAL)),
        Column(t("diagnosis.confusion_share"), result(confusions.top_share, Number.PERCENT)),
        Column(t("alpha.rank"), count(confusions.ranks)),
    ]
    return [caption(t("diagnosis.confusions")), table(confusions.top, columns)]


def _confusion_workings(confusions: Confusions) -> list[Part]:
    columns = [
        Column(t("labels.label"), name(confusions.first)),
        Column(t("diagnosis.confused_with"), working(confusions.second, Number.GENERAL)),
        Column(t("alpha.coincidences"), working(confusions.times)),
        Column(t("item_terms.number"), count(confusions.numbers)),
        Column(t("workings.order"), count(confusions.order)),
    ]
    return [caption(t("diagnosis.confusions")), table(confusions.pair, columns)]


def _annotator_matrix(study: ItemStudy) -> list[Part]:
    pairs, votes, down = study.pairs, study.votes, study.annotator
    if not (pairs and votes and down.size > 2):
        return []
    across = down.twin("other annotator")
    pair_of = np.zeros((down.size, down.size), dtype=int)
    pair_of[np.triu_indices(down.size, 1)] = range(pairs.axis.size)
    kappa = pairs.cohen.kappa.at(pairs.axis, index(pair_of + pair_of.T, down, across))
    rows, heads = let("names", votes.header), let("names", votes.header.at(down, across))
    cells = working(IF(EXACT(rows, heads), Words("–"), kappa), Number.DECIMAL, _SHADED)
    columns = [Column(t("terms.annotator"), name(rows)), Column(heads, cells, across)]
    return [caption(t("diagnosis.matrix")), table(down, columns)]


def _without_each(study: ItemStudy, names: Source, without: WithoutEach) -> list[Part]:
    columns = [
        Column(t("diagnosis.left_out"), name(names.ref)),
        Column(t("terms.items"), count(without.compared)),
        Column(t("terms.observed"), working(without.observed)),
        Column(t("terms.chance"), working(without.chance)),
        Column(t("terms.fleiss_kappa"), result(without.kappa)),
        Column(t("diagnosis.change"), result(without.change)),
        Column(t("terms.remark"), note(without.kappa.why)),
    ]
    grid = table(study.annotator, columns)
    return [caption(t("diagnosis.without")), grid, small_print(t("diagnosis.without_how"))]


def _without_each_workings(study: ItemStudy, header: Source, without: WithoutEach) -> list[Part]:
    names = name(header.ref)
    lost = label_columns(without.heading, working(without.lost), study.label)
    shares = Column(t("fleiss.share"), names)
    return [
        caption(t("diagnosis.without")),
        table(study.annotator, [Column(t("workings.lost"), names), lost]),
        across_labels(study.categories, study.annotator, shares, working(without.p_j)),
        small_print(t("workings.without_how")),
    ]
