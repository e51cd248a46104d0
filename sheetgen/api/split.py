"""`sheetgen split`: any table in, the same table with a partition column out."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, Unpack, get_args

import numpy as np

from sheetgen.api.building import offering
from sheetgen.data.cells import listed, quoted
from sheetgen.data.datasets.groups import group_column, group_notes, partitions_of, read_groups
from sheetgen.data.datasets.partitions import Partitions
from sheetgen.data.formats.exports.addresses import has_address
from sheetgen.data.formats.sources import OpenSource
from sheetgen.data.model import Codes
from sheetgen.data.options import ColumnName, DataSource, TableKeywords, TableOptions
from sheetgen.data.readings import settled
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.tables.extended import Extended, as_shown
from sheetgen.data.tables.labels import encode_labels
from sheetgen.data.tables.read import read_items
from sheetgen.data.tables.table import Table, unique_names
from sheetgen.errors import InputError
from sheetgen.locales import language, t
from sheetgen.output import choose_output, write_atomically
from sheetgen.result import Report

SplitMethod = Literal["holdout", "kfold", "loo", "bootstrap"]
DrawnColumns = dict[str, Sequence[int | str]]

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
_SUFFIXES = (*_TEXT_SUFFIXES, ".xlsx", ".jsonl")


class _SplitOptions(TableOptions, frozen=True, kw_only=True):
    group: ColumnName | None = None

    def named_columns(self) -> list[ColumnName | None]:
        return [*super().named_columns(), self.group]


@dataclass(frozen=True)
class Split(Report):
    columns: DrawnColumns = field(default_factory=dict)  # those added, with a value for each item

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "columns": list(self.columns)}


def split(
    data: DataSource,
    *,
    method: SplitMethod = "kfold",
    folds: int | None = None,
    group: ColumnName | None = None,
    draws: int | None = None,
    seed: int = 0,
    stratify: bool = True,
    output: str | Path | None = None,
    force: bool = False,
    lang: str | None = None,
    **reading: Unpack[TableKeywords],
) -> Split:
    """Write the table with the partition that `resample` draws from the same seed.

    `data` is a path, a mapping of headers to columns, or a pandas or polars data frame. The other
    arguments are the command's options. Bad input raises InputError, and then nothing is written.
    """
    options = _SplitOptions(group=group, **reading)
    drawing = {"method": method, "folds": folds, "draws": draws, "seed": seed, "stratify": stratify}
    with language(lang):
        _check_options(method, folds, draws)
        with offering(
            "split", [data], options, output=output, force=force or None, lang=lang, **drawing
        ):
            table = settled(partial(read_items, OpenSource(data), whole_rows=True), options)
        if len(table) < 2:
            raise InputError(t("split.too_few", file=table.name))
        _check_columns(table, options)
        path = choose_output(
            output, [data], force=force, tag="split", suffix=_suffix(output, data, table)
        )
        grouping = group_column(table, group)
        groups = read_groups(grouping) if grouping else None
        notes = [*table.notes, *group_notes(groups, table.item(options.item))]
        classes, strata = table.gold(options.gold), np.zeros(len(table), np.int32)
        if stratify and method != "loo":
            strata = _strata(table, classes, options, notes)
        drawn = _draw(partitions_of(strata, groups, seed, stratify=stratify), method, folds, draws)
        is_export, table = bool(table.grid.tool), as_shown(table, options)
        if is_export and any(map(has_address, (x for c in table.columns for x in c.spellings))):
            notes.append(t("split.note.addresses"))
        names = unique_names([*table.headers, *drawn])[-len(drawn) :]
        columns = dict(zip(names, drawn.values(), strict=True))
        write_atomically(path, _content(table, columns, path, data), force=force)
        return Split(path, notes=(*notes, *_notes(table, columns, method, seed)), columns=columns)


def _check_options(method: SplitMethod, folds: int | None, draws: int | None) -> None:
    if method not in get_args(SplitMethod):
        raise InputError(t("split.method", given=method, known=", ".join(get_args(SplitMethod))))
    for option, value, own in (("--folds", folds, "kfold"), ("--draws", draws, "bootstrap")):
        if value is not None and method != own:
            raise InputError(t("split.stray_option", option=option, method=own))


def _check_columns(table: Table, options: TableOptions) -> None:
    """One column of sentences, a few with a comma, looks like a title above two columns."""
    is_titled = not options.header and any(table.grid.rows[: max(table.header_row - 1, 0)])
    if table.grid.delimited and is_titled and len(table.columns) == 2:
        raise InputError(t("split.one_column", file=table.name, row=table.header_row))


def _strata(
    table: Table,
    gold: DataColumn | None,
    options: TableOptions,
    notes: list[str],
) -> Codes:
    if gold is None:
        notes.append(t("split.note.plain"))
        return np.zeros(len(table), np.int32)
    try:
        encoded = encode_labels([gold], options.labels, options.missing)
    except InputError as error:
        raise InputError(f"{error} {t('split.unstratified')}") from error
    notes += [t("split.note.stratified", name=quoted(gold.header)), *encoded.notes]
    return encoded.codes[0]


def _draw(
    partitions: Partitions, method: SplitMethod, folds: int | None, draws: int | None
) -> DrawnColumns:
    """Headers and values are for programs to read, and are not translated."""
    match method:
        case "holdout":
            return {"holdout": ["test" if held else "train" for held in partitions.held_out()]}
        case "kfold":
            return {"fold": partitions.folds(folds).tolist()}
        case "loo":
            return {"fold": partitions.one_by_one().tolist()}
        case "bootstrap":
            samples = partitions.draws(1 if draws is None else draws).T.tolist()
            return {f"bootstrap_{number}": times for number, times in enumerate(samples, 1)}


def _own_suffix(data: DataSource) -> str:
    return Path(data).suffix.lower() if isinstance(data, str | os.PathLike) else ""


def _suffix(output: str | Path | None, data: DataSource, table: Table) -> str:
    """That of `output`, or else of the format that loses least."""
    if output is not None and (asked := Path(output).suffix.lower()) in _SUFFIXES:
        return asked
    if not (text := table.grid.delimited):
        return ".xlsx" if table.grid.kind == "sheet" else ".jsonl"
    if (own := _own_suffix(data)) in _TEXT_SUFFIXES:
        return own
    return ".tsv" if text.delimiter == "\t" else ".csv"


def _content(table: Table, columns: DrawnColumns, path: Path, data: DataSource) -> bytes:
    extended, suffix, text = Extended(table, columns), path.suffix.lower(), table.grid.delimited
    if suffix == ".xlsx":
        from sheetgen.data.formats.plain import plain_workbook

        return plain_workbook(extended.as_values(), table.name)
    if suffix == ".jsonl":
        return extended.as_json_lines()
    tabs = suffix == ".tsv"
    if text and (suffix in (".txt", _own_suffix(data)) or tabs == (text.delimiter == "\t")):
        return extended.as_original(text)
    return extended.as_delimited("\t" if tabs else ",")


def _notes(table: Table, columns: DrawnColumns, method: SplitMethod, seed: int) -> list[str]:
    sizes = Counter(next(iter(columns.values())))
    fields = {
        "names": listed(columns),
        "seed": seed,
        "items": len(table),
        "train": sizes["train"],
        "test": sizes["test"],
        "folds": len(sizes),
    }
    is_by_group = method == "loo" and len(sizes) < len(table)
    notes = [t("split.note.loo_groups" if is_by_group else f"split.note.{method}", **fields)]
    if table.grid.kind == "sheet":
        notes.append(t("split.note.values"))
    return notes
