"""What users type on the Data sheet, and what lets the sheet be read back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from sheetgen.analyses.common import Common
from sheetgen.analyses.inputs import annotator_headers, uncompleted, worker_headers
from sheetgen.analyses.section import Check, sheet
from sheetgen.data.model import GAP, Annotations, Crowd, Label, Tally
from sheetgen.data.tables.table import unique_names
from sheetgen.live.formula.expression import Block
from sheetgen.live.workbook.spec import Cell, Grid, Role, Sheet
from sheetgen.live.workbook.tables import Column
from sheetgen.locales import t


class Typed(Struct, frozen=True):
    columns: Sequence[Column]
    checks: Sequence[Check] = ()
    roles: Mapping[str, Any] = {}  # of its columns, as data/formats/own.py reads them

    def completed(
        self,
        data: Annotations,
        common: Common,
        values: Sequence[Label],
        cell: Callable[[Block], Cell] | None,
    ) -> "Typed":
        """With a column for the team's decisions, if there is no gold and a `cell` to type in.

        It stands beside the labels, so that a decision follows its item through a sort.
        """
        roles = dict(self.roles)
        if isinstance(data.votes, Tally):
            return replace(self, roles=roles | {"tallied": [*map(str, data.labels)]})
        headers = [*map(common.title, annotator_headers(data.votes))]
        roles["slots" if isinstance(data.votes, Crowd) else "panel"] = headers
        if isinstance(data.votes, Crowd) and data.votes.workers:
            roles |= {"by": worker_headers(data.votes), "workers": data.votes.workers}
        if data.categorical or data.sets:
            roles["known_labels"] = data.sets.labels if data.sets else data.labels
        if data.gold:
            roles["gold"] = common.title(data.gold.header)
        if data.judges:
            roles |= {"judges": data.judges.names, "epsilon": data.judges.epsilon}
        if data.gold or not cell:
            return replace(self, roles=roles)
        taken = [
            data.items.header,
            *(c.header for c in data.carried),
            *annotator_headers(data.votes),
        ]
        title = common.title(unique_names([*taken, t("gold.decision")])[-1])
        codes = np.full(len(data.items.cells), GAP) if data.decisions is None else data.decisions
        cells = cell(common.items.coded("decisions", codes, values))
        columns = [*self.columns, Column(uncompleted(title, values), cells)]
        return Typed(columns, self.checks, roles | {"decision": title})


def data_sheet(grid: Grid, typed: Sequence[Typed], definition: str = "") -> Sheet:
    page = replace(sheet("data", [grid], Role.INPUT), definition=definition)
    is_open = any("decision" in one.roles for one in typed)
    return replace(page, purpose=f"{page.purpose} {t('gold.help')}") if is_open else page
