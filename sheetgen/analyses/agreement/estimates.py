"""The statistics that several analyses read. Each is None where the data rules it out."""

from sheetgen.analyses import size
from sheetgen.analyses.agreement.study import AgreementStudy, ItemStudy, TableStudy
from sheetgen.analyses.study import shared
from sheetgen.errors import InputError
from sheetgen.live.formula.expression import Block
from sheetgen.live.formula.functions import SUMPRODUCT
from sheetgen.locales import t
from sheetgen.statistics import coefficients
from sheetgen.statistics.alpha import Alpha, LabelAlpha
from sheetgen.statistics.coefficients import Coefficients, ItemTerms, Terms
from sheetgen.statistics.conger import Conger, Shares
from sheetgen.statistics.crosstab import TableAlpha, TableTerms
from sheetgen.statistics.measurements import IntervalDistances, RatioDistances

Distances = LabelAlpha | TableAlpha | IntervalDistances | RatioDistances


@shared
def terms_of(study: AgreementStudy) -> Terms | None:
    if isinstance(study, TableStudy):
        return TableTerms(study.pair.fleiss)
    assert isinstance(study, ItemStudy)
    if not study.facts >= {"labels", "several"}:
        return None
    return ItemTerms(study.fleiss, inline=size.inlines_terms(study.item.size, study.label.size))


@shared
def shares_of(study: AgreementStudy) -> Shares | None:
    if not (isinstance(study, ItemStudy) and terms_of(study) and study.panel and study.votes):
        return None
    # The diagnosis is where they stand.
    return Shares(study.votes, study.categories, study.fleiss) if study.has("diagnosis") else None


@shared
def conger_of(study: AgreementStudy) -> Conger | None:
    terms, shares = terms_of(study), shares_of(study)
    if not (shares and isinstance(terms, ItemTerms) and isinstance(study, ItemStudy)):
        return None
    if not (study.votes and study.affords(study.annotator.size)):
        return None
    annotator, bands = study.annotator, study.kappa_bands
    inline = size.inlines_terms(study.item.size, annotator.size * study.label.size)
    return Conger(terms, shares, study.votes, annotator, study.categories, bands, inline=inline)


@shared
def distances_of(study: AgreementStudy) -> Distances | None:
    if isinstance(terms := terms_of(study), TableTerms):
        return TableAlpha(terms, study.categories, study.scale)
    assert isinstance(study, ItemStudy)
    if "several" not in study.facts:
        return None
    ratings, scale = study.ratings, study.scale
    if isinstance(terms, ItemTerms) and (
        scale != "ratio" or size.has_ratio_distances(study.label.size)
    ):
        return LabelAlpha(terms, study.categories, scale)
    if ratings and scale == "interval":
        return IntervalDistances(ratings)
    if ratings and size.pairs_ratings(study.item.size * study.annotator.size):
        return RatioDistances(ratings)
    if study.has("icc"):
        return None  # the correlations need no pairs
    raise InputError(
        t("options.ratio", cells=size.LIMITS.ratio_cells, labels=size.LIMITS.ratio_labels)
    )


def coincidences_of(study: AgreementStudy) -> Block | None:
    distances = distances_of(study)
    if isinstance(study, ItemStudy) and not study.affords(study.label.size):
        return None
    return distances.coincidences if isinstance(distances, LabelAlpha | TableAlpha) else None


@shared
def alpha_of(study: AgreementStudy) -> Alpha | None:
    if not (distances := distances_of(study)):
        return None
    total = distances.parts.total(distances.parts.within)
    if (matrix := coincidences_of(study)) and isinstance(distances, LabelAlpha | TableAlpha):
        total = SUMPRODUCT(matrix.whole(), distances.labels.distances.whole())
    return Alpha(distances.parts, total, study.standards.alpha_bands)


@shared
def coefficients_of(study: AgreementStudy) -> Coefficients | None:
    rows, labels, bands = [], study.categories.names, study.kappa_bands
    if terms := terms_of(study):
        conger = conger_of(study)
        rows = [
            coefficients.percent_agreement(terms),
            coefficients.fleiss_kappa(terms, bands),
            *([conger.coefficient] if conger else []),
            coefficients.brennan_prediger(terms, labels, bands),
            coefficients.gwet_ac1(terms, labels, bands),
        ]
    if alpha := alpha_of(study):
        rows.append(alpha.coefficient)
    return Coefficients(rows, study.confidence) if rows else None
