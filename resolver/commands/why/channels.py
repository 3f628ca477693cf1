"""A conda package's newest release, and what in the lock stands against it."""

from __future__ import annotations

from packaging.version import Version

from resolver.bounds import Bound
from resolver.lock import Lock
from resolver.lock.conda import CondaPin, parse_release
from resolver.matrix.builds import Matrix
from resolver.plan.settings import LockSettings
from resolver.solvers.conda.channels import locate_channels
from resolver.solvers.conda.named import explain_other_python, find_cap
from resolver.solvers.conda.repository import Record, Repository, accepts, parse_needed_name
from resolver.spec.model import Spec
from resolver.spec.requirements import split_channel


def find_newest_record(
    pin: CondaPin, lock: Lock, spec: Spec, matrix: Matrix, settings: LockSettings
) -> tuple[Version | None, list[str]]:
    channels = locate_channels(spec.conda_channels, matrix.conda.facts["public_channels"])
    repository = Repository(channels, lock.target.platform, settings.conda_cache, settings.offline, None)
    releases: dict[Version, list[Record]] = {}
    for record in repository.list_records(pin.name):
        releases.setdefault(parse_release(str(record.version)), []).append(record)
    version = max((release for release in releases if not release.is_prerelease), default=None)
    if version is None or version <= pin.release:
        return version, []

    records, locked = releases[version], {other.name: other for other in lock.conda}
    causes = [cap for other in lock.conda if (cap := find_cap(pin.name, version, [other], repository))]
    for line in spec.conda:
        own = split_channel(line)[1]
        if parse_needed_name(own) == pin.name and not any(accepts(own, record) for record in records):
            causes.append(f"`conda` has {line}")
    if spec.cutoff and all(record.timestamp and record.timestamp > spec.cutoff for record in records):
        causes.append(f"{pin.name} {version} is newer than `exclude-newer`")
    if pin.name == "python" and version.release[:2] != pin.release.release[:2]:
        causes.append(f"the lock is for Python {lock.target.python}")
    if other_python := explain_other_python(pin.name, Bound("==", version), lock.target.interpreter, repository):
        return version, [*causes, f"{pin.name} {other_python}"]

    def list_unmet(record: Record) -> list[str]:
        unmet = []
        for need in record.depends:
            other = locked.get(parse_needed_name(need))
            if other and not any(each.file_name == other.filename for each in repository.list_matching(need)):
                unmet.append(f"{pin.name} {version} needs {need}, and the lock has {other.name} {other.version}")
        return unmet

    return version, [*causes, *min(map(list_unmet, records), key=len)]
