"""Random sets of labels, and what NLTK, krippendorff and scikit-learn make of them."""

import random
from itertools import combinations

import krippendorff
import numpy as np
import peers
from nltk.metrics import AnnotationTask, jaccard_distance, masi_distance
from sklearn import metrics
from statsmodels.stats.inter_rater import fleiss_kappa

LABELS = ["cost", "<5", "a*", "très long", "7", "x😀"]
DISTANCES = {"alpha_jaccard": jaccard_distance, "alpha_masi": masi_distance}
SCORES = ("precision", "recall", "f1")


def drawn(seed, headers="abc", items=14, gaps=0.15):
    draw = random.Random(seed)

    def noisy(truth):
        kept = {x for x in LABELS if (x in truth) != (draw.random() < 0.15)}
        return None if draw.random() < gaps else draw.sample(sorted(kept), len(kept))

    truths = [draw.sample(LABELS, draw.randrange(4)) for _ in range(items)]
    return {header: [*map(noisy, truths)] for header in headers}


def between(columns):
    votes = {header: column for header, column in columns.items() if header != "gold"}
    given = [
        (who, item, frozenset(labels))
        for who, column in votes.items()
        for item, labels in enumerate(column)
        if labels is not None
    ]
    found = {}
    for name, distance in DISTANCES.items():
        task = AnnotationTask(given, lambda a, b, distance=distance: distance(a, b) if a | b else 0)
        found[name, (), None] = task.alpha()
    rows = [[set(x) for x in row if x is not None] for row in zip(*votes.values(), strict=True)]
    pairs = [[a == b for a, b in combinations(row, 2)] for row in rows if len(row) > 1]
    found["exact_agreement", (), None] = np.mean([*map(np.mean, pairs)])
    for label in LABELS:
        has = 1.0 * np.array(
            [[np.nan if x is None else label in x for x in c] for c in votes.values()]
        )
        if len({label in one for row in rows if len(row) > 1 for one in row}) == 2:
            alpha = krippendorff.alpha(has, level_of_measurement="nominal")
            found["krippendorff_alpha", (), label] = alpha
            if not np.isnan(has).any():
                counts = np.column_stack([has.sum(0), (1 - has).sum(0)])
                found["fleiss_kappa", (), label] = fleiss_kappa(counts)
    return found


def intervals(columns):
    """By irrCAC, for which each set is a category, and NLTK's distances are weights."""
    votes = {
        header: [None if x is None else frozenset(x) for x in column]
        for header, column in columns.items()
        if header != "gold"
    }
    sets = [*dict.fromkeys(x for column in votes.values() for x in column if x is not None)]
    exact = peers.coefficients(votes, sets).items()
    found = {
        peers.key(name.replace("percent", "exact")): x
        for (name, *_), x in exact
        if "percent" in name
    }
    for name, distance in DISTANCES.items():
        weights = np.array([[1 - distance(a, b) if a | b else 1 for a in sets] for b in sets])
        found |= peers.with_interval(name, peers.irrcac(votes, sets, weights).krippendorff())
        found[peers.key(f"{name}_n")] = len(peers.pairable(votes))
    return found


def against_gold(columns, who):
    pairs = [p for p in zip(columns["gold"], columns[who], strict=True) if None not in p]
    used = [x for x in LABELS if any(x in one for pair in pairs for one in pair)]
    truth, given = ([[x in pair[side] for x in used] for pair in pairs] for side in (0, 1))
    found = {("accuracy", (who,), None): metrics.accuracy_score(truth, given)}
    for mean in ("micro", "macro", "weighted"):
        scores = metrics.precision_recall_fscore_support(
            truth, given, average=mean, zero_division=0
        )
        found |= {(f"{mean}_{k}", (who,), None): x for k, x in zip(SCORES, scores, strict=False)}
    each = metrics.precision_recall_fscore_support(truth, given, zero_division=np.nan)
    for name, scores in zip((*SCORES, "support"), each, strict=True):
        found |= {(name, (who,), k): x for k, x in zip(used, scores, strict=True) if x == x}
    return found


def expected(columns):
    each = (against_gold(columns, who) for who in "abc") if "gold" in columns else ()
    return between(columns) | {key: x for found in each for key, x in found.items()}
