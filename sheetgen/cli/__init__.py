"""Arguments in, text out. Each command parses, calls the function of its name, and prints."""

import atexit
import gc
import io
import os
import sys

from sheetgen import progress
from sheetgen.errors import DoubtfulInput, InputError


def main() -> None:
    # Starting a pool of threads is half of numpy's import, and nothing here would use it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(2_000_000)  # imports and cells are many objects, and no garbage
    ended: list[int] = []
    atexit.register(_leave, ended)  # before any other, so that it runs after them
    try:
        _run()
    except SystemExit as stop:
        if isinstance(stop.code, int):
            ended.append(stop.code)
        raise


def _leave(ended: list[int]) -> None:
    """Without freeing every module and cell first, which is a twentieth of a run."""
    if ended:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(*ended)


def _run() -> None:
    from sheetgen.cli.group import app
    from sheetgen.cli.helping import describe

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to files and pipes in a code page that lacks most letters.
            encoding = "utf-8" if os.name == "nt" and not stream.isatty() else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    progress.shown.set(sys.stderr.isatty())
    describe(app, sys.argv[1:])
    try:
        app(prog_name="sheetgen", windows_expand_args=False)  # or --missing "*" would list files
    except InputError as error:
        _refuse(error)


def _refuse(error: InputError) -> None:
    if isinstance(error, DoubtfulInput) and all(reading.command for reading in error.readings):
        from sheetgen.cli.printing import print_json
        from sheetgen.data.readings import as_commands

        error = as_commands(error, ["sheetgen", *sys.argv[1:]])  # as it was typed
        if "--json" in sys.argv:
            print_json(error.to_json())
    print(f"sheetgen: {error}", file=sys.stderr)
    sys.exit(2)
