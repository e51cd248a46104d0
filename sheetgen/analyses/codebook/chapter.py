"""All that one variable brings to a codebook's workbook."""

from collections.abc import Mapping, Sequence
from functools import reduce

from msgspec import Struct

from sheetgen.analyses import agreement, sets, size
from sheetgen.analyses.agreement.study import ItemStudy
from sheetgen.analyses.agreement.summary_sheet import summary_parts
from sheetgen.analyses.catalogue import AGREEMENT, PARTS, SETS, of_a_variable
from sheetgen.analyses.common import Common
from sheetgen.analyses.inputs import label_list
from sheetgen.analyses.scope import Scope, on_one_sheet
from sheetgen.analyses.section import Check, Section, faults_by_key
from sheetgen.analyses.sets.disagreements import commonest
from sheetgen.analyses.sets.study import SetStudy
from sheetgen.analyses.typed import Typed
from sheetgen.data.model import Annotations, Panel
from sheetgen.live.formula.expression import Axis, Expr, Source, Words, add, let
from sheetgen.live.formula.functions import IF, INDEX, ISNUMBER, MAX, N
from sheetgen.live.workbook.spec import Cell, Chart, Grid, Highlight, Look, Part, Role, Row
from sheetgen.live.workbook.tables import count, listing, name, small_print
from sheetgen.locales import t
from sheetgen.statistics.diagnosis import majority
from sheetgen.statistics.readings import decimal


class ByItem(Struct, frozen=True):
    agreement: Expr
    majority: Expr
    labels: Expr  # each annotator's, in one text


class Chapter:
    def __init__(self, scope: Scope, data: Annotations, common: Common, is_brief: bool) -> None:
        self.scope, self.data = scope, data
        scale = t("codebook.sets" if data.sets else f"scales.{data.scale}")
        self.title = f"{scope.variable} ({scale})"
        read = _of_sets(data, common) if data.sets else _of_labels(data, common, is_brief)
        self.typed, self.by_item = read.typed, read.by_item
        self.inputs = {common.title(header): cells for header, cells in read.inputs.items()}
        self.labels = [scope.named(grid) for grid in read.label_list]

        self.figures = scope.figures(read.sections)
        # A cell for each kind of check, so that the Summary adds up one for each variable.
        every = [*read.checks, *(check for one in read.sections for check in one.checks)]
        faults = {key: let(key, total) for key, total in faults_by_key(every).items()}
        self.faults = let("faults", add(faults.values()) if faults else 0)
        self.checks = [Check(key, block) for key, block in faults.items()]
        rows = [
            [name(t(f"checks.{key}.title")), count(block, Highlight(Look.FAULT, block > 0))]
            for key, block in faults.items()
        ]
        rows.append([name(t("terms.total")), count(self.faults)])
        checks = listing([t("checks.check"), t("checks.faults")], rows)
        results, workings = (
            on_one_sheet([s for s in read.sections if (s.sheet.role is Role.WORKING) == is_working])
            for is_working in (False, True)
        )
        headlines = [part for part in read.headlines if part and not isinstance(part, Chart)]
        back, on = t("codebook.summary.name"), scope.tab(Role.WORKING)
        self.results = scope.sheet(Role.RESULT, [_links(back, on), *headlines, *results])
        links = _links(back, self.results.name)
        self.workings = scope.sheet(Role.WORKING, [links, checks, *workings])


class _Read(Struct, frozen=True):
    typed: Typed
    inputs: Mapping[str, Source]
    headlines: Sequence[Part | None]
    sections: Sequence[Section]
    label_list: Sequence[Grid]
    checks: Sequence[Check]
    by_item: ByItem | None


def _of_labels(data: Annotations, common: Common, is_brief: bool) -> _Read:
    is_pair = isinstance(data.votes, Panel) and len(data.votes.annotators) == 2
    catalogue = of_a_variable(AGREEMENT, brief=is_brief, pairs=is_pair or bool(data.gold))
    study = ItemStudy(data, PARTS, common, catalogue)
    found, typed = study.gathered(), agreement.typed_columns(study, to_settle=True)
    sections = [*filter(None, [*found.sections, *agreement.workings(study, found)])]
    headlines = [*summary_parts(study, found), *map(small_print, found.notes)]
    grids, checks, by_item = [], [*typed.checks], None
    if data.categorical:
        grid, known = label_list(study.categories, study.label_columns)
        grids, checks = [grid], [*checks, *known]
    if study.votes and study.facts >= {"labels", "several"}:
        counts = study.fleiss.n_ij.over(study.label)
        winner = majority(counts, MAX(counts), study.categories.names.whole())
        has_fractions = any(isinstance(label, float) for label in study.categories.values)
        labels = _joined(study.votes.cells, study.annotator, has_fractions)
        by_item = ByItem(study.fleiss.p_i.ref, winner, labels)
    return _Read(typed, agreement.inputs_of(study), headlines, sections, grids, checks, by_item)


def _of_sets(data: Annotations, common: Common) -> _Read:
    study = SetStudy(data, common, of_a_variable(SETS))
    found, by_item = study.gathered(), None
    if "several" in study.facts:
        most = MAX(study.answers.runs(study.whole.same))
        labels = _joined(study.cells, study.annotator, has_fractions=False)
        by_item = ByItem(study.whole.fleiss.p_i.ref, commonest(study, lambda x: x, most), labels)
    headlines = [*sets.summary_parts(study, found), small_print(sets.typing_help(study))]
    sections = [*filter(None, found.sections), *sets.long_workings(study, found)]
    grid, _ = label_list(study.categories, ())
    typed = sets.typed_columns(study)
    return _Read(typed, sets.inputs_of(study), headlines, sections, [grid], (), by_item)


def _joined(cells: Source, annotator: Axis, has_fractions: bool) -> Expr:
    if not size.lists_annotators(annotator.size):
        return Words("…")
    # Through the item's range, which then needs one tripwire and not one for each cell.
    each = [INDEX(cells.over(annotator), number + 1) for number in range(annotator.size)]
    if has_fractions:
        each = [_as_text(cells.at(annotator, number)) for number in range(annotator.size)]
    return reduce(lambda text, more: text & Words(" | ") & more, each)


def _as_text(cell: Source) -> Expr:
    """Joined as it is, 2.5 would be spelt as the program's locale has it."""
    return IF(ISNUMBER(cell), decimal(N(cell)), cell)


def _links(*sheets: str) -> Grid:
    return Grid([Row([Cell(sheet, Role.LINK) for sheet in sheets])])
