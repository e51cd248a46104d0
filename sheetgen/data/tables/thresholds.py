"""The bars that the tests of a table share. One that a single test uses stands beside it."""

# Rows: in so few, a pattern may be chance; in a short table, a weak one may be.
FEW_ROWS, SHORT_TABLE = 4, 8
MOST_PAIRED = 12  # columns that are compared two by two

# How alike cells are, as `likeness` measures it: 0 by chance, and 1 if they are the same.
HARDLY_ALIKE, SLIGHTLY_ALIKE, FAIRLY_ALIKE, CLEARLY_ALIKE, CLOSELY_ALIKE = 0.05, 0.1, 0.2, 0.3, 0.5

# The chance that a true annotator, or item, would seem so much to be computed from the others.
CERTAIN = 1e-4  # below it, a column is left out
UNLIKELY = 1e-3  # a row is asked about, and a flag is no prediction
SUSPECT = 3e-3  # a column is asked about
SUSPECT_IF_APART = 0.03  # the same, if a header, a title or its place already sets it apart


def are_labels(distinct: int, cells: int) -> bool:
    """Whether the texts of a column come back often enough, as names and sentences do not."""
    return distinct <= cells / 2 + 1
