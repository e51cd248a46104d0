"""Two raters' table of counts, which users edit."""

from sheetgen.analyses.agreement.study import TableStudy
from sheetgen.analyses.agreement.summary_sheet import share_in_words
from sheetgen.analyses.contingency import contingency_grid, counts_checks
from sheetgen.analyses.section import Section, sheet
from sheetgen.analyses.study import Contribution, Headline
from sheetgen.live.workbook.spec import Published, Role
from sheetgen.statistics.readings import sentence


def contribute(study: TableStudy) -> Contribution:
    tables, observed = study.pair.tables, study.pair.tables.accuracy
    grid = contingency_grid(
        tables, sentence("crosstab.first"), sentence("crosstab.second"), has_gold=False
    )
    figures = [Published("percent_agreement", observed, observed.why)]
    checks = counts_checks(tables, study.categories)
    words = share_in_words(observed, "summary.observed_reading")
    return Contribution(
        sections=[Section(sheet("crosstab", [grid], Role.INPUT), figures, checks)],
        headlines=[Headline("percent_agreement", tables.total.ref, observed, words)],
    )
