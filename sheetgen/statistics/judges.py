"""Models held against the annotators: by their majority, and by the alternative annotator test."""

from sheetgen.live.formula.distributions import TDIST
from sheetgen.live.formula.expression import Axis, Block, Expr, Source, firm, let, numbered
from sheetgen.live.formula.functions import (
    ABS,
    AND,
    AVERAGE,
    COUNT,
    COUNTIF,
    COUNTIFS,
    IF,
    ISNUMBER,
    MAX,
    MIN,
    OR,
    ROUND,
    SIGN,
    SQRT,
    STDEV,
    SUM,
    SUMIF,
    SUMPRODUCT,
)
from sheetgen.statistics.axes import Crossed
from sheetgen.statistics.kappa import beyond_chance
from sheetgen.statistics.sums import summed
from sheetgen.statistics.undefined import Guard, measure, or_one, unless

FEWEST_ITEMS = 30
FALSE_DISCOVERIES = 0.05


class Votes:
    """Each item's majority: the label with more votes than any other, if there is one."""

    def __init__(self, numbers: Source, annotator: Axis) -> None:
        """`numbers` has each annotator's label as a number, or empty text."""
        self.numbers, self.row = numbers, numbers.over(annotator)
        self.n_i = let("labels", COUNT(self.row))
        self.support = let("support", IF(numbers.eq(""), "", COUNTIF(self.row, numbers)))
        support = self.support.over(annotator)
        self.most = most = let("most", MAX(support))
        self.leaders = leaders = let("leaders", COUNTIF(support, most) / or_one(most))
        self.sum = let("their numbers", SUMIF(support, most, self.row) / or_one(most))
        self.majority = let("majority", IF(leaders.eq(1), self.sum, ""))

        # A leading label that loses this vote leaves the other leader, or must lead by two.
        still_leads = AND(leaders.eq(1), most > 1, COUNTIF(support, most - 1).eq(0))
        other_leader = firm(self.sum - numbers)  # whole numbers
        weakened = IF(leaders.eq(2), other_leader, IF(still_leads, numbers, ""))
        others = IF(self.support < most, self.majority, weakened)
        self.of_others = let("majority of the others", IF(numbers.eq(""), "", others))


class Match:
    """Some columns of answers against a majority. An answer that is no label is wrong."""

    def __init__(self, answers: Source, majority: Source, labels: Source, item: Axis) -> None:
        """All three are labels as numbers."""
        missing = OR(answers.eq(""), majority.eq(""))
        self.flags = let("flags", IF(missing, "", IF(answers.eq(majority), 1, 0)))
        flags, (label,) = self.flags.over(item), labels.ref.block.axes
        self.n = let("majority_accuracy_n", COUNT(flags))
        empty = Guard(self.n.eq(0), "no_majority")
        self.accuracy = measure("majority_accuracy", SUM(flags) / self.n, empty)

        self.given = let("given", COUNTIFS(answers.over(item), labels, flags, ">=0"))
        self.wanted = let("wanted", COUNTIFS(majority.over(item), labels, flags, ">=0"))
        missed = COUNTIFS(majority.over(item), labels, flags, 0) / self.wanted
        self.departures = measure(
            "departure_rate", missed, Guard(self.wanted.eq(0), "never_majority")
        )
        both = SUMPRODUCT(self.given.over(label), self.wanted.over(label))
        self.chance = let("chance", unless(both / self.n**2, empty))
        self.kappa = beyond_chance("majority_kappa", self.accuracy, self.chance, empty)


def duels_of(judge: Axis, annotator: Axis) -> Crossed:
    """Each judge with each annotator."""
    tags = [{"of": [*one["of"], *other["of"]]} for one in judge.tags for other in annotator.tags]
    return Crossed(judge, annotator, tags)


def lead_in_votes(duels: Crossed, votes: Votes, answers: Source) -> Block:
    """1 where more of the others side with the annotator than with the judge, -1 where fewer."""
    own, support, answer = map(duels.along, (votes.numbers, votes.support, answers))
    lead = IF(own.eq(answer), 0, SIGN(support - 1 - COUNTIF(votes.row, answer)))
    return let("lead", IF(OR(own.eq(""), answer.eq(""), votes.n_i < 2), "", lead))


class Gaps:
    """The root mean squared gap to the others' ratings is less for whoever is nearer their mean."""

    def __init__(self, duels: Crossed, ratings: Source, answers: Source) -> None:
        row, every = ratings.over(duels.inner), ratings.whole()
        compared = AND(ISNUMBER(ratings), COUNT(row) > 1)
        self.means = let(
            "mean of the others", IF(compared, (SUM(row) - ratings) / (COUNT(row) - 1), "")
        )
        self.span = let("span", MAX(every) - MIN(every))
        own, mean, answer = map(duels.along, (ratings, self.means, answers))
        lead = SIGN(ROUND((ABS(answer - mean) - ABS(own - mean)) / or_one(self.span), 9))
        self.lead = let("lead", IF(AND(ISNUMBER(mean), ISNUMBER(answer)), lead, ""))


class AlternativeTest:
    """Calderon, Reichart and Dror (2025). A tie is a win for both."""

    def __init__(self, duels: Crossed, lead: Block, epsilon: Expr, item: Axis) -> None:
        column = lead.over(item)
        self.n = n = let("items", COUNT(column))
        few = Guard(n < FEWEST_ITEMS, "few_duels")
        self.wins = let("judge wins", unless(COUNTIF(column, "<1") / n, few))
        self.mean = let("lead", unless(AVERAGE(column), few))
        self.sd = let("s", unless(STDEV(column), few))
        short = ROUND(self.mean - epsilon, 12)
        tail = TDIST(ABS(short) * SQRT(n) / self.sd, n - 1, 2) / 2
        is_constant = firm(self.sd.eq(0))  # leads are whole numbers
        p = IF(is_constant, IF(short < 0, 0, 1), IF(short < 0, tail, 1 - tail))
        self.p = measure("alternative_p", p, few)

        # Benjamini and Yekutieli (2001): the highest rank under its bar carries all lower ones.
        each = duels.runs(self.p)
        self.tested = m = let("annotators tested", COUNT(each))
        self.places = numbered("places", duels.inner)
        self.harmonic = let("harmonic", summed(self.places.whole() <= m, 1 / self.places.whole()))
        no_higher = firm(duels.along(each) <= self.p * (1 + 1e-9))
        self.rank = let("rank", unless(summed(no_higher), few))
        bar = FALSE_DISCOVERIES * self.rank / (duels.along(m) * duels.along(self.harmonic))
        self.bar = let("bar", unless(bar, few))
        is_under = ROUND(self.p - self.bar, 12) <= 0
        self.under = let("rank, if under", unless(IF(is_under, self.rank, 0), few))
        self.beaten = let("annotators beaten", MAX(duels.runs(self.under)))

        none = Guard(m.eq(0), "none_tested")
        self.advantage = measure("advantage_probability", AVERAGE(duels.runs(self.wins)), none)
        self.winning = measure("winning_rate", self.beaten / m, none, why=self.advantage.why)
