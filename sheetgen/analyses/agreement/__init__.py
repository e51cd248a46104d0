"""The agreement workbook: the summary first, the workings last."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy, TableStudy
from sheetgen.analyses.agreement.summary_sheet import summary_parts
from sheetgen.analyses.catalogue import PARTS
from sheetgen.analyses.codes import codes_section
from sheetgen.analyses.common import Common
from sheetgen.analyses.inputs import (
    bands_parts,
    by_header,
    label_cell,
    number_cell,
    order_check,
    settings_section,
    uncompleted,
)
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.analyses.summary import assemble
from sheetgen.analyses.typed import Typed, data_sheet
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.data.model import Annotations, Scale
from sheetgen.errors import InputError
from sheetgen.live.formula.expression import Block, Source
from sheetgen.live.formula.trees import blocks_read
from sheetgen.live.workbook.spec import Book, Cell, Number, Part, Role
from sheetgen.live.workbook.tables import Column, count, small_print, table, working
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence


def agreement_book(
    data: Annotations,
    parts: Collection[str] = PARTS,
    spare_rows: int = 0,
    reading: Sequence[str] = (),
) -> Book:
    study = ItemStudy(data, parts, Common.of(data, spare_rows))
    if not (data.categorical or data.judges or any(analysis.part for analysis in study.chosen)):
        raise InputError(t("options.continuous"))
    found = study.gathered()
    typed = typed_columns(study, to_settle=study.has("disagreements"))
    categories = study.categories if data.categorical else None
    sections = found.in_order(
        _data_section(study, typed, found),
        settings_section(categories, study.label_columns, _settings(study, found)),
        *workings(study, found),
    )
    notes = study.notes(
        coded=study.categories.coded,
        continuous=not data.categorical,
        no_columns=not study.panel and (study.has("cohen") or study.has("coefficients")),
    )
    notes += found.notes
    summary = [*summary_parts(study, found), *map(small_print, notes)]
    inputs, notes = inputs_of(study), [*data.notes, *notes]
    return assemble(
        "summary", summary, sections, inputs, notes, reading, study.evaluator, typed.roles
    )


def matrix_book(
    matrix: Matrix, scale: Scale, parts: Collection[str] = PARTS, reading: Sequence[str] = ()
) -> Book:
    """From one rater's labels, in rows, against another's."""
    study = TableStudy(matrix, scale, parts)
    found = study.gathered()
    settings = settings_section(study.categories, (), _settings(study, found))
    sections = found.in_order(None, settings, _workings_section(found))
    summary, inputs = summary_parts(study, found), study.pair.tables.columns_by_label()
    return assemble(
        "crosstab.summary", summary, sections, inputs, matrix.notes, reading, study.evaluator
    )


def workings(study: ItemStudy, found: Contribution) -> list[Section | None]:
    return [
        _workings_section(found),
        _terms_section(study, found.terms),
        codes_section(study.items, study.label_columns),
    ]


def typed_columns(study: ItemStudy, *, to_settle: bool) -> Typed:
    checks, columns = [], []
    if isinstance(tally := study.given, Block):
        cell, check = number_cell(tally, Number.COUNT, signed=False)
        columns.append(Column(study.categories.names.ref, cell, study.label))
        checks += [check, order_check(study.categories.names)]
    for column in study.label_columns:
        if study.data.categorical:
            cell = label_cell(column.cells, study.categories)
        else:
            signed = study.data.scale != "ratio"
            cell, check = number_cell(column.cells, Number.GENERAL, signed=signed)
            checks.append(check)
        across = study.annotator if column is study.votes else None
        columns.append(Column(column.header, cell, across))
    categories = study.categories
    is_open = to_settle and study.data.categorical and not study.judges
    decision = partial(label_cell, categories=categories) if is_open else None
    return Typed(columns, checks).completed(study.data, study.common, categories.values, decision)


def _data_section(study: ItemStudy, typed: Typed, found: Contribution) -> Section:
    columns = [*typed.columns]
    for more in found.data:
        if more.above:  # the titles of the flags' means stand just left of them
            titles = [
                uncompleted(t(key), study.categories.values) for key in ("data.pooled", "data.mean")
            ]
            above = [Cell(title, Role.TEXT, align="right") for title in titles[: len(more.above)]]
            columns[-1] = replace(columns[-1], above=above)
        # Empty decisions would stop a sort between a crowd's labels and their annotators.
        is_ahead = "decision" in typed.roles and more.body.role is Role.INPUT
        columns.insert(len(columns) - is_ahead, more)
    grid, below = study.items.table(columns)
    page = data_sheet(grid, [typed], " ".join(found.data_help))
    return Section(page, found.data_figures, [*typed.checks, below])


def _settings(study: AgreementStudy, found: Contribution) -> list[Part]:
    has_kappas = any(analysis.part in ("fleiss", "cohen") for analysis in study.chosen)
    return [*(bands_parts(study.kappa_bands) if has_kappas else ()), *found.settings]


def _workings_section(found: Contribution) -> Section | None:
    return Section(sheet("workings", found.workings, Role.WORKING)) if found.workings else None


def _terms_section(study: ItemStudy, terms: Sequence[Column]) -> Section | None:
    blocks = [column.body.content for column in terms if not column.across]
    if not (blocks and isinstance(blocks[-1], Block)):
        return None
    columns: list[Column] = [study.items.numbered()]
    read = {block for own in blocks if isinstance(own, Block) for block in blocks_read(own)}
    if (ratings := study.ratings) and study.votes and ratings.n_i in read:
        title = Cell(t("item_terms.median"), Role.TEXT, align="right")
        median, gaps = working(ratings.median, Number.GENERAL), working(ratings.gaps)
        columns += [
            Column(t("item_terms.ratings"), count(ratings.n_i), above=[title]),
            Column(
                study.votes.header & sentence("item_terms.gap"), gaps, study.annotator, [median]
            ),
        ]
    columns += terms
    page = sheet("item_terms", [table(study.item, columns, long=True)], Role.WORKING)
    return Section(page)


def inputs_of(study: ItemStudy) -> dict[str, Source]:
    inputs = by_header(study.votes.cells, study.annotator) if study.panel and study.votes else {}
    if study.gold and study.data.gold:
        inputs[study.data.gold.header] = study.gold.cells.whole()
    return inputs | (by_header(study.judges.cells, study.judge) if study.judges else {})
