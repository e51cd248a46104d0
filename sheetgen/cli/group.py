"""The command `sheetgen`, which holds all the others."""

import click

from sheetgen import __version__
from sheetgen.cli.app import page
from sheetgen.cli.commands import agreement, check, classifier, gold, resample, spans, split
from sheetgen.cli.lab import lab

app = click.Group(
    "sheetgen",
    [agreement, spans, classifier, resample, split, check, gold, lab, page],
)
click.version_option(__version__)(app)
