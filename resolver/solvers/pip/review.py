"""What a solution holds that the user would not expect. A solver's silent choices are reported here."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from resolver.compat.violations import Fault
from resolver.findings import Finding, join_words, note, warning
from resolver.solvers.pip.answer import Answer
from resolver.solvers.pip.candidates import Candidate
from resolver.solvers.pip.extras import has_extra
from resolver.solvers.pip.graph import Graph
from resolver.spec.model import Spec


def review(answer: Answer, graph: Graph) -> Iterator[Finding]:
    pins, needs = answer.pins, answer.needs
    main, build = graph.sources.main, graph.sources.build
    for name, pin in sorted(pins.items()):
        metadata = graph.get_metadata(pin)
        if pin.file.yanked is not None:
            reason = f": {pin.file.yanked}" if pin.file.yanked else ""
            yield warning("yanked", f"{pin} is yanked{reason}", "Pin another release, or use `--upgrade-package`.")
        if "?" in pin.file.url:
            message = f"the index's link to {pin} has a query, which may be a token and is left out of the lock"
            yield warning("link-query", message, "Where the index needs it, only requirements.txt will install.")
        for extra in sorted({extra for dependency in needs[name] for extra in dependency.extras}):
            if not has_extra(metadata, extra):
                provided = sorted(set(map(canonicalize_name, metadata.extras)))
                hint = f"It has {join_words(provided)}." if provided else ""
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
        yield from _note_hidden_needs(pin, answer, graph)
    yield from _warn_of_unused_names(pins, main.spec)
    undated = sorted(name for name, pin in pins.items() if not (pin.page or pin.file.link or pin.file.upload_time))
    if main.cutoff and undated:
        yield warning(
            "exclude-newer",
            f"the index gives no upload time for {join_words(undated)}, so `exclude-newer` could not be applied there",
        )


def _note_hidden_needs(pin: Candidate, answer: Answer, graph: Graph) -> Iterator[Finding]:
    """Say what the lock holds, or leaves out, although the package's metadata would have it otherwise."""
    found = graph.get_dependencies(pin)
    for need in found if isinstance(found, list) else ():
        if need.name not in answer.pins or need.name == "torch":
            continue
        if need.replaces:
            message = f"{need.name} serves {pin} in place of {need.replaces}, which would write the same folder"
            yield note(Fault.FOLDER.value, message, "Install with `--no-deps`, as `sync` and the Dockerfile do.")
        elif need.why:
            is_added = all(each.why for each in answer.needs[need.name])
            newest = next(graph.list_matching(need.name, [each for each in answer.needs[need.name] if not each.why]))
            if is_added or not need.accepts(newest.version):
                done = f"{answer.pins[need.name]} is {'added' if is_added else 'locked'}"
                yield note("hidden-need", f"{done}, as {pin} needs {need}; {need.why}")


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
