"""The labels in a returned annotation workbook, by item, wherever its rows have been moved."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from sheetgen.analyses.teaching.labelling import sheet_key
from sheetgen.data.cells import identity
from sheetgen.data.model import GAP, Codes
from sheetgen.lab.returns.paper import Paper
from sheetgen.lab.returns.values import PaperValues
from sheetgen.live.references import Address, Area


class ReturnedLabels(Struct, frozen=True):
    codes: Codes  # the ticket's items × its members, then the gold
    unknown: list[str]  # the cells that hold something else than a label
    misplaced: list[Address]  # those that hold a label on a row that is not their annotator's


def labelled(labels: ReturnedLabels, paper: Paper) -> dict[str, tuple[int, int]]:
    """For each step that is labelling: the cells that earn its points, and of how many."""
    rows = [slice(member.first, member.first + member.count) for member in paper.ticket.members]
    runs = [(labels.codes[own, k], paper.secret_gold[own]) for k, own in enumerate(rows)]
    # A partner who did nothing costs the others no point.
    runs = [run for run in runs if (run[0] != GAP).any()] or runs
    given, secret = map(np.concatenate, zip(*runs, strict=True))
    earning = {
        "annotation": given != GAP,
        "matches": (given == secret)[secret != GAP],
        "adjudication": labels.codes[:, -1] != GAP,
    }
    return {step: (int(cells.sum()), len(cells)) for step, cells in earning.items()}


def labels_in(paper: Paper, reading: PaperValues) -> ReturnedLabels:
    ticket, exercise = paper.ticket, paper.exercise
    known = {identity(name): code for code, name in enumerate(ticket.labels)}
    item_of = {text: item for item, text in enumerate(ticket.items)}
    members = len(ticket.members)
    labels = ReturnedLabels(np.full((len(ticket.items), members + 1), GAP, np.int32), [], [])

    def is_due(item: int, position: int, code: int) -> bool:
        """On one of that member's rows, and not pasted over the holder's own label."""
        member = ticket.members[position]
        is_theirs = 0 <= item - member.first < member.count
        return is_theirs and labels.codes[item, position] in (GAP, code)

    def take(name: str, texts: str, columns: Sequence[int | None], first: int = 0) -> None:
        block, written = exercise.lesson.labels[name], reading.shown[exercise.lesson.texts[texts]]
        given = zip(paper.cells[block], reading.shown[block], strict=True)
        for n, (cell, value) in enumerate(given):
            row, column = divmod(n, len(columns))
            target, label = columns[column], "" if value is None else identity(str(value))
            if not cell or target is None or label == "":
                continue
            if label in known:
                item = item_of.get(str(written[row]), first + row)
                if name == "votes" and not is_due(item, column, known[label]):
                    labels.misplaced.append(cell)
                labels.codes[item, target] = known[label]
            elif not paper.formula(cell):
                labels.unknown.append(str(Area.of(cell)))

    blocks = exercise.lesson.labels
    for position, member in enumerate(ticket.members):
        if (key := sheet_key(position, ticket.holder)) in blocks:
            take(key, f"{key} excerpts", [position], member.first)
    width = blocks["votes"].axes[1].size  # the teacher's own annotators come last
    take("votes", "excerpts", [*range(members), *[None] * (width - members)])
    if "gold" in blocks:
        take("gold", "excerpts", [members])
    # A paste that starts too low runs over the end of the table.
    last_row = [
        cell
        for key, b in blocks.items()
        for cell in paper.cells[b][-(width if key == "votes" else 1) :]
    ]
    for sheet, row, column in filter(None, last_row):
        if identity(str(paper.book.stored.at(sheet, row + 1, column) or "")) in known:
            labels.misplaced.append((sheet, row + 1, column))
    return labels
