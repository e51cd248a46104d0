"""What holds of every analysis and every figure that the catalogue declares."""

import random
from functools import cache
from itertools import count
from unittest.mock import patch

import numpy as np
import pytest
import set_peers
import span_peers
from books import assert_live, assert_portable, recomputed_with, stored
from catalogue_cases import CASES, LABELS, of_annotations
from msgspec.structs import replace
from peers import assert_agree

import sheetgen
from sheetgen.analyses import catalogue, size
from sheetgen.analyses.agreement import matrix_book
from sheetgen.analyses.study import Study
from sheetgen.built import BuiltBook
from sheetgen.data.datasets.matrix import Matrix
from sheetgen.locales import all_texts, language
from sheetgen.readback.recalc.engines import open_book
from sheetgen.result import Report

SCALES = ["nominal", "ordinal", "interval", "ratio"]
COUNTS = np.array([[7, 2, 0, 1], [1, 5, 3, 0], [0, 1, 6, 2], [0, 0, 0, 0]])
# Drawn partitions follow the order of the rows.
DRAWN = ("holdout_", "bootstrap_")
# First minus second.
SIGNED = ("bias", "lower_limit", "upper_limit", "auc_difference")
CASES_OF = {
    "SETS": ["sets"],
    "SPANS": ["spans"],
    "CLASSIFIER": ["models", "classes"],
    "RESAMPLE": ["methods"],
}
CASES_OF["AGREEMENT"] = [name for name in CASES if not any(name in x for x in CASES_OF.values())]


def identity(name, of=(), label=None, fold=None):
    return name, tuple(sorted(of)), *(None if x is None else str(x) for x in (label, fold))


def values(report):
    found = {identity(f.name, f.of, f.label, f.fold): f.value for f in report.figures}
    assert len(found) == len(report.figures), "two figures share an identity"
    return found


def names(metrics):
    return {metric.name + ending for metric in metrics for ending in ("", *metric.also)}


@pytest.fixture(scope="module")
def contributed():
    """The names that each entry has published, in all the workbooks of this module."""
    published, contributions = {}, Study.contributions

    def watched(study):
        each = contributions(study)
        for analysis in study.chosen:
            own = each[analysis.key]
            figures = [*own.data_figures, *(f for s in own.sections if s for f in s.figures)]
            published.setdefault(id(analysis), set()).update(f.name for f in figures)
        return each

    with patch.object(Study, "contributions", watched):
        yield published


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    return (folder / f"{number}.xlsx" for number in count())


@pytest.fixture(scope="module")
def build(paths, contributed):
    def build(case):
        columns = case.columns
        items = {"item": [f"i{k}" for k, _ in enumerate(next(iter(columns.values())))]}
        return case.command(items | columns, output=next(paths), **case.options)

    return build


@pytest.fixture(scope="module")
def built(build):
    return cache(lambda name: build(CASES[name]))


@pytest.fixture(scope="module")
def from_counts(paths, contributed):
    def from_counts(counts, scale, labels=LABELS, lang="en", **options):
        matrix = Matrix(labels=tuple(labels), positive=None, counts=counts, notes=())
        with language(lang):
            book, path = BuiltBook(matrix_book(matrix, scale, **options)), next(paths)
        path.write_bytes(book.content())
        return Report(output=path, figures=book.figures, inputs=book.inputs)

    return from_counts


@pytest.fixture(scope="module")
def oracles(built):
    def oracle(name):
        case = CASES[name]
        found = case.oracle(case.columns, case.options, built(name))
        return {identity(*key): x for key, x in found.items()} | {identity("failed_checks"): 0}

    return cache(oracle)


@pytest.mark.parametrize("name", CASES)
def test_each_figure_is_its_oracles(built, oracles, name):
    assert_agree(values(built(name)), oracles(name))
    assert_live(built(name).output)
    assert_portable(built(name).output)


def test_the_cases_are_of_the_whole_catalogue():
    assert {id(a) for key in CASES_OF for a in getattr(catalogue, key)} == {
        *map(id, catalogue.EVERYTHING)
    }


@pytest.mark.parametrize("workbook", CASES_OF)
def test_every_declared_figure_has_an_oracle_and_a_title(oracles, workbook):
    entries, cases = getattr(catalogue, workbook), CASES_OF[workbook]
    known = {key[0] for name in cases for key, x in oracles(name).items() if x is not None}
    metrics = [metric for analysis in entries for metric in analysis.metrics]
    assert names(metrics) - known - {"confidence_level"} == set()
    shown = {f"terms.{m.name}" for m in metrics if m.headline or m.coefficient or m.by_fold}
    assert shown - set(all_texts("en")) == set()


def test_each_entry_publishes_what_it_declares(built, from_counts, contributed):
    for name in CASES:
        built(name)
    from_counts(COUNTS, "interval")
    for entries in (getattr(catalogue, workbook) for workbook in CASES_OF):
        metrics = [metric for analysis in entries for metric in analysis.metrics]
        spreads = {f"{m.name}_{end}" for m in metrics if m.by_fold for end in ("mean", "sd")}
        for analysis in entries:
            allowed = (
                names(metrics) | spreads if "folds" in analysis.needs else names(analysis.metrics)
            )
            assert contributed[id(analysis)] - allowed == set(), analysis.key
        assert names(metrics) | spreads == set().union(*(contributed[id(a)] for a in entries))


def assert_same(found, expected, but=()):
    assert found.keys() == expected.keys()
    assert_agree(found, {key: x for key, x in expected.items() if not key[0].startswith(but)})


@pytest.mark.thorough
@pytest.mark.parametrize("name", CASES)
def test_the_order_of_the_items_changes_nothing(build, built, name):
    case = CASES[name]
    rows = list(zip(*case.columns.values(), strict=True))
    random.Random(0).shuffle(rows)
    columns = dict(zip(case.columns, map(list, zip(*rows, strict=True)), strict=True))
    assert_same(values(build(case._replace(columns=columns))), values(built(name)), DRAWN)


@pytest.mark.thorough
@pytest.mark.parametrize("name", CASES)
def test_the_order_of_the_annotators_or_models_changes_nothing(build, built, name):
    case, lists = CASES[name], ("annotators", "judges", "predictions", "scores", "features")
    options = {key: x[::-1] if key in lists else x for key, x in case.options.items()}
    mirrored = case._replace(columns=dict(reversed(case.columns.items())), options=options)
    assert_same(values(build(mirrored)), values(built(name)), SIGNED)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "name",
    ["nominal", "ordinal", "crowd", "judges", "models", "classes", "methods", "sets", "spans"],
)
def test_the_names_of_the_labels_change_nothing(build, built, name):
    labels = [*LABELS, "low", "high", *set_peers.LABELS, *span_peers.TYPES]
    case, new = CASES[name], {label: f"{label}*" for label in labels}

    def rename(cell):
        if isinstance(cell, dict):  # a span, or a token
            return cell | {key: new[cell[key]] for key in cell.keys() & {"label"}}
        if isinstance(cell, list):
            return [*map(rename, cell)]
        return cell if isinstance(cell, float) else new.get(cell, cell)

    columns = {header: rename(column) for header, column in case.columns.items()}
    renamed = {
        "labels": lambda labels: [new[label] for label in labels],
        "positive": new.get,
        "class_scores": lambda scores: {new[label]: h for label, h in scores.items()},
    }
    options = {key: renamed[key](x) if key in renamed else x for key, x in case.options.items()}
    found = values(build(case._replace(columns=columns, options=options)))
    found = {(n, of, label and label[:-1], fold): x for (n, of, label, fold), x in found.items()}
    assert_same(found, values(built(name)))


@pytest.mark.parametrize("name", [name for name in CASES_OF["AGREEMENT"] if name != "crowd"])
def test_items_with_one_label_or_none_change_nothing(build, built, name):
    case = CASES[name]
    report = build(case._replace(options=case.options | {"spare_rows": 4}))
    rows = len(case.columns["a"])
    cells = recomputed_with(report, {"a": {rows: 6, rows + 1: 6}, "b": {rows + 2: 1}})
    found = {identity(f.name, f.of, f.label): cells[f.cell] for f in report.figures}
    # Such items are among those that a figure could have used.
    counted = [key[0] for key in found if key[0].endswith("_total")]
    assert_same(found, values(built(name)), tuple(counted))
    # Nor the observed and chance agreements beside them, which the report does not list.
    before = stored(report.output)
    for cell in (f"Coefficients!{column}{row}" for column in "BCD" for row in range(1, 20)):
        assert cells[cell] == pytest.approx(before[cell]) or not before[cell], cell


def unfolded(counts, labels=LABELS):
    pairs = [(labels[r], labels[c]) for (r, c), n in np.ndenumerate(counts) for _ in range(n)]
    return dict(zip("ab", map(list, zip(*pairs, strict=True)), strict=True))


@pytest.mark.parametrize("scale", SCALES)
def test_a_table_of_counts_gives_the_figures_of_its_items(from_counts, scale):
    def assert_of(counts, found):
        oracle = of_annotations(unfolded(counts), {"labels": LABELS, "scale": scale})
        oracle = {identity(name, (), label): x for (name, _, label), x in oracle.items()}
        oracle |= {identity("failed_checks"): 0, identity("confidence_level"): 0.95}
        assert_agree(found, {key: oracle[key] for key in found})

    report = from_counts(COUNTS, scale)
    assert_of(COUNTS, values(report))
    wanted = {"cohen_kappa_low", "gwet_ac1_se", "krippendorff_alpha_high", "percent_agreement"}
    wanted |= {"cohen_kappa_quadratic_se"} if scale != "nominal" else set()
    assert wanted | ({"icc2_low"} if scale in SCALES[2:] else set()) <= {
        f.name for f in report.figures
    }
    assert_live(report.output)
    assert_portable(report.output)

    cells = recomputed_with(
        report, {str(label): COUNTS[k].tolist() for k, label in enumerate(LABELS)}
    )
    assert_of(COUNTS.T, {identity(f.name, f.of, f.label): cells[f.cell] for f in report.figures})


@pytest.mark.parametrize("part", catalogue.PARTS)
def test_each_part_of_a_table_of_counts_stands_alone(from_counts, part):
    report = from_counts(COUNTS, "ordinal", ["?", "<5", "a", "A"], parts=[part])
    assert report.figure("percent_agreement").value == 18 / 28
    assert_live(report.output)


def test_a_workbook_shows_how_its_data_was_read(from_counts):
    lines = ["=1+1", "--recode a=b"]
    path = from_counts(COUNTS, "nominal", reading=lines).output
    shown = [stored(path)[f"Summary!A{row}"] for row in range(1, 60)]
    assert shown[shown.index("How the data was read") + 1 :][:2] == lines
    assert "--recode a=b" in str(open_book(path).as_typed("sheetgen"))
    assert not sheetgen.check(path).faults


# Each limit, low enough for a small case to pass it. The others only refuse.
FORCED = {
    "paired_annotators": ("nominal", 2),
    "flagged_pairs": ("interval", 2),
    "listed_annotators": ("nominal", 2),
    "chart_series": ("nominal", 2),
    "chart_curves": ("models", 1),
    "chart_dots": ("measured", 5),
    "summarised_pairs": ("measured", 1),
    "ranked_items": ("measured", 5),
    "differences": ("measured", 5),
    "duels": ("judges", 5),
    "columns": ("judges", 5),
    "listed_confusions": ("nominal", 2),
    "recounted_scores": ("models", 5),
    "paired_scores": ("skipping", 5),
    "exact_labels": ("coded", 2),
    "ratio_labels": ("ratio", 2),
    "table_cells": ("nominal", 20),
    "summed_terms": ("nominal", 100),
    "searched_workers": ("crowd", 10),
    "ratio_cells": ("measured ratios", 10),
    "stepped_items": ("nominal", 10),
    "products": ("long", 2),
    "copied_labels": ("nominal", 10),
    "twins": ("nominal", 0),
    "twinned_cells": ("nominal", 0),
    "live_rows": ("models", 10),
    "chart_points": ("sorted once", 4),
    "live_with_spare_rows": ("spare", 10),
}


@pytest.fixture(scope="module")
def forced(build):
    """For each limit, a workbook within it and the same one past it."""
    nominal, models = CASES["nominal"], CASES["models"]
    awkward = {h: [x and f"{x}*" for x in column] for h, column in nominal.columns.items()}
    cases = CASES | {
        "coded": nominal._replace(columns=awkward, options={"annotators": [*"abc"]}),
        "long": nominal,
        "sorted once": models,
        "skipping": models._replace(
            columns=models.columns | {"p": [None, *models.columns["p"][1:]]}
        ),
        "spare": models._replace(options=models.options | {"spare_rows": 1}),
    }

    @cache
    def under(name, **limits):
        limits |= {"live_rows": 10} if name in ("sorted once", "skipping") else {}
        limits |= {"stepped_items": 10} if name == "long" else {}
        with patch.object(size, "LIMITS", replace(size.LIMITS, **limits)):
            return build(cases[name])

    return {
        limit: (under(name), under(name, **{limit: low})) for limit, (name, low) in FORCED.items()
    }


def test_every_limit_is_forced():
    in_their_own_tests = {"scores", "detailed_variables", "distinct_sets"}
    assert {*FORCED, *in_their_own_tests} == {*size.Limits.__struct_fields__}


@pytest.mark.thorough
@pytest.mark.parametrize("limit", FORCED)
def test_size_changes_the_shape_and_no_figure(forced, limit):
    small, large = forced[limit]
    assert small.output.read_bytes() != large.output.read_bytes()
    kept, before = values(large), values(small)
    # The mean of other flags is another figure.
    assert_agree(kept, {k: x for k, x in before.items() if k in kept and k[0] != "mean_agreement"})
    if {key[0] for key in before} - {key[0] for key in kept}:
        assert len(large.notes) > len(small.notes), "figures were left out with no word"
    assert_live(large.output)
    assert_portable(large.output)


def test_too_many_scores_are_refused(build):
    lowered = patch.object(size, "LIMITS", replace(size.LIMITS, scores=10))
    with lowered, pytest.raises(sheetgen.InputError, match="--scores"):
        build(CASES["models"])


@pytest.mark.thorough
def test_libreoffice_finds_the_same(built, forced, from_counts, libreoffice):
    """Of the formulas that no other test gives it."""
    reports = [built("classes"), forced["summed_terms"][1], forced["chart_points"][1]]
    reports.append(forced["stepped_items"][1])
    reports += [from_counts(COUNTS, scale, lang="fr") for scale in ("ordinal", "ratio")]
    for degenerate in (
        0 * COUNTS,
        np.diag([3, 0, 0, 0]),
        np.diag([1, 2, 0, 0]),
    ):
        reports.append(from_counts(degenerate, "interval"))
    assert_live([report.output for report in reports], libreoffice)
