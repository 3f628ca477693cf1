"""The packages that are given by link: the spec's, and those that these give by link in turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from resolver.findings import BadValue, Refusal, error
from resolver.index.metadata import Metadata
from resolver.index.pages import IndexFile
from resolver.solvers.pip.reading import BUILD_HINT, NEEDS_BUILD, MetadataReader
from resolver.solvers.pip.releases import IndexRelease, TargetIndexes
from resolver.solvers.pip.wheels import Unusable
from resolver.spec.links import Link


def resolve_links(indexes: TargetIndexes, reader: MetadataReader) -> dict[str, IndexRelease]:
    """Return each linked package's one release, settled before the solve.

    The spec's link for a name beats a package's.
    """
    spec, markers = indexes.spec, indexes.target.markers()
    pending = [
        (requirement, "the spec")
        for requirement in spec.linked
        if not requirement.marker or requirement.marker.evaluate(markers)
    ]
    settled = {requirement.name for requirement, _ in pending} | spec.overridden | {"torch"}
    given: dict[str, tuple[Link, str]] = {}
    offers: dict[str, IndexRelease] = {}
    followed = set()
    for requirement, who in pending:
        name, link = canonicalize_name(requirement.name), _parse_link(requirement, who)
        first, by = given.setdefault(name, (link, who))
        if first != link:
            message = f"{by} takes {name} from {first}, and {who} from {link}"
            raise Refusal(error("conflict", message, "Give the one that you want in `packages`, once."))
        if name not in offers:
            offers[name] = _make_release(name, link, indexes, reader)
        file, key = offers[name].wheel(), (name, frozenset(requirement.extras))
        if isinstance(file, IndexFile) and key not in followed:
            followed.add(key)
            metadata = reader.read_metadata(name, file)
            lines = [] if isinstance(metadata, Unusable) else metadata.requires
            theirs = _select_linked(lines, [{**markers, "extra": extra} for extra in ("", *requirement.extras)])
            pending += [
                (requirement, name) for requirement in theirs if canonicalize_name(requirement.name) not in settled
            ]
    return offers


def _select_linked(lines: list[str], environments: list[dict[str, str]]) -> Iterator[Requirement]:
    for line in lines:
        try:
            parsed = Requirement(line)
            if parsed.url and (not parsed.marker or any(map(parsed.marker.evaluate, environments))):
                yield parsed
        except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName, InvalidVersion):
            # The solve reports invalid metadata.
            continue


def _parse_link(requirement: Requirement, who: str) -> Link:
    hint = f"Give {requirement.name} in `packages` yourself."
    try:
        link = Link.parse(requirement.url or "")
    except BadValue as fault:
        raise Refusal(error("bad-source", f"{who} needs {requirement.name} by link, and {fault}", hint)) from None
    if link.is_local and who != "the spec":
        raise Refusal(error("bad-source", f"{who} needs {requirement.name} from a local path", hint))
    return link


def _make_release(name: str, link: Link, indexes: TargetIndexes, reader: MetadataReader) -> IndexRelease:
    origin, kept = str(link), indexes.kept.get(name)
    if kept and kept.origin == origin and kept.source and kept.source.commit:
        link = replace(link, ref=kept.source.commit)
    file = IndexFile(link.filename, link.url, link.sha256, None, None, None, None, False, origin, link)
    if not link.is_local:
        file = indexes.with_locked_hash(name, file)
    holds, version = _read_name_and_version(name, file, reader)
    if holds != name:
        raise Refusal(error("bad-source", f"{origin} holds {holds}, not {name}", f"Write `{holds} @ ...`."))
    picked = indexes.pick(name, None, [file]) if file.is_wheel else file
    return IndexRelease(name, version, lambda: picked)


def _read_name_and_version(name: str, file: IndexFile, reader: MetadataReader) -> tuple[str, Version]:
    try:
        if file.is_wheel:
            holds, version, _, _ = parse_wheel_filename(file.filename)
            return holds, _drop_build_number(name, version, file, reader)
        metadata = reader.read_metadata(name, file)
        if metadata is NEEDS_BUILD:
            raise Refusal(error("needs-build", f"{name} at {file.origin} {NEEDS_BUILD.why}", BUILD_HINT))
        if isinstance(metadata, Unusable):
            raise Refusal(error("bad-source", f"{file.origin} {metadata.why}"))
        return canonicalize_name(metadata.name), Version(metadata.version)
    except (InvalidWheelFilename, InvalidVersion) as cause:
        raise Refusal(error("bad-source", f"{file.origin} cannot be locked: {cause}")) from cause


def _drop_build_number(name: str, version: Version, file: IndexFile, reader: MetadataReader) -> Version:
    """Return the version as installers see it. NVIDIA adds a number to the local label in the file's name alone."""
    shorter = str(version).rpartition(".")[0]
    if "+" not in shorter:
        return version
    metadata = reader.read_metadata(name, file)
    return (
        Version(shorter)
        if isinstance(metadata, Metadata) and Version(metadata.version) == Version(shorter)
        else version
    )
