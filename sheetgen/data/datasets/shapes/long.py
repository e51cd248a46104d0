"""Long data: items that come back, with or without a column that says who labelled them."""

from itertools import permutations

from sheetgen.data import words
from sheetgen.data.cells import quoted
from sheetgen.data.datasets.long_columns import (
    all_variables,
    item_keys,
    label_candidates,
    label_readings,
)
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.shapes.candidates import groups_in, without_computed
from sheetgen.data.datasets.shapes.survey import Survey
from sheetgen.data.datasets.shapes.suspects import likeliest
from sheetgen.data.datasets.stacked import layer_readings, stacked
from sheetgen.data.tables.column import DataColumn, in_order, joined
from sheetgen.data.tables.families import are_named_annotators, families, siblings
from sheetgen.data.tables.ids import crossed, repeating_keys
from sheetgen.data.tables.likeness import across, kinship, within
from sheetgen.data.tables.table import Table
from sheetgen.data.tables.thresholds import (
    CLEARLY_ALIKE,
    FAIRLY_ALIKE,
    HARDLY_ALIKE,
    SLIGHTLY_ALIKE,
)
from sheetgen.errors import Reading

_MOST_COMPARED = 20  # columns


def as_long(survey: Survey) -> Reading | Survey:
    """Two columns that name each row together are an item and an annotator, or one item.

    Gives the one reading of long data, or else the survey of a wide table.
    """
    if not (found := _item_and_annotator(survey)):
        return survey
    table, (item, who) = survey.table, found
    rest = survey.naming(item, who)
    pruned = without_computed(rest)
    wide = next(filter(rest.can_compare, groups_in(pruned)), None)
    is_named = who.names_annotators
    if wide and not is_named and _are_annotators(wide, item, who):
        parts = in_order([*(item.parts or [item]), who])
        if survey.item and not survey.item.repeats:
            return rest.naming(survey.item)
        if survey.options.item is None and _names_layers(item, who):
            raise stacked(table, who, parts, survey.options)
        return rest.naming(joined(parts))
    labels = label_candidates(rest.free, item, survey.options)
    labels = [c for c in labels if within(c, who) < 1 - 1e-9]  # or it describes annotators
    roles = table.naming(item=item, annotator_column=who)
    readings = label_readings(table, labels, roles)
    if is_named and len(readings) == 1:
        return readings[0]
    if wide and not is_named and _names_layers(item, who):
        layers = [*layer_readings(table, who, survey.options)]
        is_layered = across(wide) > max(within(column, item) for column in wide)
        readings = layers + readings if is_layered else readings + layers
    if not is_named and survey.options.item is None and _may_swap(survey, item, who):
        swapped = table.naming(item=who, annotator_column=item)
        readings += label_readings(table, labels[:1], swapped)
    if wide and (not is_named or are_named_annotators(wide) or not readings):
        readings.insert(2, rest.reading(likeliest(pruned, wide)))
    if not readings:
        return survey
    each = all_variables(table, labels, item, survey.options, roles)
    raise table.doubt("long", [each, *readings], item=quoted(item), name=quoted(who))


def _item_and_annotator(survey: Survey) -> tuple[DataColumn, DataColumn] | None:
    kin = [one for one in families(survey.free) if siblings(one) or are_named_annotators(one)]
    raters = {column for family in kin for column in family}
    free = (column for column in survey.free if column not in raters)
    keys = repeating_keys([*filter(None, [survey.item]), *free])
    is_given = survey.options.item is not None

    def may_be_item(key: DataColumn) -> bool:
        return key is survey.item if is_given else not _rates(survey, key)

    for who in keys:
        if who.names_annotators and not _rates(survey, who):
            others = [key for key in keys if key is not who and may_be_item(key)]
            for column in item_keys(others, who):
                return column, who
    if len(survey.table) < 2 * len(keys) or len(survey.table.columns) < 3:
        return None  # among so many columns, some two would cross by chance
    for pair in crossed(keys):
        who, item = sorted(pair, key=lambda key: _item_likeness(survey, key))
        if may_be_item(item) and not _rates(survey, who):
            return item, who
    return None


def _rates(survey: Survey, key: DataColumn) -> bool:
    """Its values are measurements, or follow those of another column."""
    if key not in survey.free:
        return False
    if any(isinstance(value, float) for value in key.values):
        return True
    others = [c for c in (*survey.free, *survey.own_golds) if c is not key]
    others = [column for column in others if key.draws_on(column.values)][:_MOST_COMPARED]
    return not key.is_in_blocks and any(across([key, other]) > CLEARLY_ALIKE for other in others)


def _names_layers(item: DataColumn, who: DataColumn) -> bool:
    """A few words, such as criteria, under each of which every item comes."""
    is_full = item.n_texts * who.n_texts == len(who.cells) and who.n_texts < item.n_texts
    return is_full and not (who.is_numeric or who.is_headed_as_item or who.is_headed_as_id)


def _may_swap(survey: Survey, item: DataColumn, who: DataColumn) -> bool:
    """Nothing but their numbers tells the items from the annotators."""
    by_headers = {_item_likeness(survey, key)[:2] for key in (item, who)}
    return len(by_headers) == 1 and item.n_texts < 2 * who.n_texts


def _item_likeness(survey: Survey, key: DataColumn) -> tuple[bool, bool, int, int]:
    is_who = key.has_word(words.ANNOTATOR | {"user", "participant"})
    is_item = key is survey.item or key.is_headed_as_item
    return not is_who, is_item, key.n_texts, -key.position


def _are_annotators(group: list[DataColumn], item: DataColumn, who: DataColumn) -> bool:
    """Rather than variables that `who` rated: the columns agree, and the rows of an item do not."""
    if len(group) < 2:
        return False
    if are_named_annotators(group) or who.is_headed_as_item:
        return True
    rows_agree = max(within(column, item) for column in group)
    return kinship(*group[:2]) > CLEARLY_ALIKE and rows_agree < SLIGHTLY_ALIKE


def check_repeats(survey: Survey, group: list[DataColumn]) -> None:
    """With several rows for each item, the columns may be variables and the rows annotators."""
    table, item, options = survey.table, survey.item, survey.options
    if not item or options.count_column or are_named_annotators(group):
        return
    if not item.repeats or any(item.pairs_with(c) > item.n_texts for c in survey.own_golds):
        return  # rows with other golds are other items
    along = across(group) if len(group) > 1 else 1
    if is_wide := survey.can_compare(group):
        is_id = item.is_headed_as_id or (item.is_headed_as_item and item.is_in_blocks)
        rows_agree = max(within(column, item) for column in group)
        bar = max(along if group[1:] else 0, FAIRLY_ALIKE)
        may_be_long = is_id and (along < FAIRLY_ALIKE or not families(group))
        if not (may_be_long or (item.n_texts > 2 and rows_agree > bar)):
            if along < HARDLY_ALIKE and item.is_in_blocks and not families(group):
                wide = survey.reading(likeliest(survey, group))
                raise table.doubt("blocks", [wide], name=quoted(item))
            return
    labels = label_candidates(survey.filled, item, options)
    readings = label_readings(table, labels, {})
    # A column of words that every item has each of names variables, stacked one under another.
    for layer, label in permutations(labels if len(labels) == 2 else (), 2):
        is_everywhere = item.pairs_with(layer) == item.n_texts * len(layer.values)
        if is_everywhere and label.is_numeric and not layer.is_numeric and within(layer, item) < 0:
            readings = [*layer_readings(table, layer, options, **table.naming(label_column=label))]
    if readings:
        if is_wide and along > FAIRLY_ALIKE:
            readings.insert(3, survey.reading(likeliest(survey, group)))
        each = all_variables(table, labels, item, options, {})
        raise table.doubt("repeats", [each, *readings], name=quoted(item))


def check_hidden_item(table: Table, options: AnnotationOptions) -> None:
    """Long data cannot do without its items' ids."""
    for column in table.hidden if options.item is None and not options.is_wide else ():
        if column.repeats and column.is_headed_as_id:
            raise table.doubt("hidden_item", [table.offer("item", column)], name=quoted(column))
