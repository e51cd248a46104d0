"""Who each judgement is by, and which item it is of, across the files of a study."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from sheetgen.data.cells import listed, quoted, shortened, tidy
from sheetgen.data.formats.exports.addresses import aliases, blotted
from sheetgen.data.formats.exports.model import Export, Judgement
from sheetgen.data.limits import MAX_ITEMS, guard_size
from sheetgen.data.tables.table import names_of_files
from sheetgen.errors import InputError
from sheetgen.locales import t

_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")  # Prodigy's name for one that has none
_LONGEST_NAME = 60


class Entry(Struct, frozen=True):
    who: str
    item: str
    judgement: Judgement
    export: Export

    @property
    def place(self) -> str:
        return self.export.place(self.judgement)


class Joined(Struct, frozen=True):
    entries: list[Entry]
    notes: list[str]
    gold: str | None  # who the gold's file became


def join(exports: Sequence[Export], gold: Export | None = None) -> Joined:
    every = [*exports, *filter(None, [gold])]
    tools = dict.fromkeys(t(f"exports.tool.{export.tool}") for export in every)
    notes = [t("exports.read_as", tools=", ".join(tools))]
    notes += (note for export in every for note in export.notes)
    if idle := [export for export in every if not any(map(_says_something, export.judgements))]:
        # doccano writes a file for each member of a project, those who only run it too.
        idle = [one for one in idle if one.tool == "doccano" or not one.judgements]
        notes += [t("exports.idle", files=listed(one.title for one in idle))] * bool(idle)
        every = [export for export in every if not any(export is one for one in idle)]
    if not every:
        raise InputError(t("exports.empty", file=exports[0].file))
    items = _items(every, notes)
    guard_size(every[0].file, "items", len({*(x for own in items for x in own)}), MAX_ITEMS)
    _check_shared(every, items)
    own = [(export, of) for export, of in zip(every, items, strict=True) if export is not gold]
    who = _annotators([export for export, _ in own], [of for _, of in own], len(every) > 1, notes)
    who += [["gold"] * len(items[-1])] * (every[-1] is gold)
    entries = [
        Entry(*fields, export)
        for export, names, of in zip(every, who, items, strict=True)
        for fields in zip(names, of, export.judgements, strict=True)
    ]
    return Joined(entries, [*map(blotted, notes)], "gold" if every[-1] is gold else None)


def _says_something(judgement: Judgement) -> bool:
    return bool(judgement.marks or any(judgement.labels.values()))


def _annotators(
    exports: Sequence[Export], items: Sequence[list[str]], are_several: bool, notes: list[str]
) -> list[list[str]]:
    """A file of one person's work is named after the file: on installs of their own, all have the
    same id."""
    files = names_of_files([(export.title, _by_folder(export)) for export in exports])
    who = []
    for export, file in zip(exports, files, strict=True):
        ids = [judgement.who for judgement in export.judgements]
        people = {"" if _SESSION.fullmatch(name) else name for name in set(ids)}
        is_named = export.tool in ("turk", "crowdflower", "argilla", "table")
        is_one = are_several and len(people) == 1 and not is_named
        who.append([file if is_one or not name else name for name in ids])
    if _share_ids(exports, who, items):
        who = [
            [name if name == file else f"{file} {name}" for name in names]
            for names, file in zip(who, files, strict=True)
        ]
    if hidden := aliases((name for names in who for name in names), "annotator"):
        notes.append(t("exports.aliases"))
    return [[hidden.get(name, name) for name in names] for names in who]


def _share_ids(
    exports: Sequence[Export], who: Sequence[list[str]], items: Sequence[list[str]]
) -> bool:
    """Whether one number stands for two people, as it does on two installs."""
    said: dict[tuple[str, str], tuple[Export, object]] = {}
    for export, names, of in zip(exports, who, items, strict=True):
        for name, item, one in zip(names, of, export.judgements, strict=True):
            if export.tool == "label_studio" and name.isdigit():
                own = one.labels, one.marks, one.data
                file, theirs = said.setdefault((name, item), (export, own))
                if file is not export and theirs != own:
                    return True
    return False


def _by_folder(export: Export) -> str:
    path = Path(export.file)
    return f"{path.absolute().parent.name}/{export.title}" if path.exists() else export.title


def _items(exports: Sequence[Export], notes: list[str]) -> list[list[str]]:
    """By id where the files agree on what each stands for, and else by what was shown."""
    ids = [[judgement.item for judgement in export.judgements] for export in exports]
    fields = _telling_fields(exports) if len(exports) > 1 else []
    shown = [
        {j.item: tuple(tidy(j.data.get(key, "")) for key in fields) for j in export.judgements}
        for export in exports
    ]
    if fields and not _ids_agree(shown):
        notes.append(t("exports.joined_by", headers=listed(fields)))
        numbered = [dict(_numbered(own)) for own in shown]
        keys = dict.fromkeys(key for own in numbered for key in own.values())
        names = dict(zip(keys, _names(" · ".join(content) for content, _ in keys), strict=True))
        return [[names[own[x]] for x in of] for own, of in zip(numbered, ids, strict=True)]
    hidden = aliases((item for of in ids for item in of), "item")
    return [[hidden.get(item, item) for item in of] for of in ids]


def _names(texts: Iterator[str]) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for text in map(blotted, texts):
        name = shortened(text, _LONGEST_NAME) or "?"
        uses[name] += 1
        yield name if uses[name] == 1 else f"{name} #{uses[name]}"


def _numbered(
    shown: dict[str, tuple[str, ...]],
) -> Iterator[tuple[str, tuple[tuple[str, ...], int]]]:
    """A text that was imported twice is two items, in their order."""
    uses: Counter[tuple[str, ...]] = Counter()
    for item in sorted(shown, key=lambda item: (len(item), item)):
        uses[shown[item]] += 1
        yield item, (shown[item], uses[shown[item]])


def _ids_agree(shown: Sequence[dict[str, tuple[str, ...]]]) -> bool:
    contents: dict[str, tuple[str, ...]] = {}
    ids: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for own in shown:
        if any(contents.setdefault(item, content) != content for item, content in own.items()):
            return False
    most: Counter[tuple[str, ...]] = Counter()
    for own in shown:
        most |= Counter(own.values())
        for item, content in own.items():
            ids[content].add(item)
    # One text under other ids in other files: rarely, it was imported twice and shared out.
    apart = sum(len(own) > most[content] for content, own in ids.items())
    uses = Counter(item for own in shown for item in own)
    return apart == 0 or 10 * apart < sum(n > 1 for n in uses.values())


def _telling_fields(exports: Sequence[Export]) -> list[str]:
    """The fewest fields that tell the items apart, the wordiest first."""
    tasks = [[*{j.item: j.data for j in export.judgements}.values()] for export in exports]
    common = set.intersection(*({key for data in own for key in data} for own in tasks))

    def distinct(keys: Sequence[str]) -> int:
        return sum(len({tuple(map(data.get, keys)) for data in own}) for own in tasks)

    def values(key: str) -> list[set[str]]:
        return [{data.get(key, "") for data in own} for own in tasks]

    def wordiness(key: str) -> tuple[bool, int, str]:
        own = values(key)
        is_shared = len(set().union(*own)) < sum(map(len, own))
        return is_shared, sum(len(text) for one in own for text in one if not text.isdigit()), key

    doubtful = set().union(*(export.mixed for export in exports))
    total = sum(map(len, tasks))
    # What takes few values may be a label, on which the files are meant to differ.
    usable = [key for key in common if key not in doubtful or 2 * distinct([key]) > total]
    fields: list[str] = []
    for key in sorted(usable, key=wordiness, reverse=True):
        is_wordy = all(wordiness(key)[:2])
        if not fields or (is_wordy and distinct([*fields, key]) > distinct(fields)):
            fields.append(key)
    return fields


def _check_shared(exports: Sequence[Export], items: Sequence[list[str]]) -> None:
    """A file of one annotator that meets no other has its own way of naming the items."""
    uses = Counter(item for own in items for item in set(own))
    for export, own in zip(exports, items, strict=True) if len(exports) > 1 else ():
        if len({*own}) == len(own) and all(uses[item] == 1 for item in own):
            ours = listed(next(other for other in items if other is not own)[:3])
            fields = {"theirs": listed(own[:3]), "ours": ours}
            raise InputError(t("input.join.no_match", file=export.file, **fields))


def contradiction(entry: Entry, earlier: Entry) -> InputError:
    names = {"name": quoted(entry.who), "item": quoted(entry.item)}
    return InputError(t("exports.twice", place=entry.place, earlier=earlier.place, **names))
