"""The texts of many cells that differ only by a few pieces, such as the rows of references."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetgen.live.formula.cells import each

# The same text in every cell; or texts, or row numbers, that broadcast over rows and columns.
Piece = str | NDArray[Any]

CELLS_AT_A_TIME = 30_000  # few enough for their texts to stay in the processor's cache
_LONGEST_NUMERAL = 7


class Pattern:
    def __init__(self, pieces: Iterable[Piece], height: int, width: int) -> None:
        self.height, self.width = height, width
        self.pieces: list[Piece] = []
        text = ""
        for piece in pieces:
            if isinstance(piece, str):
                text += piece
            elif piece.size == 1:
                text += str(piece.item())
            else:
                self.pieces += (text, piece) if text else (piece,)
                text = ""
        if text or not self.pieces:
            self.pieces.append(text)

    def texts(self) -> list[str]:
        """Row by row."""
        if len(self.pieces) == 1 and isinstance(self.pieces[0], str):
            return self.pieces * (self.height * self.width)  # type: ignore[return-value]
        return list(map("".join, zip(*map(self._spelt, self.pieces), strict=False)))

    def __iter__(self) -> Iterator[str]:
        """The same texts, never all in memory."""
        step = CELLS_AT_A_TIME // self.width + 1
        if self.height <= step:
            return iter(self.texts())
        starts = range(0, self.height, step)
        return chain.from_iterable(self.rows(start, start + step).texts() for start in starts)

    def rows(self, start: int, stop: int) -> "Pattern":
        if start == 0 and stop >= self.height:
            return self
        pieces = (p if isinstance(p, str) or len(p) == 1 else p[start:stop] for p in self.pieces)
        return Pattern(pieces, min(stop, self.height) - start, self.width)

    def respelt(self, change: Callable[[str], str]) -> list[Piece]:
        """The pieces, with their texts changed."""
        return [
            change(p) if isinstance(p, str) else each(change, p) if p.dtype == object else p
            for p in self.pieces
        ]

    def is_longer_than(self, limit: int) -> bool:
        """Whether any formula is. They are only spelt out if their longest pieces would be."""
        return sum(map(_longest, self.pieces)) > limit and max(map(len, self)) > limit

    def _spelt(self, piece: Piece) -> Iterable[str]:
        if isinstance(piece, str):
            return repeat(piece)
        if piece.dtype != object:
            piece = _numerals(int(piece.max()).bit_length())[piece]
        if piece.shape[1] < self.width:
            piece = piece.repeat(self.width, 1)
        texts: list[str] = piece.ravel().tolist()
        return texts if len(piece) == self.height else texts * self.height


def _longest(piece: Piece) -> int:
    if isinstance(piece, str):
        return len(piece)
    return max(map(len, piece.flat)) if piece.dtype == object else _LONGEST_NUMERAL


@cache
def _numerals(bits: int) -> NDArray[Any]:
    """Each row's number is spelt once, however many references it is in."""
    known = _numerals(bits - 1) if bits else np.empty(0, object)
    return np.append(known, np.array([*map(str, range(len(known), 2**bits))], dtype=object))
