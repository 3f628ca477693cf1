"""What the locks of uv, Poetry and pixi have in common: a package with its version, its index and its files."""

from __future__ import annotations

from collections.abc import Iterable

from packaging.utils import canonicalize_name

from resolver.findings import Place
from resolver.readers import pep508
from resolver.readers.declared import PYPI, DeclaredIndex, DeclaredRequirement, IndexRole


def describe_release(name: str, version: str, place: Place, index: str, files: Iterable[str]) -> DeclaredRequirement:
    """Return a release from an index. No index is the default one. Only the files of torch's own are looked at."""
    requirement = DeclaredRequirement(
        canonicalize_name(name),
        f"{name}=={version}",
        place,
        routes=((None, DeclaredIndex(index or PYPI, IndexRole.MAIN, place)),),
    )
    if not pep508.is_version(version):
        return requirement._replace(opaque=True)
    listed = tuple(files) if name.startswith("torch") else ()
    # Where there is a source archive, a platform without a wheel is served too.
    wheels = listed if all(map(pep508.parse_wheel_name, listed)) else ()
    return pep508.apply_versions(requirement, f"=={version}")._replace(wheels=wheels)


def describe_link(name: str, location: str, place: Place, editable: bool = False) -> DeclaredRequirement:
    return pep508.apply_link(DeclaredRequirement(canonicalize_name(name), name, place), location, editable)
