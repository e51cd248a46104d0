"""What stands in, under Pyodide, for what a browser lacks: threads, and formualizer."""

import concurrent.futures
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from types import ModuleType
from typing import Any

from sheetgen.app import ironcalc


class _AtOnce(Executor):
    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(*args, **kwargs))
        return future


def adapt(new_model: Callable[[str], ironcalc.IronModel]) -> None:
    """Call it before the service is imported."""
    vars(concurrent.futures)["ThreadPoolExecutor"] = _AtOnce
    ironcalc.IronCalculator.new_model = staticmethod(new_model)
    embedded = ModuleType("sheetgen.readback.recalc.embedded")
    vars(embedded).update(Calculator=ironcalc.IronCalculator)
    sys.modules[embedded.__name__] = embedded
