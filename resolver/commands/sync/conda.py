"""Changing the packages that conda manages, through rattler."""

from __future__ import annotations

import asyncio
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import rattler
from rattler.exceptions import InstallerError, IoError, TransactionError

from resolver.commands.sync.failures import failed
from resolver.commands.sync.plan import Change, Reason
from resolver.commands.sync.settings import Settings
from resolver.findings import Outage, error, listed
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.machine.prefix import Prefix
from resolver.matrix.loading import load
from resolver.net.cache import Cache
from resolver.solvers.conda.channels import Channel, client, locate, without_secrets
from resolver.target import Platform


def apply(lock: Lock, prefix: Prefix, changes: Sequence[Change], settings: Settings) -> None:
    names = sorted({pin.channel for pin in lock.conda})
    channels = {each.name: each for each in locate(names, load().matrix.conda.facts["public_channels"])}
    # The cache's files are linked into environments, so an edit to one may have reached the cache too.
    is_damaged = any(each.reason is Reason.DAMAGED for each in changes)
    folder = (settings.cache or Cache.locate().folder).absolute() / "conda-packages"
    folder.mkdir(parents=True, exist_ok=True)
    reporter = _Reporter(settings.progress)  # type: ignore[abstract]
    install = partial(
        rattler.install,
        platform=rattler.Subdir(lock.target.platform.value),
        client=client(channels.values()),
        reporter=reporter,
        package_cache=rattler.PackageCache.new_layered(
            [folder], validation_mode=rattler.ValidationMode.full() if is_damaged else None
        ),
    )
    records = {pin.name: _record(pin, channels[pin.channel], lock) for pin in lock.conda}
    incoming = {each.name for each in changes if each.new}
    try:
        if incoming and any(each.old for each in changes):
            # rattler removes packages while it still downloads, and can fill its cache only by installing.
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                asyncio.run(install([records[name] for name in records.keys() & {*incoming, "python"}], scratch))
        # From here on the folder counts as an environment, however little of it is there.
        (prefix.path / "conda-meta").mkdir(exist_ok=True)
        _drop_cut_records(prefix)
        place = prefix.path.absolute()
        asyncio.run(install(list(records.values()), place, reinstall_packages=incoming, execute_link_scripts=True))
    except (InstallerError, IoError, TransactionError) as cause:
        raise failed("rattler", without_secrets(str(cause)).splitlines()) from None
    finally:
        # Without its record, the package is installed again by the next run.
        for package in (each for each in prefix.conda_packages() if each.name in reporter.failed):
            (prefix.path / "conda-meta" / f"{package.name}-{package.version}-{package.build}.json").unlink()
    if reporter.failed:
        raise Outage(error("install-failed", f"the post-link script of {listed(reporter.failed)} failed"))
    # conda takes only a folder with this file for an environment.
    (prefix.path / "conda-meta" / "history").touch()


def _drop_cut_records(prefix: Prefix) -> None:
    """rattler stops at a record that it cannot read."""
    whole = {f"{each.name}-{each.version}-{each.build}" for each in prefix.conda_packages()}
    for path in prefix.path.glob("conda-meta/*.json"):
        if path.stem not in whole:
            path.unlink()


def _record(pin: CondaPin, channel: Channel, lock: Lock) -> rattler.RepoDataRecord:
    python = lock.target.interpreter
    is_apart = pin.name == "python" and python.free_threaded and lock.target.platform is not Platform.WINDOWS
    noarch: Literal["python", "generic"] | None = None
    if pin.subdir == "noarch":
        noarch = "python" if "python" in pin.dependencies else "generic"
    record = rattler.PackageRecord(
        pin.name,
        pin.version,
        rattler.BuildString(pin.build),
        pin.build_number,
        pin.subdir,
        noarch=noarch,
        depends=list(pin.depends),
        sha256=bytes.fromhex(pin.sha256),
        md5=bytes.fromhex(pin.md5) if pin.md5 else None,
        size=pin.size,
        python_site_packages_path=f"lib/python{python.series}/site-packages" if is_apart else None,
    )
    return rattler.RepoDataRecord(record, pin.filename, channel.at_mirror(pin.url), channel.home)


class _Reporter(rattler.InstallerReporter):
    def __init__(self, progress: Callable[[str], None]) -> None:
        self._progress = progress
        self._scripts: list[str] = []
        #: The packages whose post-link script failed, which rattler passes over.
        self.failed: list[str] = []

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        self._progress(f"Fetching {package_name}")
        return operation

    def on_link_start(self, operation: int, package_name: str) -> int:
        self._progress(f"Installing {package_name}")
        return operation

    def on_post_link_start(self, package_name: str, script_path: str) -> int:
        self._scripts.append(package_name)
        return len(self._scripts) - 1

    def on_post_link_complete(self, index: int, success: bool) -> None:
        if not success:
            self.failed.append(self._scripts[index])
