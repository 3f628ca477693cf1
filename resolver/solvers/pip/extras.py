"""Extras that a release lacks. Installers only warn of them, so backing down to such a release drops what was asked."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.utils import canonicalize_name
from packaging.version import Version

from resolver.index.metadata import Metadata
from resolver.index.pages import IndexFile
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.graph import Graph
from resolver.solvers.pip.wheels import Unusable


def has_extra(metadata: Metadata, extra: str) -> bool:
    """Return whether the metadata declares the extra, or has a requirement under it."""
    if any(canonicalize_name(declared) == extra for declared in metadata.extras):
        return True
    return any(f'extra == "{extra}"' in line.replace("'", '"').replace("_", "-") for line in metadata.requires)


def find_lost_extra(
    dependency: Dependency, candidate: Candidate, asked: Sequence[Dependency], graph: Graph
) -> Unusable | None:
    """Return why a candidate will not do, if it lacks an extra that a newer release within the need's range has.

    `asked` is what the spec asks of the package. An extra that no newer release has is misspelt or retired, and is
    left to a warning. So is one that the earlier lock's pin lacked already.
    """
    metadata = graph.get_metadata(candidate)
    lacking = [extra for extra in sorted(dependency.extras) if not has_extra(metadata, extra)]
    main, reader, name = graph.sources.main, graph.sources.reader, candidate.name
    if name in main.kept and Version(main.kept[name].version) == candidate.version:
        lacking = [extra for extra in lacking if (name, extra) in main.new_extras]
    if not lacking:
        return None
    for release in graph.list_matching(name, [dependency, *asked]):
        if release.version <= candidate.version:
            break
        if release.version.is_prerelease:
            continue
        picked = release.wheel()
        if isinstance(picked, Unusable) and picked.key == "exclude-newer":
            continue
        file = picked if isinstance(picked, IndexFile) else picked.nearest
        if file is None or file.yanked is not None or not (file.is_wheel or reader.is_cheap(name, file)):
            continue
        newer = reader.read_metadata(name, file)
        for extra in lacking:
            if isinstance(newer, Metadata) and has_extra(newer, extra):
                return Unusable(f"has no extra `{extra}`, which {release.version} has")
    return None
