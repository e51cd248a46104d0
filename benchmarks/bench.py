"""The jobs that are timed, and the ways to time them."""

import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import inputs
import openpyxl

import sheetgen
from sheetgen.live.references import Area
from sheetgen.readback.recalc.libreoffice import Document, LibreOffice

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))

from editing import open_hidden, run_macro, type_in  # noqa: E402

HANDOUT = {"only": ["flags", "contingency", "scores", "fleiss"]}
ROC = {"scores": ["score"], "positive": "P"}
FOLDS = {"predictions": ["first", "second"], "fold": "fold"}
LONG = {"annotator_column": "worker", "label_column": "label"}
# A command, what draws its input from a number of items, and its options.
JOBS = {
    "lab sheets": ("agreement", inputs.annotations, HANDOUT),
    "full report": ("agreement", inputs.annotations, {}),
    "ten annotators": ("agreement", partial(inputs.annotations, annotators=10), {}),
    "40 labels": ("agreement", partial(inputs.annotations, labels=40), {}),
    "25 annotators": ("agreement", partial(inputs.annotations, annotators=25), {}),
    "long excerpts": ("agreement", partial(inputs.annotations, words=60), {}),
    "crowd of 500": ("agreement", inputs.crowd, LONG),
    "measurements": ("agreement", inputs.measurements, {"scale": "interval"}),
    "spans": ("spans", inputs.spans, {}),
    "ROC": ("classifier", inputs.scores, ROC),
    "two classifiers, five folds": ("classifier", inputs.predictions, FOLDS),
    "resample": ("resample", inputs.features, {}),
    "split": ("split", inputs.features, {}),
}


VARIABLES = [f"v{number}" for number in range(40)]
STUDIES = {
    "40 variables": ("agreement", inputs.variables, {"variable": VARIABLES}),
    "sets of 100 labels": ("agreement", inputs.label_sets, {"multi_label": ";"}),
    "sets of 10 labels": ("agreement", partial(inputs.label_sets, labels=10), {"multi_label": ";"}),
}


class Bench:
    def __init__(self, folder):
        self.folder, self.book = folder, folder / "book.xlsx"
        self.office = LibreOffice(folder / "profile", seconds=3600)

    def draw(self, job, items, suffix=".csv"):
        path = self.folder / f"input{'.jsonl' if job == 'spans' else suffix}"
        if suffix in (".ods", ".xls"):
            source = self.draw(job, items, ".xlsx")
            document = Document(source, source.read_bytes(), "xlsx")
            path.write_bytes(self.office.convert([document], suffix[1:])[0])
            return path
        return inputs.save((JOBS | STUDIES)[job][1](items), path)

    def cli(self, job, data):
        """Seconds and peak megabytes."""
        command, _, options = (JOBS | STUDIES)[job]
        flags = [
            f"--{key.replace('_', '-')}={value if isinstance(value, str) else ','.join(value)}"
            for key, value in options.items()
        ]
        return process("-m", "sheetgen", command, data, *flags, "--force", "-o", self.book)

    def api(self, job, data):
        command, _, options = (JOBS | STUDIES)[job]
        function = getattr(sheetgen, command)
        return seconds(lambda: function(data, output=self.book, force=True, **options))

    def check(self):
        return process("-m", "sheetgen", "check", self.book)

    def baseline(self, job, data):
        return process(
            HERE / "baseline.py", "roc" if job == "ROC" else "agreement", data, self.book
        )

    def recalculation(self):
        """Start LibreOffice, open, recalculate and save."""
        document = Document(self.book, self.book.read_bytes(), "xlsx")
        return seconds(lambda: bytes(self.office.convert([document])[0]))

    def waits(self, cell):
        """Inside LibreOffice: opening, a full recalculation, and giving `cell` another label."""
        sheet, row, column = next(Area.parse(cell).cells())
        with closing(openpyxl.load_workbook(self.book, read_only=True)) as book:
            label, *below = (
                x for (x,) in book[sheet].iter_rows(row, row + 99, column, column, True)
            )
        value = next(other for other in below if other not in (label, None))
        log = self.folder / "ticks.txt"
        lines = [f'Open "{log}" For Output As #1']
        for step in (open_hidden(self.book), "doc.calculateAll()", type_in(cell, value)):
            # Outside a window, cells are only brought up to date when asked.
            lines += ["start = GetSystemTicks()", step, "doc.calculate()"]
            lines.append("Print #1, GetSystemTicks() - start")
        run_macro([*lines, "Close #1", "doc.close(True)"], self.folder / "macros")
        return [int(ticks) / 1000 for ticks in log.read_text().split()]


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


# A process starts with its parent's peak memory, so a small one stands in between.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


def process(*arguments):
    """Seconds and peak megabytes of a Python process."""
    command = [sys.executable, "-c", MEASURE, sys.executable, *arguments]
    return [*map(float, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split())]
