"""Axes that are made of others."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from sheetgen.live.formula.expression import Axis, Ref, Source, index


class Pairs:
    """Annotators or models two by two."""

    def __init__(self, of: Axis) -> None:
        self._of, self.members = of, list(combinations(range(of.size), 2))
        tags = [{"of": [*of.tags[a]["of"], *of.tags[b]["of"]]} for a, b in self.members]
        self.axis = Axis("pair", len(tags), tags)

    def both(self, cells: Source) -> list[Ref]:
        """Those of the first of each pair, and those of the second."""
        sides = zip(*self.members, strict=True)
        return [cells.at(self._of, index(side, self.axis)) for side in sides]


class Crossed:
    """Each position of `outer` with each of `inner`, such as each model on each fold."""

    def __init__(self, outer: Axis, inner: Axis, tags: Sequence[Mapping[str, Any]] = ()) -> None:
        self.outer, self.inner = outer, inner
        self.axis = Axis(f"{outer.name} and {inner.name}", outer.size * inner.size, tags)
        positions = np.arange(self.axis.size)
        self._whole = index(positions, outer, inner)
        outers, inners = (index(x, self.axis) for x in np.divmod(positions, inner.size))
        self.parts = {outer: outers, inner: inners}

    def along(self, cells: Source) -> Source:
        """Cells of either axis, or of both, read along this one."""
        for axis, positions in self.parts.items():
            cells = cells.at(axis, positions) if axis in cells.dims else cells
        return cells

    def apart(self, cells: Source) -> Ref:
        """Cells of this axis, read along the two."""
        return cells.at(self.axis, self._whole)

    def runs(self, cells: Source) -> Ref:
        """For each position of `outer`, the range of its cells."""
        return self.apart(cells).over(self.inner)
