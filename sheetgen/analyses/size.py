"""Every choice that the size of the data makes. No statistic sees these, and tests lower them."""

from msgspec import Struct

from sheetgen.data.limits import guard_size
from sheetgen.data.model import MANY_ANNOTATORS


class Limits(Struct, frozen=True):
    """Each is the most that keeps the shape of a small workbook."""

    # What a reader can take in.
    paired_annotators: int = MANY_ANNOTATORS
    flagged_pairs: int = 15
    listed_annotators: int = 30
    detailed_variables: int = 12
    chart_series: int = 8
    chart_curves: int = 24  # eight colours in three kinds of line
    chart_points: int = 150  # more are slow to draw, and look no different
    chart_dots: int = 2_000
    summarised_pairs: int = 6
    listed_confusions: int = 5
    # What fits a sheet of 16,384 columns.
    columns: int = 10_000  # of one kind

    # What fits a formula of 8,192 characters, where it has a term for each label.
    exact_labels: int = 30
    ratio_labels: int = 80
    products: int = 32  # of up to 200 characters each

    # What a spreadsheet recalculates in a few seconds.
    table_cells: int = 500_000
    summed_terms: int = 20_000_000  # of one table whose every cell runs over all items
    searched_workers: int = 4_000_000  # workers × labels given, which each of them runs over
    ratio_cells: int = 4_000  # each is compared with every other
    distinct_sets: int = 1_000  # each is compared with every other
    ranked_items: int = 500  # each measurement is ranked against its whole column
    differences: int = 250_000  # one for each item and pair of annotators
    duels: int = 1_000_000  # one for each item, judge and annotator
    recounted_scores: int = 6_000  # items × pairs of curves, each pair counted by COUNTIFS
    paired_scores: int = 100_000  # the same by FREQUENCY
    stepped_items: int = 5_000  # one edit changes three terms of every item
    copied_labels: int = 20_000
    live_rows: int = 2_000  # sorting by formula takes quadratic time
    live_with_spare_rows: int = 5_000  # slow, but spare rows are of no use unless new scores count
    scores: int = 300_000

    # What Watch works out again to notice a pasted value. Sheets that need more are locked.
    twins: int = 5_000
    twinned_cells: int = 4_000_000  # that they read


LIMITS = Limits()


def pairs_annotators(annotators: int) -> bool:
    return annotators <= LIMITS.paired_annotators


def flags_pairs(pairs: int) -> bool:
    return pairs <= LIMITS.flagged_pairs


def lists_annotators(annotators: int) -> bool:
    return annotators <= LIMITS.listed_annotators


def details_variables(variables: int) -> bool:
    """Whether each variable of a codebook has its diagnosis and the tables of each pair."""
    return variables <= LIMITS.detailed_variables


def charts_series(series: int) -> bool:
    return series <= LIMITS.chart_series


def charted_curves(curves: int) -> int:
    return min(curves, LIMITS.chart_curves)


def charted_points(thresholds: int) -> int:
    return min(thresholds, LIMITS.chart_points)


def charted_dots(items: int) -> int:
    return min(items, LIMITS.chart_dots)


def summarised_pairs(pairs: int) -> int:
    """How many pairs of instruments get a plot, and a row of the Summary."""
    return min(pairs, LIMITS.summarised_pairs)


def listed_confusions(labels: int) -> int:
    return min(labels * (labels - 1) // 2, LIMITS.listed_confusions)


def ranks_measurements(items: int) -> bool:
    return items <= LIMITS.ranked_items


def has_differences(items: int, pairs: int) -> bool:
    return items * pairs <= LIMITS.differences


def has_duels(items: int, duels: int) -> bool:
    return items * duels <= LIMITS.duels and duels <= LIMITS.columns


def recounts_scores(items: int, pairs: int) -> bool:
    return items * pairs <= LIMITS.recounted_scores


def pairs_scores(items: int, pairs: int) -> bool:
    return items * pairs <= LIMITS.paired_scores and 20 * pairs <= LIMITS.columns


def spells_out(labels: int) -> bool:
    """Whether a label's code has an EXACT for each label."""
    return labels <= LIMITS.exact_labels


def has_ratio_distances(labels: int) -> bool:
    return labels <= LIMITS.ratio_labels


def pairs_ratings(cells: int) -> bool:
    return cells <= LIMITS.ratio_cells


def has_tables(tables: int, labels: int) -> bool:
    return tables * labels**2 <= LIMITS.table_cells


def sums_over_items(items: int, cells: int) -> bool:
    """Whether a table of so many cells may run over all the items in each."""
    return items * cells <= LIMITS.summed_terms


def searches_workers(workers: int, cells: int) -> bool:
    """Whether the Data sheet names them. Or else it numbers them, and one pass counts them all."""
    return workers * cells <= LIMITS.searched_workers


def compares_sets(sets: int, pairs: int) -> bool:
    """`pairs` is of two annotators' sets for one item."""
    return sets <= LIMITS.distinct_sets and pairs <= LIMITS.table_cells


def set_places(largest: int, labels: int) -> int:
    """How many labels a cell may hold, which leaves room to add some."""
    return min(largest + 2, labels)


def set_rows(sets: int, spare_cells: int) -> int:
    """How many different sets are listed, which leaves room for new ones."""
    return max(min(sets + spare_cells, LIMITS.distinct_sets), sets) + 50


def matches_overlaps(pairs: int, overlaps: int) -> bool:
    """Whether each overlap of two spans may have cells for each pair of annotators."""
    return pairs * overlaps <= LIMITS.table_cells


def affords_spans(pairs: int, types: int, extents: int) -> bool:
    """Each pair counts each type over all the extents."""
    return pairs * extents <= LIMITS.summed_terms and pairs * types * 10 <= LIMITS.table_cells


def inlines_terms(items: int, products: int) -> bool:
    """Whether the sums over items spell out a term, of so many products, in place of its column."""
    return items > LIMITS.stepped_items and products <= LIMITS.products


def copies_labels(cells: int) -> bool:
    """Whether the list of disagreements repeats each annotator's label."""
    return cells <= LIMITS.copied_labels


def live_rows(*, spare: bool) -> int:
    """Up to so many rows, thresholds sort themselves, and each step of a curve has a column."""
    return LIMITS.live_with_spare_rows if spare else LIMITS.live_rows


def twins_budget(rows: int) -> tuple[int, int]:
    """How many formulas, and how many cells that they read: few, where edits are slow already."""
    return LIMITS.twins, LIMITS.twinned_cells // (1 if rows <= LIMITS.stepped_items else 8)


def guard_classifier(matrices: int, labels: int, scores: int, folds: int) -> None:
    """Refuse what no other shape could hold. Folds double the formulas of a score."""
    guard_size("--predictions", "matrices", matrices * (folds + 1) * labels**2, LIMITS.table_cells)
    guard_size("--scores", "scores", scores, LIMITS.scores // 2 if folds else LIMITS.scores)
