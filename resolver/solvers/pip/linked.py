"""The packages that are given by link: the spec's, and those that these give by link in turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.markers import UndefinedComparison, UndefinedEnvironmentName
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from resolver.findings import BadValue, Refusal, error
from resolver.index.pages import File
from resolver.solvers.pip.reading import BUILD_HINT, NEEDS_BUILD, Reader
from resolver.solvers.pip.releases import Indexes, Offer
from resolver.solvers.pip.wheels import Unusable
from resolver.spec.links import Link


def linked_offers(indexes: Indexes, reader: Reader) -> dict[str, Offer]:
    """Each has one release, so all are settled before the solve. The spec's word on a name beats a package's."""
    spec, markers = indexes.spec, indexes.target.markers()
    pending = [(each, "the spec") for each in spec.linked if not each.marker or each.marker.evaluate(markers)]
    settled = {each.name for each, _ in pending} | {each.name for each in spec.overrides} | {"torch"}
    given: dict[str, tuple[Link, str]] = {}
    offers: dict[str, Offer] = {}
    followed = set()
    for requirement, who in pending:
        name, link = canonicalize_name(requirement.name), _link(requirement, who)
        first, by = given.setdefault(name, (link, who))
        if first != link:
            message = f"{by} takes {name} from {first}, and {who} from {link}"
            raise Refusal(error("conflict", message, "Give the one that you want in `packages`, once."))
        if name not in offers:
            offers[name] = _offer(name, link, indexes, reader)
        file, key = offers[name].wheel(), (name, frozenset(requirement.extras))
        if isinstance(file, File) and key not in followed:
            followed.add(key)
            metadata = reader.metadata(name, file)
            lines = [] if isinstance(metadata, Unusable) else metadata.requires
            theirs = _with_links(lines, [{**markers, "extra": extra} for extra in ("", *requirement.extras)])
            pending += [(each, name) for each in theirs if canonicalize_name(each.name) not in settled]
    return offers


def _with_links(lines: list[str], environments: list[dict[str, str]]) -> Iterator[Requirement]:
    for line in lines:
        try:
            parsed = Requirement(line)
            if parsed.url and (not parsed.marker or any(map(parsed.marker.evaluate, environments))):
                yield parsed
        except (InvalidRequirement, UndefinedComparison, UndefinedEnvironmentName, InvalidVersion):
            # The solve tells of invalid metadata.
            continue


def _link(requirement: Requirement, who: str) -> Link:
    hint = f"Give {requirement.name} in `packages` yourself."
    try:
        link = Link.parse(requirement.url or "")
    except BadValue as fault:
        raise Refusal(error("bad-source", f"{who} needs {requirement.name} by link, and {fault}", hint)) from None
    if link.is_local and who != "the spec":
        raise Refusal(error("bad-source", f"{who} needs {requirement.name} from a local path", hint))
    return link


def _offer(name: str, link: Link, indexes: Indexes, reader: Reader) -> Offer:
    origin, kept = str(link), indexes.kept.get(name)
    if kept and kept.origin == origin and kept.source and kept.source.commit:
        link = replace(link, ref=kept.source.commit)
    file = File(link.filename, link.url, link.sha256, None, None, None, None, False, origin, link)
    if not link.is_local:
        file = indexes.with_locked_hash(name, file)
    holds, version = _contents(name, file, reader)
    if holds != name:
        raise Refusal(error("bad-source", f"{origin} holds {holds}, not {name}", f"Write `{holds} @ ...`."))
    picked = indexes.pick(name, None, [file]) if file.is_wheel else file
    return Offer(name, version, lambda: picked)


def _contents(name: str, file: File, reader: Reader) -> tuple[str, Version]:
    try:
        if file.is_wheel:
            return parse_wheel_filename(file.filename)[:2]
        metadata = reader.metadata(name, file)
        if metadata is NEEDS_BUILD:
            raise Refusal(error("needs-build", f"{name} at {file.origin} {NEEDS_BUILD.why}", BUILD_HINT))
        if isinstance(metadata, Unusable):
            raise Refusal(error("bad-source", f"{file.origin} {metadata.why}"))
        return canonicalize_name(metadata.name), Version(metadata.version)
    except (InvalidWheelFilename, InvalidVersion) as cause:
        raise Refusal(error("bad-source", f"{file.origin} cannot be locked: {cause}")) from cause
