"""The targets of a spec or a lock, by name: choosing among them, and going through them."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from resolver.findings import InvalidInput, Refusal, error, format_targets, join_words, name_targets

T = TypeVar("T")
U = TypeVar("U")

#: A value for each target, by its name. A spec with no `targets` has one, under None.
ByTarget = Mapping[str | None, T]
SETTING = "ENVRESOLVE_TARGET"


def find_asked(names: Collection[str | None], flag: str | None) -> str | None:
    """Return the target that `--target` or the variable names, if either does. Raise InvalidInput if it is not there.

    The variable is set for a whole shell, so a spec with no targets is none of its business.
    """
    asked = flag if flag is not None or None in names else os.environ.get(SETTING) or None
    if asked is None or asked in names:
        return asked
    message = f"{SETTING if flag is None else '--target'}: there is no target `{asked}`"
    if None in names:
        raise InvalidInput(error("unknown-target", f"{message}, as the spec has no `targets`", "Leave the flag out."))
    raise InvalidInput(
        error("unknown-target", f"{message}, only {join_words(names)}", f"Use {join_words(names, 'or')}.")
    )


def select_asked(targets: ByTarget[T], flag: str | None) -> ByTarget[T]:
    """Return the target that is asked for, or else all of them."""
    asked = find_asked(targets, flag)
    return targets if asked is None else {asked: targets[asked]}


def select_judged(targets: ByTarget[T], flag: str | None) -> ByTarget[T]:
    """Return all targets, unless the flag names one. `check` is the same on every machine, so no variable counts."""
    return targets if flag is None else select_asked(targets, flag)


def select_one(targets: ByTarget[T], flag: str | None) -> T:
    """Return the target that is asked for, or the only one. Raise InvalidInput if that leaves several."""
    first, *others = select_asked(targets, flag).values()
    if others:
        raise report_no_choice(f"the spec has {format_targets(targets)}, and none is chosen", targets)
    return first


def map_targets(targets: ByTarget[T], step: Callable[[T], U]) -> dict[str | None, U]:
    """Return the step's result for each target. If it refuses some, raise one Refusal that names them all."""
    results, refusals = {}, {}
    for name, value in targets.items():
        try:
            results[name] = step(value)
        except Refusal as refusal:
            if name is None:
                raise
            refusals[name] = refusal.findings
    if refusals:
        raise Refusal(*name_targets(refusals, always=True))
    return results


def report_no_choice(message: str, names: Collection[str | None]) -> InvalidInput:
    return InvalidInput(
        error("choose-target", message, f"Give `--target` or {SETTING} one of {join_words(names, 'or')}.")
    )
