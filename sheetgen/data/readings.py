"""The readings of a doubtful table: how one is offered, and how each is tried first."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from sheetgen.data.arguments import arguments, command_line
from sheetgen.data.options import TableOptions
from sheetgen.errors import DoubtfulInput, InputError, Reading
from sheetgen.locales import t

_Options = TypeVar("_Options", bound=TableOptions)
_Dataset = TypeVar("_Dataset")

MOST_READINGS = 6
_MOST_TRIALS = 16


def offer(key: str, options: dict[str, Any], **fields: object) -> Reading:
    """`key` names its sentence among the `doubts.reading` texts."""
    return Reading(t(f"doubts.reading.{key}", **fields), options)


def offer_range(area: str, **more: Any) -> Reading:
    return offer("range", {"range": area, **more}, cells=area)


def doubt(key: str, readings: Iterable[Reading | None], **fields: object) -> DoubtfulInput:
    """`key` names its cause among the `doubts.cause` texts. The likeliest reading comes first."""
    return DoubtfulInput(t(f"doubts.cause.{key}", **fields), filter(None, readings))


def settled(read: Callable[[_Options], _Dataset], options: _Options) -> _Dataset:
    """What `read` gives. If it doubts, only readings that go through to the end are offered."""
    try:
        return read(options)
    except DoubtfulInput as error:
        cause, waiting = error.cause, list(error.readings)
    whole: list[Reading] = []
    blocked: tuple[Reading, InputError] | None = None
    for _ in range(_MOST_TRIALS):
        if not waiting or len(whole) == MOST_READINGS:
            break
        reading = waiting.pop(0)
        try:
            read(replace(options, **reading.options))
        except InputError as refusal:
            further = refusal.readings if isinstance(refusal, DoubtfulInput) else ()
            most = MOST_READINGS // 2 if waiting else MOST_READINGS  # leave room for the others
            waiting[:0] = [both(reading, more) for more in further[:most]]
            blocked = blocked or (None if whole or further else (reading, refusal))
        else:
            whole += [] if any(reading.options == one.options for one in whole) else [reading]
    # The user must hear why the likeliest reading is not on offer, unless one like it is.
    if blocked and not any(one.options.keys() >= blocked[0].options.keys() for one in whole):
        added = command_line(arguments(blocked[0].options))
        cause += "\n" + t("doubts.obstacle", options=added, refusal=blocked[1])
    raise as_commands(DoubtfulInput(cause, whole), ())


def both(reading: Reading, more: Reading) -> Reading:
    return Reading(f"{reading.meaning} {more.meaning}", {**reading.options, **more.options})


def as_commands(error: DoubtfulInput, command: Iterable[str]) -> DoubtfulInput:
    """The same doubt, each reading written out after the words of `command`."""
    words = list(command)
    lines = (command_line([*words, *arguments(one.options)]) for one in error.readings)
    readings = (one._replace(command=line) for one, line in zip(error.readings, lines, strict=True))
    return DoubtfulInput(error.cause, readings)
