"""Between a channel's records and a lock's pins."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from resolver.findings import Outage, Refusal, error
from resolver.lock.conda import CondaPin
from resolver.matrix.conda_names import CondaNames
from resolver.solvers.conda.repository import Record, Repository, needs_python


class PinMaker:
    """Turns records into pins. `kept` holds those of the earlier lock that are to stay."""

    def __init__(self, repository: Repository, names: CondaNames, kept: Mapping[str, CondaPin]) -> None:
        self._repository, self._names, self._kept = repository, names, kept

    @cached_property
    def kept_records(self) -> list[Record]:
        return [record for name in self._kept for record in self._repository.list_records(name) if self.is_kept(record)]

    def is_kept(self, record: Record) -> bool:
        pin = self._kept.get(record.name.normalized)
        return pin is not None and str(record.build) == pin.build and pin.url == self._get_public_url(record)

    def make_pin(self, record: Record) -> CondaPin:
        channel, name, build = self._repository.get_channel(record).name, record.name.normalized, str(record.build)
        if record.sha256 is None:
            message = f"channel {channel} gives no sha256 for {record.file_name}, so it cannot be locked"
            raise Refusal(error("no-hash", message, "Index the channel again with a current conda-index."))
        sha256 = record.sha256.hex()
        if self.is_kept(record) and (locked := self._kept[name].sha256) != sha256:
            message = f"{record.file_name} was locked with sha256 {locked}, and the channel now gives {sha256}"
            hint = f"If you trust the new file, run with `--upgrade-package {name}`."
            raise Outage(error("wrong-hash", message, hint))
        projects = self._names.list_projects(name, needs_python(record))
        return CondaPin(
            name=name,
            version=str(record.version),
            build=build,
            build_number=record.build_number,
            channel=channel,
            subdir=record.subdir,
            url=self._get_public_url(record),
            sha256=sha256,
            md5=record.md5.hex() if record.md5 else None,
            size=record.size,
            depends=tuple(record.depends),
            provides=tuple(each for each in projects if self._names.fits(each, build)),
        )

    def _get_public_url(self, record: Record) -> str:
        return self._repository.get_channel(record).to_public_url(record.url)
