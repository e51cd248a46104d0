"""What a command reports: the JSON of the command line, and the return value in Python."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Figure:
    """One result, and the cell whose formula gives it."""

    name: str
    value: float | None  # None: undefined, for `reason`
    cell: str
    of: tuple[str, ...] = ()
    label: str | None = None
    fold: str | None = None
    reason: str | None = None
    variable: str | None = None

    def identity(self) -> dict[str, Any]:
        keys = {"name": self.name, "of": [*self.of] or None, "label": self.label, "fold": self.fold}
        keys["variable"] = self.variable
        return {key: value for key, value in keys.items() if value is not None}

    def to_json(self) -> dict[str, Any]:
        reason = {"reason": self.reason} if self.value is None else {}
        return {**self.identity(), "value": self.value, **reason, "cell": self.cell}


@dataclass(frozen=True)
class Report:
    output: Path | None
    figures: tuple[Figure, ...] = ()
    inputs: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def figure(
        self,
        name: str,
        of: str | Iterable[str] = (),
        label: str | float | None = None,
        fold: str | int | None = None,
        variable: str | None = None,
    ) -> Figure:
        """The figure with this identity. The order of `of` does not matter."""
        headers = sorted([of] if isinstance(of, str) else of)
        tags = (None if key is None else str(key) for key in (label, fold, variable))
        wanted = (name, headers, *tags)
        for one in self.figures:
            if (one.name, sorted(one.of), one.label, one.fold, one.variable) == wanted:
                return one
        raise KeyError(wanted)

    def to_json(self) -> dict[str, Any]:
        return {
            "output": self.output and str(self.output),
            "inputs": self.inputs,
            "figures": [figure.to_json() for figure in self.figures],
            "notes": list(self.notes),
        }
