"""`sheetgen agreement`: annotations in, a workbook of live formulas out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from sheetgen.analyses.agreement import agreement_book, matrix_book
from sheetgen.analyses.catalogue import PARTS
from sheetgen.api.building import check_matrix_options, offering, reading_of
from sheetgen.built import BuiltBook
from sheetgen.data.cells import as_list
from sheetgen.data.datasets.annotations import read_annotations
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.data.datasets.options import AnnotationOptions
from sheetgen.data.model import Codebook, Scale
from sheetgen.data.options import ColumnName, DataSource, TableKeywords
from sheetgen.errors import InputError
from sheetgen.locales import language, t
from sheetgen.output import choose_output
from sheetgen.paper import AgreementReport


def agreement(
    data: DataSource,
    *more: DataSource,
    output: str | Path | None = None,
    force: bool = False,
    write: bool = True,
    lang: str | None = None,
    annotators: Sequence[ColumnName] | None = None,
    judges: Sequence[ColumnName] | None = None,
    epsilon: float | None = None,
    label_column: ColumnName | None = None,
    annotator_column: ColumnName | None = None,
    counts: Sequence[ColumnName] | None = None,
    matrix: bool | None = None,
    count_column: ColumnName | None = None,
    gold_file: DataSource | None = None,
    scale: Scale | None = None,
    multi_label: str | None = None,
    variable: str | Sequence[str | Mapping[str, Any]] | None = None,
    codebook: DataSource | None = None,
    only: Sequence[str] | None = None,
    spare_rows: int = 0,
    **reading: Unpack[TableKeywords],
) -> AgreementReport:
    """Write an agreement workbook, and return its figures with their cells.

    `data` is a path, a mapping of headers to columns, or a pandas or polars data frame; with
    `more`, each is one annotator's. The other arguments are the command's options. Bad input
    raises InputError, and then nothing is written.
    """
    sources = [data, *more]
    with language(lang):
        parts = as_list(only) or PARTS
        if unknown := [part for part in parts if part not in PARTS]:
            raise InputError(t("options.only", given=unknown[0], known=", ".join(PARTS)))
        options = AnnotationOptions(
            annotators=annotators,
            judges=judges,
            epsilon=epsilon,
            label_column=label_column,
            annotator_column=annotator_column,
            counts=counts,
            matrix=matrix,
            count_column=count_column,
            gold_file=gold_file,
            scale=scale,
            variable=[variable] if isinstance(variable, str) else variable or None,
            codebook=codebook,
            multi_label=multi_label,
            **reading,
        )
        check_matrix_options(options, spare_rows)
        path = (
            choose_output(output, [*sources, gold_file, codebook], force=force, tag="agreement")
            if write
            else None
        )
        others = {"output": output, "force": force or None, "lang": lang, "only": as_list(only)}
        with offering("agreement", sources, options, spare_rows=spare_rows or None, **others):
            read = read_annotations(sources, options)
        if isinstance(read, Matrix):
            book = matrix_book(read, scale or "nominal", parts, reading_of(options, {}))
        elif isinstance(read, Codebook):
            from sheetgen.analyses.codebook import codebook_book

            if only:
                raise InputError(t("codebook.input.option", option="--only"))
            book = codebook_book(read, spare_rows, reading_of(options, read.reading))
        elif read.sets:
            from sheetgen.analyses.sets import sets_book

            if only:
                raise InputError(t("sets.input.option", option="--only"))
            book = sets_book(read, spare_rows, reading_of(options, read.reading))
        else:
            book = agreement_book(read, parts, spare_rows, reading_of(options, read.reading))
        return AgreementReport.of(BuiltBook(book), path, force)
