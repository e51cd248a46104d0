"""Which shape one table of annotations has, when no option says.

Each shape is tested on what the cells show, in any language. Where one is left, reading goes on;
where several are, the test raises a doubt that offers them.
"""

from sheetgen.data.cells import listed
from sheetgen.data.datasets.items import GoldFile
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.shapes.annotators import check_hidden_gold, chosen_annotators
from sheetgen.data.datasets.shapes.candidates import groups_in, without_computed
from sheetgen.data.datasets.shapes.long import as_long, check_repeats
from sheetgen.data.datasets.shapes.measurements import check_categories, check_same_unit
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.datasets.shapes.suspects import likeliest
from sheetgen.data.datasets.shapes.tallies import check_not_tallies
from sheetgen.data.datasets.shapes.turned import check_not_turned
from sheetgen.data.datasets.wide import WideColumns
from sheetgen.data.tables.ids import default_item, names_items
from sheetgen.data.tables.labels import check_marks
from sheetgen.data.tables.table import Table
from sheetgen.errors import Reading
from sheetgen.locales import t


def find_shape(
    table: Table, gold_file: GoldFile | None, options: AnnotationOptions
) -> WideColumns | Reading:
    """The columns of a wide table, or the one reading of a long one."""
    named = table.select(options.annotators, "--annotators")
    named += table.select(options.counts, "--counts")
    named_item = None if options.item is None else table.item(options.item)
    gold = gold_file.gold if gold_file else table.gold(options.gold, [*named, named_item])
    if not named:
        survey = as_long(Survey.of(table, gold, options))
        return survey if isinstance(survey, Reading) else _as_wide(_with_item(survey))
    if options.annotators:
        check_categories(table, named, options)
    labelled = [gold] if options.counts else [*named, gold]
    return WideColumns(default_item(table, options.item, [*named, gold], labelled), named, gold)


def _with_item(survey: Survey) -> Survey:
    table, options, first = survey.table, survey.options, survey.table.columns[0]
    if options.item is not None:
        return survey
    is_known = survey.item or first not in survey.free
    named = survey if is_known else survey.naming(first)
    if named.item and not named.item.starts_with_numbers and len(table) > len(table.columns):
        # Columns that count labels differ from each other too, as the items of a turned table do.
        check_not_tallies(named, [c for c in named.filled if c.is_numeric])
    check_not_turned(named)
    if is_known:
        return survey
    labels, golds = survey.known_labels, survey.own_golds
    is_item = names_items(table, survey.free, golds, labels, options.is_measured)
    return survey.naming(first) if is_item else survey


def _as_wide(survey: Survey) -> WideColumns:
    check_not_tallies(survey, survey.filled)
    survey = without_computed(survey)
    groups = groups_in(survey)
    with_numbers = [group for group in groups if any(c.distinct_numbers for c in group)]
    if len(with_numbers) == 1 and not survey.options.labels:
        # Taken for a label, a mark that stands for a gap would make absent annotators agree.
        check_marks([c for group in groups for c in group], survey.options.scale or "nominal")
    for group in groups:
        check_not_tallies(survey, group)
    if len(groups) < 2:
        check_repeats(survey, groups[0] if groups else [])
    if len(groups) == 1 and all(column.is_numeric for column in groups[0]):
        core = likeliest(survey, groups[0])
        check_same_unit(survey.table, core)
        check_categories(survey.table, core, survey.options)
    check_hidden_gold(survey)
    notes = [t("read.note.computed", headers=listed(survey.computed))] if survey.computed else []
    return WideColumns(survey.item, chosen_annotators(survey, groups), survey.gold, notes)
