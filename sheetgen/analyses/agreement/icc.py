"""The intraclass correlations, and the standard error of measurement."""

from sheetgen.analyses.agreement.pair_tables import item_terms
from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy, TableStudy
from sheetgen.analyses.section import Section, publish, sheet, steps
from sheetgen.analyses.study import Contribution, Headline, shared
from sheetgen.live.formula.evaluator import Evaluator
from sheetgen.live.formula.expression import Expr
from sheetgen.live.workbook.spec import Cell, Part, Published
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    listing,
    name,
    note,
    result,
    small_print,
    table,
    working,
)
from sheetgen.locales import t
from sheetgen.statistics.crosstab import TableAnova
from sheetgen.statistics.icc import Anova, ItemAnova, Model
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.undefined import explain


@shared
def correlations_of(study: AgreementStudy) -> tuple[Anova, list[Model]]:
    """Where no column is one annotator's, there is only the one-way model."""
    anova: Anova
    if isinstance(study, TableStudy):
        anova = TableAnova(study.pair.tables, study.categories.names)
    else:
        assert isinstance(study, ItemStudy) and study.ratings
        anova = ItemAnova(study.ratings, panel=bool(study.panel))
    numbers = (1, 2, 3) if study.facts & {"table", "panel"} else (1,)
    return anova, [Model(number, anova, study.confidence) for number in numbers]


def contribute(study: AgreementStudy) -> Contribution:
    anova, models = correlations_of(study)
    correlations = [*((m, m.single) for m in models), *((m, m.average) for m in models)]
    titles = [t(f"terms.{key}") for key in ("coefficient", "value", "low", "high", "remark")]
    results = [
        [name(t(f"icc.{c.value.name}")), *map(result, c), note(c.low.why)] for _, c in correlations
    ]
    if isinstance(anova, TableAnova):
        terms, tables = {"icc_mean": anova.means, "icc_gap": anova.gaps}, []
    else:
        assert isinstance(anova, ItemAnova) and isinstance(study, ItemStudy)
        terms, tables = (
            {"icc_mean": anova.means, "icc_squares": anova.squares},
            _tables(study, anova),
        )
    quantiles = [t(f"icc.{key}") for key in ("model", "freedom", "f_low", "f_high")]
    parts: list[Part | None] = [
        listing(titles, results),
        caption(t("icc.anova")),
        steps("icc", _squares(study, anova)),
        *tables,
        caption(t("confidence.caption")),
        listing(quantiles, [_quantiles(number, model) for number, model in enumerate(models, 1)]),
        small_print(t("icc.intervals")),
    ]
    figures = []
    for model, c in correlations:
        sizes = {"n": model.n, "total": anova.total}
        figures += publish(*c, why=c.low.why)
        figures += [Published(f"{c.value.name}_{end}", cell) for end, cell in sizes.items()]
    error = explain(*anova.sem.guards, otherwise=sentence("icc.sem.reading"))
    return item_terms(study, terms) + Contribution(
        sections=[
            Section(
                sheet("icc", parts), [*figures, *publish(anova.sem, why=models[0].single.low.why)]
            )
        ],
        headlines=[*_headlines(anova, models), Headline("sem", anova.n.ref, anova.sem, error)],
    )


def _headlines(anova: Anova, models: list[Model]) -> list[Headline]:
    """The one-way model too, if the items have annotators of their own."""
    shown = {"icc.two_way": models[1]} if models[1:] else {}
    if Evaluator().values(anova.complete) < 2:
        shown = {"icc.one_way": models[0], **shown}

    def words(key: str, model: Model) -> Expr:
        items = sentence(key, n=model.n, total=anova.total, k=anova.k)
        return explain(*model.single.value.guards, otherwise=items)

    return [
        Headline((icc := m.single.value).name, m.n.ref, icc, words(key, m), t(f"icc.{icc.name}"))
        for key, m in shown.items()
    ]


def _squares(study: AgreementStudy, anova: Anova) -> dict[str, Cell]:
    cells = {}
    if isinstance(anova, ItemAnova):
        cells["total"] = count(anova.total)
        if "panel" in study.facts:
            cells |= {"active": count(anova.active), "complete": count(anova.complete)}
    cells |= {"k": count(anova.k), "n": count(anova.n)}
    cells |= {"items": working(anova.items), "within": working(anova.within)}
    if study.facts & {"table", "panel"}:
        cells |= {"annotators": working(anova.annotators), "residual": working(anova.residual)}
    if isinstance(anova, TableAnova):
        cells["overall"] = working(anova.mean)
    return cells | {"noise": working(anova.noise), "sem": result(anova.sem)}


def _tables(study: ItemStudy, anova: ItemAnova) -> list[Part]:
    sizes = [
        Column(t("icc.size"), count(anova.sizes)),
        Column(t("terms.items"), count(anova.times)),
    ]
    tables: list[Part] = [table(anova.sizes.axes[0], sizes)]
    if study.panel and study.votes:
        annotators = [
            Column(t("terms.annotator"), name(study.votes.header.ref)),
            Column(t("icc.rated"), count(anova.rated)),
            Column(t("icc.mean"), working(anova.annotator_means)),
        ]
        tables.insert(0, table(study.annotator, annotators))
    return tables


def _quantiles(number: int, model: Model) -> list[Cell]:
    return [name(f"ICC({number})"), *map(working, (model.freedom, model.f_low, model.f_high))]
