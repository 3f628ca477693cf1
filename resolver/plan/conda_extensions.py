"""The compiled extensions that conda brings, against the target's GPU and the build of torch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from resolver.compat.choice import Option
from resolver.findings import Conflict, Finding, Refusal, error, listed, warning
from resolver.lock.conda import CondaPin
from resolver.matrix import extensions
from resolver.spec.model import Spec


def judge(pins: Sequence[CondaPin], option: Option, spec: Spec) -> Iterator[Finding]:
    """Raises, but for a name under `overrides`, which gets a warning."""
    overridden = {each.name for each in spec.overrides}
    for pin in pins:
        for name in pin.provides:
            for failure in _faults(pin, name, pins, option):
                if name not in overridden:
                    raise failure
                yield from (warning(each.code, f"{each.message}; `overrides` lets it in") for each in failure.findings)


def _faults(pin: CondaPin, name: str, pins: Sequence[CondaPin], option: Option) -> Iterator[Refusal]:
    extension = extensions.load().get(name)
    if extension is None:
        return
    users = [each.name for each in pins if pin.name in each.dependencies]
    subject = f"conda's {pin.name} {pin.version}" + f", needed by {listed(users)}," * bool(users)
    if why := extension.unfit(pin.release, option.target, wheel=False):
        hint = "Remove it, ask for a release that serves this GPU, or lock those GPUs in a spec of their own."
        yield Refusal(error("extension-gpu", f"{subject} {why}", hint))
    if (needs := extensions.labelled(pin.build)) and (why := needs.unmet(option.build)):
        yield Conflict(error("extension-mismatch", f"{subject} {why}", f"List {name} under `pip`, or change `torch`."))
