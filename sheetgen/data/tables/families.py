"""Headers that are alike, as rater1 and rater2 are, or label_anna and label_ben."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sheetgen.data import words
from sheetgen.data.tables.column import DataColumn
from sheetgen.data.words import tokens

_MARK = "#"
_ROLES = words.ANNOTATOR | {"ann", "annot", "obs", "eval", "human"}

Patterns = dict[tuple[str, ...], list[DataColumn]]


def families(columns: Sequence[DataColumn]) -> list[list[DataColumn]]:
    """Groups of two or more, the largest first. A column may be in several, as tone_anna is."""
    numbered, named = _patterns(columns)
    found = list(numbered.values())
    memberships = Counter(c for group in _distinct([*found, *named.values()]) for c in group)
    for pattern, group in named.items():
        # Two people may share a first name or an initial, but not also their last with others.
        is_crossed = all(memberships[column] > 1 for column in group)
        is_worded = len("".join(pattern)) > 2 and (len(group) > 2 or _is_role(pattern))
        is_meant = is_crossed or is_worded or all("_" in column.header for column in group)
        # In label_1, label_2 and label_all, the numbers count.
        if is_meant and not any({*one} <= {*group} for one in numbered.values()):
            found.append(group)
    found = _distinct(found)
    sets = list(map(frozenset, found))

    def is_grid(members: frozenset[DataColumn]) -> bool:
        """As anna_tone_score and ben_topic_score are in one, by person and by variable."""
        inner = Counter(column for other in sets if other < members for column in other)
        return all(inner[column] > 1 for column in members)

    sets = [members for members in sets if not is_grid(members)]
    widest = {members for members in sets if not any(members < other for other in sets)}
    return sorted((group for group in found if frozenset(group) in widest), key=len, reverse=True)


def siblings(
    columns: Sequence[DataColumn], of: Sequence[DataColumn] | None = None
) -> set[DataColumn]:
    """Those headed like rater1 and rater2: like another of them, or like another one in `of`."""
    stems = {column: words.stem(column.written) for column in columns}
    models = set(columns if of is None else of)
    counts = Counter(stems[column] for column in models)
    return {c for c, stem in stems.items() if stem and counts[stem] > (c in models)}


def _patterns(columns: Sequence[DataColumn]) -> tuple[Patterns, Patterns]:
    """The headers that differ by a number or a letter; and those that start or end alike."""
    numbered: Patterns = {}
    named: Patterns = {}
    for column in columns:
        own = tokens(column.written)
        for at, token in enumerate(own):
            if token.isdigit() or len(token) == 1:
                numbered.setdefault((*own[:at], _MARK, *own[at + 1 :]), []).append(column)
        for cut in range(1, len(own)):
            for pattern in ((*own[:cut], _MARK), (_MARK, *own[cut:])):
                named.setdefault(pattern, []).append(column)
    for column in columns:  # label before label2 and label3, or before label.1 as pandas has it
        group = numbered.get((*tokens(column.written), _MARK), [])
        second = group[0].written if group else ""
        if (len(group) > 1 and tokens(second)[-1:] == ["2"]) or second.endswith(".1"):
            group.insert(0, column)
    return _shared(numbered), _shared(named)


def _shared(patterns: Patterns) -> Patterns:
    return {pattern: group for pattern, group in patterns.items() if len(group) > 1}


def _distinct(groups: Iterable[list[DataColumn]]) -> list[list[DataColumn]]:
    return list({frozenset(group): group for group in groups}.values())


def _is_role(pattern: tuple[str, ...]) -> bool:
    return words.has_word(" ".join(pattern), words.ANNOTATOR | words.LABEL)


def are_named_annotators(columns: Sequence[DataColumn]) -> bool:
    """Most are headed like rater1, Coder A or ann_2."""
    return 2 * sum(c.has_word(_ROLES) for c in columns) > len(columns)


def differ_by_annotator(columns: Sequence[DataColumn]) -> bool:
    """As tone_c1 and tone_c2 do, and tone_c1 and topic_c1 do not."""
    role = _ROLES | {"c", "r"}
    pairs = (pairwise(tokens(column.header)) for column in columns)
    found = [next((x for x in own if x[0] in role and x[1].isdigit()), None) for own in pairs]
    return None not in found and len(set(found)) == len(found)


def is_styled_apart(header: str, others: Sequence[str]) -> bool:
    """A phrase or a long word among short names, or another column's header with more to it."""
    own, theirs = tokens(header), list(map(tokens, others))
    if len(others) < 2 or not all(theirs):
        return False
    is_phrase = len(header.split()) > 1 and header.split()[-1].islower()
    are_names = all(other[:1].isupper() and not other.split()[-1].islower() for other in others)
    is_long = len(own) == 1 and len(header) > max(10, 2 * max(map(len, others)))
    extends = any(
        other == own[: len(other)] and len(own[-1]) > 2 and other != own for other in theirs
    )
    lacks_title = len({other[0] for other in theirs}) == 1 and own[:1] != theirs[0][:1]  # Dr, Prof
    return (is_phrase and are_names) or is_long or extends or lacks_title
