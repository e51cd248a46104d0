"""Agreement figures from peer libraries, keyed by name, `of` and label. None is undefined."""

import math
import os
import warnings
from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from statsmodels.stats import inter_rater


def key(name, *of, label=None):
    return name, tuple(sorted(of)), None if label is None else str(label)


def by_key(figures):
    return {key(figure.name, *figure.of, label=figure.label): figure for figure in figures}


def assert_agree(found, expected, tolerance=1e-9):
    """`found` maps keys to numbers, and to None or text where undefined."""
    assert expected, "nothing to compare"
    for name, wanted in expected.items():
        value = None if isinstance(found[name], str) else found[name]
        if wanted is None or math.isnan(wanted):
            assert value is None, name
        else:
            # A square root turns a variance's rounding error of 1e-16 into 1e-8.
            loose = name[0].endswith(("_se", "_low", "_high"))
            assert value == pytest.approx(wanted, abs=1e-6 if loose else tolerance), name


def quietly(function):
    def call(*arguments, **options):
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            return dict(function(*arguments, **options))

    return call


def shared(first, second):
    both = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    return [a for a, _ in both], [b for _, b in both]


def ranks(columns, labels):
    return {h: [None if x is None else labels.index(x) for x in c] for h, c in columns.items()}


@quietly
def against_gold(columns, labels):
    coded, every = ranks(columns, labels), range(len(labels))
    gold = coded.pop("gold")
    pooled = []
    for header, column in coded.items():
        given, truth = shared(column, gold)
        pooled += [a == b for a, b in zip(given, truth, strict=True)]
        if not given:
            yield from ((key(name, header), None) for name in ("accuracy", "macro_f1"))
            yield from ((key(name, header, "gold"), None) for name in ("fleiss_kappa",))
            continue
        yield key("accuracy", header), metrics.accuracy_score(truth, given)
        yield key("error_rate", header), metrics.zero_one_loss(truth, given)
        scores = metrics.precision_recall_fscore_support
        each = scores(truth, given, labels=every, zero_division=np.nan)
        for name, values in zip(("precision", "recall", "f1", "support"), each, strict=True):
            yield from ((key(name, header, label=labels[k]), values[k]) for k in every)
        for mean in ("macro", "weighted"):
            means = scores(truth, given, average=mean, zero_division=0)
            for name, value in zip(("precision", "recall", "f1"), means, strict=False):
                yield key(f"{mean}_{name}", header), value
        table, _ = inter_rater.aggregate_raters(np.array([given, truth]).T)
        yield key("fleiss_kappa", header, "gold"), inter_rater.fleiss_kappa(table)
    yield key("accuracy"), np.mean(pooled) if pooled else None


@quietly
def cohen(columns, labels, weightings=(None,)):
    coded = ranks(columns, labels)
    for pair in combinations(coded, 2):
        first, second = shared(*(coded[header] for header in pair))
        for weighting in weightings:
            name = f"cohen_kappa_{weighting}" if weighting else "cohen_kappa"
            yield key(f"{name}_n", *pair), len(first)
            if len({*first, *second}) < 2:
                yield from ((key(name + suffix, *pair), None) for suffix in ("", "_se", "_low"))
                continue
            every = list(range(len(labels)))
            kappa = metrics.cohen_kappa_score(first, second, labels=every, weights=weighting)
            table = metrics.confusion_matrix(first, second, labels=every)
            variance = inter_rater.cohens_kappa(table, wt=weighting).var_kappa
            se = math.sqrt(max(variance, 0))
            yield key(name, *pair), kappa
            yield key(f"{name}_se", *pair), se
            yield key(f"{name}_low", *pair), kappa - 1.959963984540054 * se
            yield key(f"{name}_high", *pair), min(1, kappa + 1.959963984540054 * se)


@quietly
def pairs(columns):
    every = []
    for pair in combinations(columns, 2):
        first, second = shared(*(columns[header] for header in pair))
        every += [a == b for a, b in zip(first, second, strict=True)]
        for name in ("percent_agreement", "mean_agreement"):
            yield key(name, *pair), metrics.accuracy_score([*map(str, first)], [*map(str, second)])
    yield key("mean_agreement"), np.mean(every)


def irrcac(columns, labels, weights="identity"):
    # irrCAC pins old releases of numpy and SciPy, so it is installed apart, with --no-deps.
    if not os.environ.get("CI"):
        pytest.importorskip("irrCAC", reason="run: pip install --no-deps irrCAC")
    from irrCAC.raw import CAC

    frame = pd.DataFrame(ranks(columns, labels), dtype=float)
    frame = frame.dropna(thresh=2).dropna(axis=1, how="all").reset_index(drop=True)
    return CAC(frame, weights, categories=list(range(len(labels))), digits=13)


def with_interval(name, result):
    estimate = result["est"]
    values = (estimate["coefficient_value"], estimate["se"], *estimate["confidence_interval"])
    for suffix, value in zip(("", "_se", "_low", "_high"), values, strict=True):
        yield key(name + suffix), value


def pairable(columns):
    rows = ([x for x in row if x is not None] for row in zip(*columns.values(), strict=True))
    return [row for row in rows if len(row) > 1]


def _used(columns):
    return {x for row in pairable(columns) for x in row}


@quietly
def fleiss(columns, labels):
    defined = pairable(columns) and len(_used(columns)) > 1
    estimate = irrcac(columns, labels).fleiss()["est"] if defined else {}
    yield key("fleiss_kappa"), estimate.get("coefficient_value")


@quietly
def coefficients(columns, labels):
    """Needs two items with two labels, and two labels in use."""
    cac = irrcac(columns, labels)
    methods = {"fleiss_kappa": cac.fleiss, "conger_kappa": cac.conger}
    for name, method in (methods | {"brennan_prediger": cac.bp, "gwet_ac1": cac.gwet}).items():
        yield from with_interval(name, method())
        yield key(f"{name}_n"), len(pairable(columns))
    yield key("percent_agreement"), cac.fleiss()["est"]["pa"]
    # A plain mean over the items, with its usual error.
    each = [np.mean([a == b for a, b in combinations(row, 2)]) for row in pairable(columns)]
    mean, se = np.mean(each), stats.sem(each)
    margin = stats.t.ppf(0.975, len(each) - 1) * se
    ends = {"n": len(each), "se": se, "low": mean - margin, "high": min(mean + margin, 1)}
    yield from ((key(f"percent_agreement_{end}"), value) for end, value in ends.items())
    yield key("unanimous_agreement"), np.mean([len(set(row)) == 1 for row in pairable(columns)])


@quietly
def diagnosis(columns, labels):
    for label in labels:
        yes_no = {h: [None if x is None else x == label for x in c] for h, c in columns.items()}
        yield key("fleiss_kappa", label=label), *fleiss(yes_no, [False, True]).values()
    for header in columns if len(columns) > 2 else ():
        others = {h: column for h, column in columns.items() if h != header}
        yield key("fleiss_kappa_without", header), *fleiss(others, labels).values()


@quietly
def alpha(columns, labels, scale):
    rows = pairable(columns)
    if len({x for row in rows for x in row}) < 2:
        yield key("krippendorff_alpha"), None
        return
    counts = np.array([[row.count(label) for label in labels] for row in rows])
    points = np.array(labels if scale in ("interval", "ratio") else range(len(labels)), dtype=float)
    value = krippendorff.alpha(value_counts=counts, value_domain=points, level_of_measurement=scale)
    if len(rows) > 1:
        if scale == "ordinal":
            points = counts.sum(axis=0).cumsum() - counts.sum(axis=0) / 2
        gaps = points[:, None] - points
        if scale == "ratio":
            gaps = np.nan_to_num(gaps / (points[:, None] + points))
        distances = (gaps != 0) * 1.0 if scale == "nominal" else gaps**2
        cac = irrcac(columns, labels, 1 - distances / distances.max())
        yield from with_interval("krippendorff_alpha", cac.krippendorff())
    yield key("krippendorff_alpha"), value
    yield key("krippendorff_alpha_n"), len(rows)


@quietly
def icc(columns):
    import pingouin

    pingouin.options["round.column.CI95"] = 12
    complete = pd.DataFrame(columns, dtype=float).dropna().reset_index().melt("index")
    table = pingouin.intraclass_corr(complete, "index", "variable", "value")
    names = ("icc1", "icc2", "icc3", "icc1k", "icc2k", "icc3k")
    for name, value, (low, high) in zip(names, table["ICC"], table["CI95"], strict=True):
        yield from ((key(name), value), (key(f"{name}_low"), low), (key(f"{name}_high"), high))
        yield key(f"{name}_n"), complete["index"].nunique()
        yield key(f"{name}_total"), len(pd.DataFrame(columns, dtype=float).dropna(how="all"))
    yield key("sem"), math.sqrt(complete.groupby("index")["value"].var().mean())
