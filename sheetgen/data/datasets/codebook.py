"""Several variables of the same items. Each is read as it would be alone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from sheetgen.data import words
from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.datasets.ticks import check_no_ticks_among
from sheetgen.data.datasets.variables import Variable, has_other_word, holding
from sheetgen.data.limits import MAX_GRID, guard_size
from sheetgen.data.model import Annotations, Codebook
from sheetgen.data.readings import offer
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.families import families
from sheetgen.data.tables.sets import parts_of
from sheetgen.data.tables.table import Table
from sheetgen.errors import DoubtfulInput, InputError, Reading
from sheetgen.locales import t

VariableReader = Callable[[list[Table], Table | None, AnnotationOptions], Annotations]


def read_codebook(
    tables: list[Table],
    gold_table: Table | None,
    variables: Sequence[Variable],
    options: AnnotationOptions,
    read: VariableReader,
) -> Codebook:
    """`read` gives the annotations of one variable."""
    first = tables[0]
    is_long = len(tables) > 1 or options.is_long or _is_long(first, variables)
    if is_long:
        columns = {one.name: _label_columns(tables, one) for one in variables}
        who = [c for c in first.columns if c.names_annotators]
        if len(tables) == 1 and len(who) == 1 and options.annotator_column is None:
            options = replace(options, annotator_column=first.name_of(who[0]))
    else:
        columns = _wide_columns(first, variables)
    every = [column for own in columns.values() for column in own]
    first.check_distinct(every)
    guard_size(first.name, "votes", sum(len(column.cells) for column in every), MAX_GRID)
    if gold_table is not None and not any(gold_table.matches(one.name) for one in variables):
        raise InputError(t("codebook.input.gold_file", file=gold_table.name))
    check_no_ticks_among(first, [columns[one.name] for one in variables if not one.labels], options)

    found: dict[str, Annotations] = {}
    for variable in variables:
        own, gold = columns[variable.name], None
        if gold_table is not None and gold_table.matches(variable.name):
            gold = gold_table
        given = _options_of(variable, own, options)
        with _about(variable, options):
            if is_long:
                given = replace(given, label_column=(variable.columns or [variable.name])[0])
            else:
                given = _as_wide(first, variable, own, given)
            given = replace(given, gold=variable.name) if gold is not None else given
            others = {*every} - {*own}
            alone = [_alone(table, variable, others, is_first=not found) for table in tables]
            data = read(alone, gold, given)
        if gold is not None and data.gold:
            data = replace(data, gold=replace(data.gold, header=t("gold.header")))
        found[variable.name] = data
        # All the variables have the items of the first.
        options = replace(options, item=data.reading.get("item", ""))
    return _joined(found, is_long)


def _is_long(table: Table, variables: Sequence[Variable]) -> bool:
    return all(
        len(one.columns) == 1 if one.columns else table.matches(one.name) for one in variables
    ) and any(len(one.columns or holding(one.name, table.columns)) < 2 for one in variables)


def _label_columns(tables: Sequence[Table], variable: Variable) -> list[DataColumn]:
    name, *more = variable.columns or [variable.name]
    if more:
        raise InputError(t("codebook.input.one_column", name=quoted(variable.name)))
    return [table.column(name, "--variable") for table in tables]


def _wide_columns(table: Table, variables: Sequence[Variable]) -> dict[str, list[DataColumn]]:
    named = {one.name: table.select(one.columns, "--variable") for one in variables}
    free = table.free([column for own in named.values() for column in own])
    # In a workbook of ours, each variable's decisions are headed by its name too.
    decisions = {own.get("decision") for own in table.grid.roles.get("of_variables", {}).values()}
    free = [column for column in free if column.header not in decisions]
    # Of the variables tone and tone_strength, the longer name takes its columns first.
    for name in sorted((name for name in named if not named[name]), key=len, reverse=True):
        aside = words.NOT_A_LABEL | words.FLAG
        named[name] = [c for c in holding(name, free) if not has_other_word(c, name, aside)]
        free = [column for column in free if column not in named[name]]
    for name, own in named.items():
        if len(own) < 2:
            fields = {"name": quoted(name), "headers": listed(table.headers, 30)}
            raise table.refusal("codebook.input.few_columns", **fields)
    return named


def _as_wide(
    table: Table, variable: Variable, own: list[DataColumn], options: AnnotationOptions
) -> AnnotationOptions:
    """A column such as tone_final is the gold only once the user has listed it."""
    golds = [column for column in own if has_other_word(column, variable.name, words.GOLD_LIKE)]
    if roles := table.grid.roles.get("of_variables", {}).get(variable.name):
        golds = [column for column in own if column.header == roles.get("gold")]
    annotators = [column for column in own if column not in golds]
    odd = [] if variable.columns or roles else _unlike_the_others(annotators)
    is_sure = variable.columns or all(has_other_word(c, variable.name, words.GOLD) for c in golds)
    if odd or len(golds) > 1 or not is_sure:
        core = [column for column in annotators if column not in odd]
        readings = [
            _reading(table, some, gold)
            for some in ([core, annotators] if odd else [core])
            for gold in [*golds, None]
        ]
        cause, column = ("unlike", odd[0]) if odd else ("gold", golds[-1])
        raise table.doubt(cause, readings, name=quoted(column))
    gold = table.name_of(golds[0]) if golds else ""
    return replace(options, annotators=table.names_of(annotators), gold=gold, count_column="")


def _unlike_the_others(columns: Sequence[DataColumn]) -> list[DataColumn]:
    """Beside tone_c1 and tone_c2, a column headed tone or tone_certainty may be no one's labels."""
    kin = families(columns)
    return [column for column in columns if kin and not any(column in one for one in kin)]


def _reading(table: Table, annotators: list[DataColumn], gold: DataColumn | None) -> Reading:
    options = {"annotators": table.names_of([*annotators, *filter(None, [gold])])}
    if gold is None:
        return offer("annotators", options, headers=listed(annotators))
    return offer("with_gold", options, name=quoted(gold), headers=listed(annotators))


def _options_of(
    variable: Variable, own: Sequence[DataColumn], options: AnnotationOptions
) -> AnnotationOptions:
    scale, mark = variable.scale or options.scale, options.multi_label
    has_sets = mark and scale in (None, "nominal") and _hold(own, mark)
    return replace(
        options,
        scale=scale,
        labels=variable.labels or options.labels,
        missing=[*(options.missing or ()), *(variable.missing or ())],
        multi_label=mark if has_sets else None,
    )


def _hold(columns: Sequence[DataColumn], mark: str) -> bool:
    """Whether that separator parts any of their cells."""
    parts = (parts_of(text, column, mark) for column in columns for text in column.spellings)
    return any(one is not None and len(one) != 1 for one in parts)


def _alone(table: Table, variable: Variable, others: set[DataColumn], *, is_first: bool) -> Table:
    """The table without the other variables. The first variable brings the carried columns."""
    roles = table.grid.roles.get("of_variables", {})
    typed = {own.get("decision") for name, own in roles.items() if name != variable.name}
    columns = tuple(c for c in table.columns if c not in others and c.header not in typed)
    grid = replace(table.grid, roles={**roles.get(variable.name, {})})
    return replace(table, columns=columns, grid=grid, keep=table.keep if is_first else ())


@contextmanager
def _about(variable: Variable, options: AnnotationOptions) -> Iterator[None]:
    """Name the variable in a refusal, and confine to it what a reading says of it alone."""
    prefix = t("codebook.input.about", name=quoted(variable.name))

    def confined(reading: Reading) -> Reading:
        rest = dict(reading.options)
        scale, columns = rest.pop("scale", None), rest.pop("annotators", None)
        if not (scale or columns):
            return reading
        changed = replace(
            variable, scale=scale or variable.scale, columns=columns or variable.columns
        )
        again = [*(options.variable or ()), changed.written()]
        return Reading(f"{prefix} {reading.meaning}", {**rest, "variable": again})

    try:
        yield
    except DoubtfulInput as error:
        readings = (confined(one) for one in error.readings if "labels" not in one.options)
        raise DoubtfulInput(f"{prefix} {error.cause}", readings) from None
    except InputError as error:
        hint = f" {t('codebook.input.own_labels')}" * ("--labels" in str(error))
        raise InputError(f"{prefix} {error}{hint}") from None


def _joined(found: dict[str, Annotations], is_long: bool) -> Codebook:
    """A note that holds of every variable is given once."""
    first = next(iter(found.values()))
    uses = Counter(note for data in found.values() for note in dict.fromkeys(data.notes))
    notes = [note for note, n in uses.items() if n == len(found)]
    for name, data in found.items():
        own = [note for note in data.notes if uses[note] < len(found)]
        notes += [" ".join([t("codebook.input.about", name=quoted(name)), *own])] if own else []
    reading = {
        key: first.reading[key]
        for key in ("item", "annotator_column", "range")
        if key in first.reading
    }
    variables = {name: replace(data, carried=first.carried) for name, data in found.items()}
    return Codebook(variables, is_long, tuple(notes), reading)
