"""Cohen's kappa token by token, where the files have tokens."""

from collections.abc import Iterator

import numpy as np

from sheetgen.analyses.inputs import across_labels, bands_parts, number_cell
from sheetgen.analyses.section import Section, publish, sheet, value_rows
from sheetgen.analyses.spans.study import SpanPairing, SpanStudy
from sheetgen.analyses.study import Contribution, Headline, shared
from sheetgen.live.formula.expression import Block, given, let
from sheetgen.live.formula.functions import COUNT, COUNTIF
from sheetgen.live.workbook.spec import Grid, Number, Part, Published
from sheetgen.live.workbook.tables import Column, caption, count, name, note, result, table, working
from sheetgen.locales import t
from sheetgen.statistics.overlaps import TokenKappa
from sheetgen.statistics.readings import Bands, landis_koch
from sheetgen.statistics.spans import mean_of_pairs
from sheetgen.statistics.undefined import Guard


@shared
def common_tokens(study: SpanStudy) -> Block | None:
    """Of each two extents that overlap."""
    tokens, overlaps = study.data.tokens, study.overlaps
    return given("tokens", tokens.of_overlaps, overlaps.axis) if tokens and overlaps else None


def contribute(study: SpanStudy) -> Contribution:
    tokens, marks, bands = study.data.tokens, study.marks, landis_koch()
    assert tokens
    lengths, common = study.items.block("tokens", tokens.of_extents), common_tokens(study)
    cell, check = number_cell(lengths, Number.COUNT, signed=False)
    # Tokens outside every span are in no row, so their number cannot follow who read what.
    written = given("unread", np.count_nonzero(study.data.codes == len(study.data.types)))
    now = let("unread", COUNTIF(marks.cells.whole(), marks.unread))
    changed = Guard(now.ne(written), "readers_changed")
    parts: list[Part] = []
    shares: list[Part] = []
    figures: list[Published] = []
    headlines = []
    for pairing in study.pairings:
        read = given("tokens", [tokens.read_by_both[x] for x in pairing.members], pairing.axis)
        overlaps = (study.overlaps, common) if study.overlaps and common else None
        kappa = TokenKappa(pairing.exact, lengths, overlaps, read, changed)
        figures += publish(kappa.kappa, of=pairing.gold)
        title = t("summary.against_gold" if pairing.gold else "summary.between")
        parts += [caption(title), _kappas(pairing, kappa, bands)]
        shares += _by_type(study, pairing, kappa)
        if not pairing.gold:
            mean = mean_of_pairs(kappa.kappa, pairing.axis)
            figures += publish(mean)
            parts.append(value_rows({"spans.tokens.mean": result(mean)}))
            pairs = COUNT(kappa.kappa.whole())
            headlines.append(Headline(mean.name, pairs, mean, bands.read(mean)))
    unread = value_rows(
        {"spans.tokens.unread_written": count(written), "spans.tokens.unread_now": count(now)}
    )
    return Contribution(
        sections=[Section(sheet("spans.tokens", [*parts, *shares, unread]), figures, [check])],
        headlines=headlines,
        data=[Column(t("spans.tokens.name"), cell)],
        settings=bands_parts(bands),
    )


def _kappas(pairing: SpanPairing, kappa: TokenKappa, bands: Bands) -> Grid:
    counts = {key: getattr(kappa, key) for key in ("tokens", "both", "same", "neither", "nested")}
    columns = [
        Column(pairing.title, name(pairing.names)),
        *(Column(t(f"spans.tokens.{key}"), count(x)) for key, x in counts.items() if x),
        Column(t("terms.observed"), working(kappa.observed)),
        Column(t("terms.chance"), working(kappa.chance)),
        Column(t("terms.cohen_kappa"), result(kappa.kappa)),
        Column(t("terms.reading"), note(bands.read(kappa.kappa))),
    ]
    return table(pairing.axis, columns)


def _by_type(study: SpanStudy, pairing: SpanPairing, kappa: TokenKappa) -> Iterator[Part]:
    names, whose = Column(pairing.title, name(pairing.names)), "gold" if pairing.gold else "pairs"
    for side, block in zip(("first", "second"), kappa.by_type, strict=True):
        yield caption(t(f"spans.{whose}.{side}_tokens"))
        yield across_labels(study.types, pairing.axis, names, count(block))
