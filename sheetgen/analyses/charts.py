"""Charts of columns, sized for what they show."""

import textwrap
from collections.abc import Sequence
from os.path import commonprefix

from sheetgen.live.formula.expression import Axis
from sheetgen.live.workbook.spec import Chart, Ruler, Series
from sheetgen.locales import t

# Left to choose, programs start the axis just under the lowest column, which misleads.
BELOW_CHANCE = -0.2
_LONGEST_NAME = 28


def _room_for(names: Sequence[str], width: int) -> int:
    """The pixels that names take from the columns, beyond one line. Each has `width` of its own."""
    length = max(width // 7, 1)
    if all(len(word) <= length for name in names for word in name.split()):
        return 16 * max((len(textwrap.wrap(name, length)[1:]) for name in names), default=0)
    return min(5 * max(map(len, names)), 300)  # a word does not fit, so all are slanted


def shortened(names: Sequence[str]) -> list[str]:
    """For a legend. What long names have in common goes first, and then their middles."""
    if max(map(len, names)) <= _LONGEST_NAME:
        return list(names)
    start = len(commonprefix(names)) if names[1:] else 0  # noqa: RUF071
    start = max(start - _LONGEST_NAME // 3, 0)  # enough of it to read on from
    short = ["…" * bool(start) + name[start:] for name in names]
    half = _LONGEST_NAME // 2
    short = [x if len(x) <= _LONGEST_NAME else f"{x[:half]}…{x[1 - half :]}" for x in short]
    is_clear = len(set(short)) == len(set(names))
    return short if is_clear else [f"{number}. {x}" for number, x in enumerate(short, 1)]


def column_chart(key: str, x: str, along: Axis, series: Sequence[Series], low: float = 0) -> Chart:
    """Figures up to 1 at each position of `along`. Its texts are those under `key`."""
    title, description, y = (t(f"{key}.{text}") for text in ("title", "alt", "y"))
    width = min(max(720, 120 + 70 * along.size), 1200)
    names = [str(tag.get("label", " – ".join(tag.get("of", ())))) for tag in along.tags]
    height = 320 + _room_for(names, (width - 120) // along.size)
    scale = Ruler(y, low, 1, step=0.2)
    return Chart("columns", title, description, Ruler(x), scale, series, width, height)
