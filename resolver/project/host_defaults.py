"""What this machine makes of the chosen build."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.compat.choice import Option
from resolver.findings import Finding, Refusal, warning
from resolver.machine import host
from resolver.matrix.loading import Knowledge
from resolver.project.request import Request, identify
from resolver.versions import Driver


def host_findings(request: Request, chosen: Option, known: Knowledge) -> Iterator[Finding]:
    """Where the chosen build may surprise someone who installs it on this machine."""
    spec, target = request.spec, chosen.target
    if host.is_windows() and target.platform.is_linux and spec.platform is None:
        message = f"this machine runs Windows, but the lock is for {target.platform}"
        yield warning("host-platform", message, "Add `platform: win-64` to install it here.")
    python, origin = request.origins[0]
    if python != target.python and origin in ("the existing lock", ".python-version"):
        yield warning(
            "python-changed",
            f"{origin} has Python {python}, which torch {chosen.build} lacks; Python {target.python} is taken",
            f"Add `python: {python}` to take a torch that has it.",
        )
    if chosen.build.min_driver:
        yield from _host_driver(chosen, chosen.build.min_driver, known)


def _host_driver(chosen: Option, needed: Driver, known: Knowledge) -> Iterator[Finding]:
    try:
        here = [(identify(each, known), each.driver) for each in host.gpus()]
    except Refusal:
        return
    wanted = {gpu.capability for gpu in chosen.target.gpus}
    for gpu, driver in here:
        if gpu.capability in wanted and not driver.reaches(needed):
            message = f"this machine has {gpu.name} with driver {driver}, and torch {chosen.build} needs {needed}"
            yield warning(
                "host-driver", message, f"To run it here, add `driver: {driver}` to the spec, or upgrade the driver."
            )
            return
