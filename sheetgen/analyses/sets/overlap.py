"""The workings of alpha with the distances of Jaccard and of MASI."""

from sheetgen.analyses.inputs import label_columns
from sheetgen.analyses.section import Check, Section, sheet, value_rows
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.study import Contribution, shared
from sheetgen.live.formula.expression import Words
from sheetgen.live.formula.functions import MAX
from sheetgen.live.workbook.spec import Highlight, Look, Part, Role
from sheetgen.live.workbook.tables import Column, caption, count, listing, name, table, working
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.sets import DistinctSets, SetAlpha, jaccard, masi


@shared
def _distinct(study: SetStudy) -> DistinctSets:
    return DistinctSets(study.split, study.whole, study.answers, study.categories, study.room)


@shared
def alphas_of(study: SetStudy) -> dict[str, SetAlpha]:
    if not study.has("overlap"):
        return {}
    bands = study.standards.alpha_bands
    return {f"alpha_{f.__name__}": SetAlpha(_distinct(study), f, bands) for f in (jaccard, masi)}


def contribute(study: SetStudy) -> Contribution:
    sets, across = _distinct(study), study.annotator
    alphas = {t(f"sets.distance.{key}"): one for key, one in alphas_of(study).items()}
    data = [
        Column(t("item_terms.number"), count(sets.numbers)),
        Column(t("sets.first"), count(sets.first)),
        Column(t("sets.new"), count(sets.new)),
        Column(t("sets.paired"), count(sets.paired)),
        Column(sentence("sets.shared_with") & study.header, count(sets.shared_in_item), across),
    ]
    terms = []
    for title, one in alphas.items():
        data += [
            Column(Words(f"{title} – ") & study.header, working(one.distances), across),
            Column(t("sets.within", name=title), working(one.to_item)),
            Column(t("sets.between", name=title), working(one.to_all)),
        ]
        terms += [
            Column(t("sets.within", name=title), working(one.alpha.parts.within)),
            Column(t("sets.between", name=title), working(one.alpha.parts.between)),
        ]
    has, both = (count(x, Highlight(Look.MUTED, x.eq(0))) for x in (sets.has, sets.shared))
    columns = [
        Column(t("sets.set"), name(sets.text)),
        Column(t("item_terms.number"), count(sets.ranks)),
        Column(t("sets.first"), count(sets.row)),
        Column(t("labels.uses"), count(sets.uses)),
        Column(t("sets.size"), count(sets.size)),
        *(
            Column(t("sets.between", name=title), working(one.mean_distance))
            for title, one in alphas.items()
        ),
        Column(
            Words(f"{t('labels.code')} ") & study.split.places, count(sets.codes), study.split.place
        ),
        label_columns(sets.heading, has, study.label),
        Column(sentence("sets.shared_with") & sets.ranks.at(sets.axis, sets.twin), both, sets.twin),
    ]
    titles = [t(f"alpha.{key}.name") for key in ("items", "observed", "expected", "alpha")]
    rows = [
        [name(title), count(a.items), *map(working, (a.observed, a.expected, a.alpha))]
        for title, a in ((title, one.alpha) for title, one in alphas.items())
    ]
    parts: list[Part] = [
        listing([t("sets.distance.title"), *titles], rows),
        value_rows({"sets.distinct": count(sets.found), "sets.pairable": count(sets.pairable)}),
        caption(t("sets.distinct")),
        table(sets.axis, columns),
    ]
    check = Check("distinct_sets", MAX(sets.found - MAX(sets.ranks.whole()), 0))
    section = Section(sheet("sets.overlap", parts, Role.WORKING), (), [check])
    return Contribution(sections=[section], data=data, terms=terms)
