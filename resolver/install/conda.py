"""Changing the packages that conda manages, through rattler."""

from __future__ import annotations

import asyncio
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import rattler
from rattler.exceptions import InstallerError, IoError, TransactionError

from resolver.findings import Outage, error, join_words
from resolver.folders import choose_writable_cache
from resolver.install.carried import CarriedFiles
from resolver.install.failures import explain_failure
from resolver.install.plan import PlannedChange
from resolver.install.settings import SyncSettings
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.machine.prefix import Prefix
from resolver.matrix.loading import load_knowledge
from resolver.net.cache import Cache
from resolver.solvers.conda.channels import Channel, locate_lock_channels, make_client, strip_secrets
from resolver.target import Platform


def apply(lock: Lock, prefix: Prefix, changes: Sequence[PlannedChange], settings: SyncSettings) -> None:
    channels = locate_lock_channels(lock, load_knowledge())
    folder = choose_writable_cache((settings.cache or Cache.locate().folder).absolute() / "conda-packages")
    reporter = _Reporter(settings.progress)  # type: ignore[abstract]
    install = partial(
        rattler.install,
        platform=rattler.Subdir(lock.target.platform.value),
        client=make_client(channels.values()),
        reporter=reporter,
        # The cache's files are linked into environments, so an edit to one may have reached the cache too.
        package_cache=rattler.PackageCache.new_layered([folder], validation_mode=rattler.ValidationMode.full()),
    )
    records = {pin.name: _make_record(pin, channels[pin.channel], lock, settings) for pin in lock.conda}
    incoming = {change.name for change in changes if change.new}
    try:
        if incoming and any(change.old for change in changes):
            # rattler removes packages while it still downloads, and can fill its cache only by installing.
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                asyncio.run(install([records[name] for name in records.keys() & {*incoming, "python"}], scratch))
        # From here on the folder counts as an environment, however little of it is there.
        (prefix.path / "conda-meta").mkdir(exist_ok=True)
        _remove_truncated_records(prefix)
        place = prefix.path.absolute()
        asyncio.run(install(list(records.values()), place, reinstall_packages=incoming, execute_link_scripts=True))
    except (InstallerError, IoError, TransactionError) as cause:
        raise explain_failure("rattler", strip_secrets(str(cause)).splitlines()) from None
    finally:
        # Without its record, the package is installed again by the next run.
        for package in (package for package in prefix.list_conda_packages() if package.name in reporter.failed):
            prefix.locate_record(package).unlink()
    if reporter.failed:
        raise Outage(error("install-failed", f"the post-link script of {join_words(reporter.failed)} failed"))
    # conda takes only a folder with this file for an environment.
    (prefix.path / "conda-meta" / "history").touch()


def _remove_truncated_records(prefix: Prefix) -> None:
    """Remove the records that cannot be read, since rattler stops at one."""
    whole = set(map(prefix.locate_record, prefix.list_conda_packages()))
    for path in prefix.path.glob("conda-meta/*.json"):
        if path not in whole:
            path.unlink()


def _make_record(pin: CondaPin, channel: Channel, lock: Lock, settings: SyncSettings) -> rattler.RepoDataRecord:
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
    url = channel.to_mirror_url(pin.url)
    if settings.source:
        url = CarriedFiles(settings.source, lock, settings.root).locate(pin).resolve().as_uri()
    return rattler.RepoDataRecord(record, pin.filename, url, channel.home)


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
