"""The commands that read a table or a workbook. Each calls the function of its name."""

import sys
from pathlib import Path
from typing import Any

import click

import sheetgen
from sheetgen.analyses.catalogue import AGREEMENT, CLASSIFIER, RESAMPLE, SETS, SPANS
from sheetgen.cli import options
from sheetgen.cli.options import choice, list_option, option, switch
from sheetgen.cli.printing import print_headlines, print_json, print_report
from sheetgen.errors import InputError
from sheetgen.locales import language, t

_ALSO_OF_SPANS = {"recode", "sheet", "encoding", "delimiter"}


@click.command(
    params=[
        options.files("data"),
        *options.WRITING,
        *options.COLUMNS,
        list_option("--annotators", "COLS"),
        list_option("--judges", "COLS"),
        option("--epsilon", "X", type=float),
        option("--label-column", "COL"),
        option("--annotator-column", "COL"),
        list_option("--counts", "COLS"),
        switch("matrix"),
        options.COUNT_COLUMN,
        option("--gold-file", "FILE"),
        choice("--scale", ["nominal", "ordinal", "interval", "ratio"]),
        option("--variable", "NAME[:SCALE][=COLS]", multiple=True),
        option("--codebook", "FILE"),
        option("--multi-label", "SEP"),
        list_option("--only", "PARTS"),
        options.SPARE_ROWS,
        choice("--table", ["markdown", "latex"]),
        *options.READING,
    ]
)
def agreement(data: tuple[str, ...], json: bool, table: str | None, **given: Any) -> None:
    report = sheetgen.agreement(*data, **given)
    if table and not json:
        for note in report.notes:
            print(note, file=sys.stderr)
        print(report.to_markdown() if table == "markdown" else report.to_latex())
    else:
        print_report(report, (*AGREEMENT, *SETS), as_json=json, lang=given["lang"])


@click.command(
    params=[
        options.files("data"),
        *options.WRITING,
        option("--gold", "NAME"),
        option("--gold-file", "FILE"),
        list_option("--labels", "A,B"),
        list_option("--missing", "X,Y"),
        list_option("--layers", "NAMES"),
        click.Option(["--skip-empty"], is_flag=True, default=None),
        option("--item", "COLS"),
        option("--annotator-column", "COL"),
        option("--label-column", "COL"),
        list_option("--bounds", "START,END"),
        *(one for one in (*options.COLUMNS, *options.READING) if one.name in _ALSO_OF_SPANS),
    ]
)
def spans(data: tuple[str, ...], json: bool, **given: Any) -> None:
    print_report(sheetgen.spans(*data, **given), SPANS, as_json=json, lang=given["lang"])


@click.command(
    params=[
        options.DATA,
        *options.WRITING,
        *options.COLUMNS,
        list_option("--predictions", "COLS"),
        list_option("--scores", "COLS"),
        list_option("--class-scores", "LABEL=COL,..."),
        option("--confidence", "COL"),
        option("--positive", "LABEL"),
        option("--threshold", "X", type=options.number),
        option("--fold", "COL"),
        switch("matrix"),
        choice("--gold-in", ["rows", "columns"]),
        options.COUNT_COLUMN,
        options.SPARE_ROWS,
        *options.READING,
    ]
)
def classifier(data: str, json: bool, class_scores: list[str] | None, **given: Any) -> None:
    with language(given["lang"]):
        columns = None if class_scores is None else by_class(class_scores)
    report = sheetgen.classifier(data, class_scores=columns, **given)
    print_report(report, CLASSIFIER, as_json=json, lang=given["lang"])


def by_class(entries: list[str]) -> dict[Any, str]:
    columns: dict[Any, str] = {}
    for entry in entries:
        label, _, column = entry.rpartition("=")  # a label such as <=50K has its own
        if not (label and column):
            raise InputError(t("classifier.input.class_scores", given=entry))
        if label in columns:
            raise InputError(t("classifier.input.class_twice"))
        columns[label] = column
    return columns


@click.command(
    params=[
        options.DATA,
        *options.WRITING,
        *options.COLUMNS,
        list_option("--features", "COLS"),
        option("--fold", "COL"),
        *options.DRAWING,
        option("--draws", "B", default=10),
        *options.READING,
    ]
)
def resample(data: str, json: bool, **given: Any) -> None:
    print_report(sheetgen.resample(data, **given), RESAMPLE, as_json=json, lang=given["lang"])


@click.command(
    params=[
        options.DATA,
        *options.WRITING,
        *options.COLUMNS,
        choice("--method", ["holdout", "kfold", "loo", "bootstrap"], "kfold"),
        *options.DRAWING,
        option("--draws", "B", type=int),
        *options.READING,
    ]
)
def split(data: str, json: bool, **given: Any) -> None:
    print_report(sheetgen.split(data, **given), (), as_json=json, lang=given["lang"])


@click.command(
    params=[
        click.Argument(["book"], type=Path),
        choice("--engine", ["formualizer", "libreoffice"], "formualizer"),
        options.LANG,
        options.JSON,
    ]
)
def check(book: Path, engine: Any, lang: str | None, json: bool) -> None:
    report = sheetgen.check(book, engine=engine, lang=lang)
    if json:
        print_json(report.to_json())
    else:
        with language(lang):
            print_headlines(report)
            for fault in report.faults:
                print(f"- {fault.message}")
            print(t("check.faulty" if report.faults else "check.sound", file=book, engine=engine))
    sys.exit(1 if report.faults else 0)


@click.command(params=[click.Argument(["book"]), *options.WRITING])
def gold(book: str, json: bool, **given: Any) -> None:
    print_report(sheetgen.gold(book, **given), (), as_json=json, lang=given["lang"])
