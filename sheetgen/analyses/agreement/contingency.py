"""The contingency tables: against the gold, or else between annotators."""

from msgspec.structs import replace

from sheetgen.analyses.agreement.flags import flag_columns
from sheetgen.analyses.agreement.study import ItemStudy, PairedColumns
from sheetgen.analyses.contingency import contingency_grid, totals_check
from sheetgen.analyses.section import Check, Section, publish, sheet
from sheetgen.analyses.study import Contribution
from sheetgen.live.formula.expression import let
from sheetgen.live.formula.functions import ABS, COUNT, SUM, SUMPRODUCT
from sheetgen.live.workbook.spec import Highlight, Look, Published, Role
from sheetgen.live.workbook.tables import Column, count, name, table
from sheetgen.locales import t
from sheetgen.statistics.readings import sentence
from sheetgen.statistics.sums import summed


def contribute(study: ItemStudy) -> Contribution:
    section = None
    if study.with_gold:
        section = tables_section(study, study.with_gold, "contingency", Role.RESULT)
    elif study.pooled:
        section = _pooled_table(study)
    elif study.pairs:
        section = tables_section(study, study.pairs, "pairs", Role.RESULT)
        section = replace(section, sheet=replace(section.sheet, name=t("contingency.name")))
    notes = study.notes(no_pairs=study.annotator.size > 1 and not study.pairs, pooled=study.pooled)
    return Contribution(sections=[section], notes=notes if study.panel else ())


def tables_section(study: ItemStudy, pairing: PairedColumns, key: str, role: Role) -> Section:
    tables, first, second = pairing.tables, pairing.first, pairing.second
    grid = contingency_grid(tables, first.header, second.header, has_gold=bool(pairing.gold))
    both = summed(first.cells.over(study.item).ne(""), second.cells.over(study.item).ne(""))
    control, check = totals_check(tables, pairing.names, both)
    checks = [check]
    shown = flag_columns(study)
    flagged = shown and shown.pairing is pairing
    if shown and flagged:
        flags = shown.flags.flags.over(study.item)
        gaps = let("gaps", ABS(SUM(flags) - tables.agreements) + ABS(COUNT(flags) - tables.total))
        columns = [
            Column(t("contingency.control.table"), name(pairing.names)),
            Column(t("contingency.control.flags"), count(SUM(flags))),
            Column(t("contingency.control.gap"), count(gaps, Highlight(Look.FAULT, gaps.ne(0)))),
        ]
        control.append(table(pairing.axis, columns))
        checks.append(Check("flags", SUM(gaps.whole())))
    if pairing.gold:
        figures = publish(*[tables.accuracy] * (not flagged), tables.error_rate)
    else:
        figures = [Published("percent_agreement", tables.accuracy, tables.accuracy.why)]
    return Section(sheet(key, [grid, *control], role), figures, checks)


def _pooled_table(study: ItemStudy) -> Section:
    tables, gold = study.pooled, study.gold
    assert tables and gold
    grid = contingency_grid(tables, sentence("terms.all_annotators"), gold.header)
    labelled = SUMPRODUCT(gold.cells.over(study.item).ne("") * study.fleiss.n_i.over(study.item))
    control, check = totals_check(tables, t("terms.all_annotators"), labelled)
    figures = publish(*[tables.accuracy] * (not flag_columns(study)))
    return Section(sheet("contingency", [grid, *control]), figures, [check])
