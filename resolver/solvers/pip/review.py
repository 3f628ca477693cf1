"""What a solution holds that the user would not expect. A solver's silent choices are reported here."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.findings import Finding, join_words, note, warning
from resolver.index.pages import IndexFile
from resolver.solvers.pip.conflict import explain_unavailable
from resolver.solvers.pip.graph import Candidate, Dependency, Graph
from resolver.solvers.pip.wheels import Unusable
from resolver.spec.model import Spec

_MOST_LOOKED_AT = 50


def review(
    pins: Mapping[str, Candidate],
    needs: Mapping[str, Sequence[Dependency]],
    roots: Mapping[str, Sequence[Dependency]],
    graph: Graph,
) -> Iterator[Finding]:
    """Yield the findings on a solution.

    `needs` holds all that is asked of each pinned package; `roots` only what the spec asks.
    """
    main, build = graph.sources.main, graph.sources.build
    for name, pin in sorted(pins.items()):
        metadata = graph.get_metadata(pin)
        if pin.file.yanked is not None:
            reason = f": {pin.file.yanked}" if pin.file.yanked else ""
            yield warning("yanked", f"{pin} is yanked{reason}", "Pin another release, or use `--upgrade-package`.")
        if "?" in pin.file.url:
            message = f"the index's link to {pin} has a query, which may be a token and is left out of the lock"
            yield warning("link-query", message, "Where the index needs it, only requirements.txt will install.")
        provided = {canonicalize_name(extra) for extra in metadata.extras}
        for extra in sorted({extra for dependency in needs[name] for extra in dependency.extras} - provided):
            if not any(f'extra == "{extra}"' in line.replace("'", '"').replace("_", "-") for line in metadata.requires):
                hint = f"It has {join_words(sorted(provided))}." if provided else ""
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
            yield from _explain_older_package(pin, needs[name], roots.get(name, ()), pins, graph)
    yield from _warn_of_unused_names(pins, main.spec)
    undated = sorted(name for name, pin in pins.items() if not (pin.page or pin.file.link or pin.file.upload_time))
    if main.cutoff and undated:
        yield warning(
            "exclude-newer",
            f"the index gives no upload time for {join_words(undated)}, so `exclude-newer` could not be applied there",
        )


def _warn_of_unused_names(names: Collection[str], spec: Spec) -> Iterator[Finding]:
    """Warn of a name that matches nothing, since a misspelt one leaves the package that was meant to the main index."""
    patterns = {
        "compile": spec.compile,
        "indexes": [binding.pattern for binding in spec.indexes],
        "find-links": [binding.pattern for binding in spec.find_links],
    }
    for key, listing in patterns.items():
        for pattern in listing:
            if not any(fnmatchcase(name, pattern) for name in names):
                message = f"`{key}` names {pattern}, which matches no package of the lock"
                yield warning("unused-name", message, "Check its spelling; `packages` says what is installed.")


def _warn_of_source_build(pin: Candidate, graph: Graph) -> Iterator[Finding]:
    if not pin.file.is_wheel and (lack := graph.explain_missing_wheel(pin)):
        hint = "That needs a compiler, and can take long. Another `python`, `torch` or release may have a wheel."
        yield warning("built-from-source", f"{pin} {lack}, so it is built from source", hint)


def _admits(requires_python: str, python: str) -> bool:
    try:
        return SpecifierSet(requires_python).contains(python)
    except InvalidSpecifier:
        return True


def _explain_older_package(
    pin: Candidate,
    dependencies: Sequence[Dependency],
    asked: Sequence[Dependency],
    pins: Mapping[str, Candidate],
    graph: Graph,
) -> Iterator[Finding]:
    """Say why a package is not at its newest release, since the one taken can be years older.

    `dependencies` is all that is asked of the package, and `asked` is the spec's part of it.
    """
    extras = frozenset(extra for dependency in dependencies for extra in dependency.extras)
    for release in graph.list_matching(pin.name, asked or dependencies):
        if Version(release.version.public) <= Version(pin.version.public):
            return
        wheel = release.wheel()
        if release.version.is_prerelease or (
            wheel.yanked is not None if isinstance(wheel, IndexFile) else wheel.expected
        ):
            continue
        hint = f'To insist on it, put "{pin.name}>={release.version}" in `packages`.'
        if limit := next((dependency for dependency in dependencies if not dependency.accepts(release.version)), None):
            yield note(
                "older-package", f"{pin} is locked, not {release.version}, as another package needs {limit}", hint
            )
            return
        if isinstance(wheel, Unusable) and wheel.other_build:
            yield note("older-package", f"{pin} is locked, because {release.version} {wheel.why}")
            return
        if isinstance(wheel, Unusable) and wheel.source and wheel.source_only:
            wheel = wheel.source
        if isinstance(wheel, Unusable):
            why = wheel.why
            if wheel.too_new:
                hint = f'To take it all the same, put "{pin.name}>={release.version}" in `overrides`.'
        else:
            newest = Candidate(pin.name, release.version, wheel, extras=extras)
            if isinstance(found := graph.get_dependencies(newest), Unusable) and found.expected:
                continue
            why = _find_obstacle(newest, pins, graph, set()) or "conflicts with the other packages"
        yield warning("older-package", f"{pin} is locked, because {release.version} {why}", hint)
        return


def _find_obstacle(
    candidate: Candidate, pins: Mapping[str, Candidate], graph: Graph, seen: set[Dependency]
) -> str | None:
    """Return what keeps a release out of the lock, looking through those of its dependencies that the lock lacks."""
    dependencies = graph.get_dependencies(candidate)
    if isinstance(dependencies, Unusable):
        return dependencies.why
    unmet = [
        dependency
        for dependency in sorted(
            dependencies, key=lambda dependency: (dependency.name != "torch", dependency.name in pins)
        )
        if dependency.name != candidate.name
        and not (dependency.name in pins and dependency.accepts(pins[dependency.name].version))
    ]
    # Another pin in the way may only follow from the older release, so what cannot be had at all is reported first.
    for dependency in unmet:
        if dependency.name == "torch" and dependency.name in pins:
            break
        if reason := explain_unavailable(dependency.name, [dependency], graph):
            return f"needs {dependency}, and {reason}"
    for dependency in unmet:
        if dependency.name in pins:
            return f"needs {dependency}, and the lock has {pins[dependency.name]}"
    for dependency in unmet:
        best = next(graph.list_candidates(dependency.name, [dependency], dependency.extras), None)
        if best and dependency not in seen and len(seen) < _MOST_LOOKED_AT:
            seen.add(dependency)
            if why := _find_obstacle(best, pins, graph, seen):
                return f"needs {dependency}; {best} {why}"
    return None
