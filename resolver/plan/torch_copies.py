"""Which copy of a build is taken: that on PyTorch's index, or PyPI's as a stand-in."""

from __future__ import annotations

from resolver.build import Build, Source
from resolver.compat.choice import Option
from resolver.findings import Finding, Outage, error, note, warning
from resolver.index.pages import IndexFile
from resolver.lock import Lock
from resolver.net.http import Unreachable
from resolver.plan.attempt import MissingWheel
from resolver.plan.graphs import Graphs
from resolver.solvers.pip.wheels import Unusable


class TorchCopies:
    def __init__(self, graphs: Graphs, previous: Lock | None, wheels: str) -> None:
        """`wheels` is the spec's key of that name."""
        self._graphs, self._previous, self._wheels = graphs, previous, wheels
        self._connected = False
        self._has_stood_in = bool(previous and _has_stand_in(previous))

    def list_copies(self, option: Option) -> list[Build]:
        """Return the build as each source has it, in the order to try them. An earlier lock's source comes first."""
        if option.stand_in is None:
            return [option.build]
        if self._previous and _has_stand_in(self._previous):
            return [option.stand_in, option.build]
        return [option.build, option.stand_in]

    def find_served(self, option: Option, is_optional: bool) -> tuple[Build, list[Finding]]:
        """Return the first copy of the build that has a wheel for the target.

        `is_optional` says that the build is tried only for a newer release of some package.
        """
        copies = self.list_copies(option)
        findings: list[Finding] = []
        lacks: list[str] = []
        for build in copies:
            sources = self._graphs.get(build, option).sources
            try:
                wheels = [release.wheel() for release in sources.list_releases("torch") or ()]
            except Unreachable as failure:
                if build.source is Source.PYPI:
                    raise
                if is_optional and self._has_stood_in and option.stand_in is None:
                    # PyPI stands in for that index already, so its other builds are no choice.
                    raise MissingWheel(*failure.findings) from failure
                findings.append(self._allow_stand_in(failure, option))
                self._has_stood_in = True
                continue
            self._connected |= build.source is Source.PYTORCH
            if any(isinstance(wheel, IndexFile) for wheel in wheels):
                if build.source is Source.PYPI and lacks:
                    findings.append(note("stand-in", f"PyPI's copy of the same build is taken: {lacks[0]}"))
                return build, findings
            where = "the main index" if build.source is Source.PYPI else sources.locate_torch_page("torch")
            why = next((wheel.why for wheel in wheels if isinstance(wheel, Unusable)), None)
            lacks.append(f"on {where}, torch {build} {why}" if why else f"{where} has no torch {build}")
            if not wheels and self._was_locked(build):
                hint = "Check the index's address and your access to it. To choose afresh, delete the lock."
                raise Outage(error("index-failed", f"{lacks[-1]}, though the lock took it from there", hint))
        if findings:
            raise Outage(*(error("index-failed", finding.message, lacks[0]) for finding in findings))
        raise MissingWheel(
            error("no-wheel", "; ".join(lacks), "Check the index's address, `python` and `exclude-newer`.")
        )

    def _was_locked(self, build: Build) -> bool:
        previous = self._previous
        return previous is not None and (previous.torch, previous.build["source"]) == (str(build), build.source)

    def _allow_stand_in(self, failure: Unreachable, option: Option) -> Finding:
        """Raise, unless PyPI's copy may stand in for an index that cannot be connected to."""
        cause = failure.findings[0]
        if option.stand_in and self._previous is None and not self._connected:
            message = f"{cause.message}; PyPI's copy of torch {option.build} is taken instead"
            return warning("stand-in", message, "Later locks keep this source. `wheels: pypi` makes it your choice.")
        if self._wheels == "pytorch":
            hint = "`wheels: pytorch` never falls back to PyPI."
        elif option.stand_in:
            hint = "A later lock never changes its source unasked. `wheels: pypi` takes PyPI's copy of the same build."
        else:
            hint = (
                f"Only that index has torch {option.build}. Set ENVRESOLVE_TORCH_INDEX_URL to a mirror, "
                "or choose among PyPI's builds with `wheels: pypi`."
            )
        raise Outage(cause._replace(hint=hint)) from failure


def _has_stand_in(lock: Lock) -> bool:
    return lock.spec.get("wheels") == "auto" and lock.build["source"] == Source.PYPI
