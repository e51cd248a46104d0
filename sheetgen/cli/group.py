"""The command `sheetgen`, which holds all the others."""

import click

from sheetgen import __version__
from sheetgen.cli.agreement import agreement
from sheetgen.cli.app import page
from sheetgen.cli.check import check
from sheetgen.cli.classifier import classifier
from sheetgen.cli.gold import gold
from sheetgen.cli.lab import lab
from sheetgen.cli.resample import resample
from sheetgen.cli.spans import spans
from sheetgen.cli.split import split

app = click.Group(
    "sheetgen",
    [agreement, spans, classifier, resample, split, check, gold, lab, page],
)
click.version_option(__version__)(app)
