"""The sheets before any training: the data, the lists of classes and folds, the preparation."""

from collections.abc import Sequence

from msgspec.structs import replace

from sheetgen.analyses.inputs import label_cell
from sheetgen.analyses.resample.sample import LEFT_OUT, Numbered, Sample
from sheetgen.analyses.section import Check, Section, sheet, value_rows
from sheetgen.data.datasets.features import LARGEST_FEATURE
from sheetgen.live.formula.expression import Block, Expr, given, let
from sheetgen.live.formula.functions import COUNTIF, COUNTIFS, IF, ISTEXT, OR
from sheetgen.live.workbook.spec import Beside, Cell, Grid, Highlight, Look, Number, Part, Role, Row
from sheetgen.live.workbook.tables import (
    Column,
    caption,
    count,
    label,
    name,
    small_print,
    table,
    total,
    working,
)
from sheetgen.locales import t

_MOST_TIMES = 1_000_000


def data_section(sample: Sample) -> Section:
    def numbers(cells: Block, fault: Expr, low: float, high: float) -> Cell:
        highlights = [Highlight(Look.FAULT, fault)]
        return Cell(cells, Role.INPUT, Number.GENERAL, "center", highlights, between=(low, high))

    features, draws = sample.features, sample.draws
    feature_cells = numbers(features, ISTEXT(features), -LARGEST_FEATURE, LARGEST_FEATURE)
    draw_cells = numbers(draws, OR(ISTEXT(draws), draws < 0), 0, _MOST_TIMES)
    titles = [t("resample.data.draw", number=k + 1) for k in range(sample.draw.size)]
    samples = given("samples", titles, sample.draw)
    grid, below = sample.items.table(
        [
            Column(sample.headers, feature_cells, sample.feature),
            *(
                Column(own.column.header, label_cell(own.column.cells, own.categories))
                for own in (sample.gold, sample.group, sample.fold)
                if own
            ),
            Column(t("resample.holdout.name"), label_cell(sample.sets, sample.set_names)),
            Column(samples, draw_cells, sample.draw),
        ]
    )
    page, data = sheet("resample.data", [grid], Role.INPUT), sample.data
    origin = t(f"resample.data.{'stratified' if data.stratified else 'plain'}", seed=data.seed)
    given_folds = [t("resample.data.given")] if data.fold_header else []
    grouped = [data.groups.note] if data.groups else []
    definition = " ".join([page.definition, origin, *given_folds, *grouped])
    return Section(replace(page, definition=definition), (), [below])


def settings_section(sample: Sample) -> Section:
    def listed(own: Numbered, title: str, defined_name: str) -> Grid:
        cells = label_cell(own.categories.names, own.categories)
        names = replace(cells, align="left", highlights=(), choices=None, defined_name=defined_name)
        columns = [Column(t(title), names), Column(t("resample.number"), count(own.numbers))]
        return table(own.categories.axis, columns)

    sets = Cell(sample.set_names.names, Role.WORKING, defined_name="sets")
    parts: list[Part] = [
        caption(t("resample.settings.classes")),
        listed(sample.gold, "resample.class", "labels"),
        small_print(t("resample.settings.classes_help")),
        caption(t("resample.settings.folds")),
        listed(sample.fold, "resample.fold", "folds"),
        caption(t("resample.holdout.name")),
        Grid([Row([sets], sample.set_names.axis)]),  # a heading would be sorted in with them
    ]
    if sample.group:
        groups = listed(sample.group, "resample.group", "groups")
        parts += [caption(t("resample.groups.name")), groups]
    return Section(sheet("resample.settings", parts, Role.INPUT))


def preparation_section(sample: Sample) -> Section:
    """What all methods need to know of each item, and how many inputs are at fault."""
    ties, classes = sample.ties, sample.classes
    left_out = Highlight(Look.DIFFERS, sample.truth.eq(LEFT_OUT))
    codes = [
        Column(t(f"resample.preparation.{key}_code"), count(own.column.keys))
        for key, own in (("class", sample.gold), ("fold", sample.fold), ("group", sample.group))
        if own and own.categories.coded
    ]
    steps, strays = _group_steps(sample)
    columns = [
        sample.items.copy(),
        *codes,
        Column(t("resample.preparation.class_number"), count(sample.gold.positions)),
        Column(t("resample.preparation.used"), label(sample.truth, left_out)),
        Column(t("resample.preparation.fold_number"), count(sample.fold.positions)),
        *(Column(t(f"resample.groups.{key}"), count(cells)) for key, cells in steps.items()),
        Column(t("resample.preparation.size"), working(ties.sizes)),
        Column(t("resample.preparation.margin"), working(ties.margins, Number.PROBABILITY)),
    ]
    faults = {
        "rows": sample.shift,
        "features": sample.not_numbers,
        "classes": sample.gold.unknown,
        "folds": sample.fold.unknown,
        "sets": sample.unknown_sets,
        "draws": sample.bad_draws,
        **strays,
    }
    sizes = [
        Column(t("resample.class"), name(classes.names.ref), below=[name(t("terms.total"))]),
        Column(t("terms.items"), count(sample.sizes), below=[total(sample.complete)]),
    ]
    tallies = {
        "resample.preparation.present": count(sample.present),
        "resample.preparation.usual": working(ties.usual),
    }
    for key, n in faults.items():
        tallies[f"checks.resample_{key}.count"] = count(n, Highlight(Look.FAULT, n > 0))
    panel = (
        caption(t("resample.preparation.complete")),
        table(sample.label, sizes),
        value_rows(tallies),
    )
    page = sheet("resample.preparation", [beside(table(sample.item, columns, long=True), panel)])
    checks = [Check(f"resample_{key}", n) for key, n in faults.items()]
    return Section(replace(page, role=Role.WORKING), (), checks)


def _group_steps(sample: Sample) -> tuple[dict[str, Block], dict[str, Block]]:
    """The columns, and the counts of faults, that tell when an edit has parted a group."""
    if not (group := sample.group):
        return {}, {}
    number, folds, sets = group.positions, sample.fold.positions, sample.sets
    same = (number.whole(), number)
    elsewhere = COUNTIFS(*same, folds.whole(), ">0") - COUNTIFS(*same, folds.whole(), folds)
    trained = COUNTIFS(*same, sets.whole(), sample.train)
    others = IF(folds > 0, elsewhere, 0) + IF(sets.eq(sample.test), trained, 0)
    parted = let("parted", IF(number > 0, others, 0))
    faults = {"groups": group.unknown, "parted": let("parted items", COUNTIF(parted.whole(), ">0"))}
    return {"number": number, "parted": parted}, faults


def beside(items: Grid, panel: Sequence[Part]) -> Beside:
    """Small tables right of a long one. They start below its headings, which stay in view."""
    headings = next(number for number, row in enumerate(items.rows) if row.along)
    # A grid is followed by an empty row, so two or more headings need one row less.
    return Beside([items], [Grid([Row([None])] * max(headings - 1, 1)), *panel])
