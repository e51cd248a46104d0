"""How many labels each worker of a crowd gave, and how many of them match the gold."""

from sheetgen.live.formula.columns import Frequency, but_last
from sheetgen.live.formula.expression import Block, Expr, let, numbered
from sheetgen.live.formula.functions import (
    ABS,
    COUNTA,
    COUNTIFS,
    IF,
    INDEX,
    MAX,
    SUM,
    SUMIF,
    SUMPRODUCT,
)
from sheetgen.live.formula.ranges import holds_number
from sheetgen.live.formula.trees import zero_after


class Searched:
    """Each worker is looked for in the range `who`, beside ranges of labels and of their flags."""

    def __init__(self, keys: Block, who: Expr, labels: Expr, flags: Expr | None) -> None:
        self.tallies = {"given": let("labels given", COUNTIFS(who, keys, labels, "<>"))}
        if flags is not None:
            self.tallies["compared"] = let("compared", COUNTIFS(who, keys, flags, ">=0"))
            self.tallies["right"] = let("right", SUMIF(who, keys, flags))
        self.faults = COUNTA(labels) - SUM(self.tallies["given"].whole())


class Binned:
    """The same in one pass over the labels, where workers are numbered from 1.

    The counts have a table of their own, since rows of an array formula cannot be sorted.
    """

    def __init__(self, keys: Block, who: Expr, labels: Expr, flags: Expr | None) -> None:
        self.axis = axis = keys.axes[0].twin("worker by number")
        self.numbers = numbered("numbers", axis)
        tests = {"given": labels.ne("")}
        if flags is not None:
            tests |= {"compared": holds_number(flags), "right": flags.eq(1)}
        self.counts = {
            key: let(key, Frequency(IF(test, who, ""), but_last(self.numbers), axis))
            for key, test in tests.items()
        }
        self.zero = let("zero", zero_after(*self.counts.values()))
        self.tallies = {
            key: let(key, INDEX(counts.whole(), keys) + self.zero)
            for key, counts in self.counts.items()
        }
        # A number that is no one's would be counted for the next worker up, or for the last.
        given = self.counts["given"].whole()
        rounded_up = SUMPRODUCT(self.numbers.whole(), given) - SUMIF(labels, "<>", who)
        past_the_last = IF(MAX(who) > MAX(self.numbers.whole()), 1, 0)
        self.faults = ABS(COUNTA(labels) - SUM(given)) + ABS(rounded_up) + past_the_last + self.zero
