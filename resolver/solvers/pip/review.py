"""What a solution holds that the user would not expect. A solver's silent choices are told here."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.findings import Finding, listed, note, warning
from resolver.index.pages import File
from resolver.solvers.pip.conflict import unavailable
from resolver.solvers.pip.graph import Candidate, Graph, Need
from resolver.solvers.pip.wheels import Unusable
from resolver.spec.model import Spec

_MOST_LOOKED_AT = 50


def review(
    pins: Mapping[str, Candidate],
    needs: Mapping[str, Sequence[Need]],
    roots: Mapping[str, Sequence[Need]],
    graph: Graph,
) -> Iterator[Finding]:
    """`needs` holds all that is asked of each pinned package; `roots` only what the spec asks."""
    main, build = graph.sources.main, graph.sources.build
    for name, pin in sorted(pins.items()):
        metadata = graph.metadata(pin)
        if pin.file.yanked is not None:
            reason = f": {pin.file.yanked}" if pin.file.yanked else ""
            yield warning("yanked", f"{pin} is yanked{reason}", "Pin another release, or use `--upgrade-package`.")
        if "?" in pin.file.url:
            message = f"the index's link to {pin} has a query, which may be a token and is left out of the lock"
            yield warning("link-query", message, "Where the index needs it, only requirements.txt will install.")
        provided = {canonicalize_name(extra) for extra in metadata.extras}
        for extra in sorted({extra for need in needs[name] for extra in need.extras} - provided):
            if not any(f'extra == "{extra}"' in line.replace("'", '"').replace("_", "-") for line in metadata.requires):
                hint = f"It has {listed(sorted(provided))}." if provided else ""
                yield warning("unknown-extra", f"{pin} has no extra `{extra}`", hint)
        if not _admits(metadata.requires_python, graph.target.interpreter.full):
            yield warning(
                "python-cap",
                f"{pin} declares Python {metadata.requires_python}; its upper bound is ignored, but pip enforces it",
                "Choose a `python` within it, install with uv, or give pip `--ignore-requires-python`.",
            )
        if build.folder and name in graph.sources.family and name != "torch" and pin.page is None:
            yield note(
                "stand-in", f"{pin} comes from PyPI, as PyTorch's index has no {build.wheel_variant} wheel of it"
            )
        yield from _warn_of_source_build(pin, graph)
        kept = main.kept.get(name)
        if name not in graph.sources.family and not (kept and Version(kept.version).public == pin.version.public):
            yield from _held_back(pin, needs[name], roots.get(name, ()), pins, graph)
    yield from _unused(pins, main.spec)
    undated = sorted(name for name, pin in pins.items() if not (pin.page or pin.file.link or pin.file.upload_time))
    if main.cutoff and undated:
        yield warning(
            "exclude-newer",
            f"the index gives no upload time for {listed(undated)}, so `exclude-newer` could not be applied there",
        )


def _unused(names: Collection[str], spec: Spec) -> Iterator[Finding]:
    """A misspelt name would leave the package that was meant to the main index."""
    patterns = {
        "compile": spec.compile,
        "indexes": [each.pattern for each in spec.indexes],
        "find-links": [each.pattern for each in spec.find_links],
    }
    for key, listing in patterns.items():
        for pattern in listing:
            if not any(fnmatchcase(name, pattern) for name in names):
                message = f"`{key}` names {pattern}, which matches no package of the lock"
                yield warning("unused-name", message, "Check its spelling; `packages` says what is installed.")


def _warn_of_source_build(pin: Candidate, graph: Graph) -> Iterator[Finding]:
    if not pin.file.is_wheel and (lack := graph.why_no_wheel(pin)):
        hint = "That needs a compiler, and can take long. Another `python`, `torch` or release may have a wheel."
        yield warning("built-from-source", f"{pin} {lack}, so it is built from source", hint)


def _admits(requires_python: str, python: str) -> bool:
    try:
        return SpecifierSet(requires_python).contains(python)
    except InvalidSpecifier:
        return True


def _held_back(
    pin: Candidate, needs: Sequence[Need], asked: Sequence[Need], pins: Mapping[str, Candidate], graph: Graph
) -> Iterator[Finding]:
    """A release older than the newest that would do can be years older, so it is always told, with its cause.

    `needs` is all that is asked of the package, and `asked` the spec's part of it.
    """
    extras = frozenset(extra for need in needs for extra in need.extras)
    for offer in graph.matching(pin.name, asked or needs):
        if Version(offer.version.public) <= Version(pin.version.public):
            return
        wheel = offer.wheel()
        if offer.version.is_prerelease or (wheel.yanked is not None if isinstance(wheel, File) else wheel.expected):
            continue
        hint = f'To insist on it, put "{pin.name}>={offer.version}" in `packages`.'
        if limit := next((need for need in needs if not need.accepts(offer.version)), None):
            yield note("older-package", f"{pin} is locked, not {offer.version}, as another package needs {limit}", hint)
            return
        if isinstance(wheel, Unusable) and wheel.other_build:
            yield note("older-package", f"{pin} is locked, because {offer.version} {wheel.why}")
            return
        if isinstance(wheel, Unusable) and wheel.source and wheel.source_only:
            wheel = wheel.source
        if isinstance(wheel, Unusable):
            why = wheel.why
        else:
            newest = Candidate(pin.name, offer.version, wheel, extras=extras)
            if isinstance(found := graph.needs(newest), Unusable) and found.expected:
                continue
            why = _obstacle(newest, pins, graph, set()) or "conflicts with the other packages"
        yield warning("older-package", f"{pin} is locked, because {offer.version} {why}", hint)
        return


def _obstacle(candidate: Candidate, pins: Mapping[str, Candidate], graph: Graph, seen: set[Need]) -> str | None:
    """What keeps a release out of the lock, looking through those of its dependencies that the lock lacks."""
    needs = graph.needs(candidate)
    if isinstance(needs, Unusable):
        return needs.why
    unmet = [
        need
        for need in sorted(needs, key=lambda need: (need.name != "torch", need.name in pins))
        if need.name != candidate.name and not (need.name in pins and need.accepts(pins[need.name].version))
    ]
    # Another pin in the way may only follow from the older release, so what cannot be had at all is told first.
    for need in unmet:
        if need.name == "torch" and need.name in pins:
            break
        if reason := unavailable(need.name, [need], graph):
            return f"needs {need}, and {reason}"
    for need in unmet:
        if need.name in pins:
            return f"needs {need}, and the lock has {pins[need.name]}"
    for need in unmet:
        best = next(graph.candidates(need.name, [need], need.extras), None)
        if best and need not in seen and len(seen) < _MOST_LOOKED_AT:
            seen.add(need)
            if why := _obstacle(best, pins, graph, seen):
                return f"needs {need}; {best} {why}"
    return None
