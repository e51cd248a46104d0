"""Time sheetgen, and write the tables of docs/performance.md.

usage: python benchmarks/run.py [TABLE...]

Needs LibreOffice, a Unix system, and a quiet machine for ten minutes.
"""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import lab
from bench import JOBS, STUDIES, VARIABLES, Bench, seconds

import sheetgen
from sheetgen.readback.recalc.libreoffice import find_soffice

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def machine(_):
    yield ["Processor", "Cores", "System", "Python", "LibreOffice"]
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    office = subprocess.check_output([find_soffice(), "--version"], text=True).split()[1]
    processor = model[1] if model else platform.machine()
    yield [processor, os.cpu_count(), platform.system(), platform.python_version(), office]


def race(bench):
    yield ["Workbook", "Items", "sheetgen, s", "Script and recalculation, s", "Ratio"]
    yield from (_race(bench, "lab sheets", items, 5) for items in (50, 2_000))
    yield from (_race(bench, job, 20_000, 3) for job in ("lab sheets", "full report", "ROC"))


def _race(bench, job, items, runs):
    data = bench.draw(job, items)
    bench.cli(job, data)
    bench.recalculation()  # sets up LibreOffice's profile
    pairs = []
    for _ in range(runs):
        # ROC formulas are themselves the cost, so there both sides are recalculated.
        ours = bench.cli(job, data)[0] + (bench.recalculation() if job == "ROC" else 0)
        pairs.append((ours, bench.baseline(job, data)[0] + bench.recalculation()))
    ratio = median(theirs / ours for ours, theirs in pairs)
    return [job, items, *map(median, zip(*pairs, strict=True)), f"{ratio:.1f}×"]


def commands(bench):
    yield ["Job", "Command, 60 items, s", "Python, s", "Command, 3,000 items, s", "Python, s"]
    for job in JOBS:
        yield [job, *_both_ways(bench, job, 60), *_both_ways(bench, job, 3_000)]
    row = ["check, of a full report"]
    for items in (60, 3_000):
        bench.api("full report", bench.draw("full report", items))
        sheetgen.check(bench.book)
        row += [
            min(bench.check()[0] for _ in range(2)),
            seconds(lambda: sheetgen.check(bench.book)),
        ]
    yield row


def formats(bench):
    yield ["Input", "Command, s", "Python, s"]
    for suffix in (".csv", ".jsonl", ".xlsx", ".ods", ".xls"):
        yield [suffix, *_both_ways(bench, "lab sheets", 20_000, suffix)]


def _both_ways(bench, job, items, suffix=".csv"):
    """The better of two runs: the first may compile or import modules."""
    data = bench.draw(job, items, suffix)
    runs = [(bench.cli(job, data)[0], bench.api(job, data)) for _ in range(2)]
    return map(min, zip(*runs, strict=True))


def growth(bench):
    yield ["Job", "Items", "Seconds", "×10", "Peak, MB", "File, MB"]
    sizes = {"ten annotators": 250_000, "25 annotators": 5_000, "resample": 3_000}
    sizes |= dict.fromkeys(["40 labels", "long excerpts", "crowd of 500", "measurements"], 20_000)
    for job in JOBS:
        items = sizes.get(job, 100_000)
        (before, _), (took, peak) = (
            bench.cli(job, bench.draw(job, n)) for n in (items // 10, items)
        )
        size = f"{bench.book.stat().st_size / 1e6:.1f}"
        yield [job, items, took, f"{took / before:.1f}", round(peak), size]
    checks = []
    for items in (2_000, 20_000):
        bench.cli("full report", bench.draw("full report", items))
        checks.append(bench.check())
    (before, _), (took, peak) = checks
    yield ["check, of a full report", items, took, f"{took / before:.1f}", round(peak), ""]


def spreadsheet(bench):
    yield ["Workbook", "Items", "Open, s", "Recalculate all, s", "Edit a label, s"]
    for items in (2_000, 20_000):
        data = bench.draw("lab sheets", items)
        for job in ("script", "lab sheets", "full report"):
            (bench.baseline if job == "script" else bench.cli)(job, data)
            runs = (bench.waits("Data!B20") for _ in range(3))
            yield [job, items, *map(median, zip(*runs, strict=True))]
    for job, items in {"25 annotators": 5_000, "40 labels": 20_000, "crowd of 500": 20_000}.items():
        bench.cli(job, bench.draw(job, items))
        yield [job, items, *bench.waits("Data!B20")]


def studies(bench):
    yield ["Workbook", "Items", "Python, s", "Ratio", "LibreOffice, s", "Ratio"]
    sizes = {"full report": 20_000, **dict.fromkeys(STUDIES, 5_000), "40 variables": 1_000}
    sizes["spans"] = 50_000
    full = None
    for job, items in sizes.items():
        data = bench.draw(job, items)
        took = min(bench.api(job, data) for _ in range(2)), bench.recalculation()
        full = full or (took[0], bench.recalculation())  # the first run set up the profile
        took = full if job == "full report" else took
        yield [
            job,
            items,
            *(x for t, of in zip(took, full, strict=True) for x in (t, f"{t / of:.1f}×")),
        ]
    data = bench.draw("40 variables", 1_000)
    options = {"output": bench.book, "force": True, "keep": ""}
    each = ([f"{name}_{who}" for who in "abc"] for name in VARIABLES)
    took = seconds(lambda: [sheetgen.agreement(data, annotators=own, **options) for own in each])
    yield ["40 variables, one by one", 1_000, took, f"{took / full[0]:.1f}×", "", ""]


def teaching(bench):
    yield ["Work", "Mode", "sheetgen, s", "LibreOffice, s"]
    for mode in ("graded", "practice"):
        (bench.folder / mode).mkdir()
        yield from lab.rows(bench.folder / mode, mode)


TABLES = {
    f.__name__: f
    for f in (machine, race, commands, formats, growth, spreadsheet, studies, teaching)
}


def markdown(rows):
    for number, row in enumerate(rows):
        cells = (format(cell, {float: ".2f", int: ","}.get(type(cell), "")) for cell in row)
        yield f"| {' | '.join(cells)} |\n"
        if number == 0:
            yield "|---" + "|--:" * (len(row) - 1) + "|\n"


def rewrite(name, bench):
    """The table that follows the comment `<!-- name -->`."""
    table = ""
    for line in markdown(TABLES[name](bench)):
        print(line, end="", flush=True)
        table += line
    before, after = re.split(rf"(?<=<!-- {name} -->\n)(?:\|.*\n)*", PAGE.read_text("utf-8"))
    PAGE.write_text(before + table + after, "utf-8")


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= TABLES.keys():
        sys.exit(f"{__doc__}\nTables: {', '.join(TABLES)}")
    with TemporaryDirectory() as scratch:
        # Modules are compiled once, as when a package is installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "compiled"))
        for wanted in sys.argv[1:] or TABLES:
            rewrite(wanted, Bench(Path(scratch)))
