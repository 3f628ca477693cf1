"""Bringing each hashed file of a lock into the folder, several at a time."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from resolver.files import compute_sha256
from resolver.findings import Finding, Outage, Refusal, error, format_size
from resolver.index.client import IndexClient
from resolver.index.mirrors import locate_file
from resolver.install.carried import CarriedFiles
from resolver.install.settings import SyncSettings
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.matrix.loading import load_knowledge
from resolver.net.cache import Cache
from resolver.net.download import download
from resolver.net.http import Unreachable
from resolver.spec.links import Link

_AT_ONCE = 8


@dataclass(frozen=True)
class FetchedFile:
    name: str
    manager: str
    path: Path
    sha256: str
    #: `downloaded`, `copied`, `built` or `kept`.
    how: str


class Downloads:
    def __init__(self, carried: CarriedFiles, settings: SyncSettings, tell: Callable[[str], None]) -> None:
        lock = carried.lock
        self._carried, self._settings, self._tell = carried, settings, tell
        addresses = settings.addresses.with_fallback(lock.index, lock.torch_index)
        self._client = IndexClient(addresses, Cache(settings.cache) if settings.cache else Cache.locate())
        self._pins = carried.list_hashed()
        #: The bytes of each file that are there.
        self._sizes = dict.fromkeys(self._pins, 0)
        self._stopped = threading.Event()
        self._conda_urls = self._locate_conda_files() if lock.conda else {}

    def run(self) -> list[FetchedFile]:
        """Return the files. If some fail the rest are still fetched, unless a host cannot be reached at all."""
        pool = ThreadPoolExecutor(_AT_ONCE)
        # The largest start first, or the last of them would come alone.
        futures = [pool.submit(self._fetch, pin) for pin in sorted(self._pins, key=lambda pin: -(pin.size or 0))]
        files: list[FetchedFile] = []
        faults: list[Finding] = []
        try:
            for future in as_completed(futures):
                try:
                    files.append(future.result())
                except Outage as failure:
                    faults += map(self._hide_tokens, failure.findings)
                    if isinstance(failure, Unreachable):
                        break
                else:
                    self._tell(f"[{len(files)}/{len(futures)}] {files[-1].how} {files[-1].path.name}")
        finally:
            self._stopped.set()
            self._client.close()
            pool.shutdown(wait=False, cancel_futures=True)
        if faults:
            *first, last = faults
            hint = f"{last.hint}\n{len(files)} of {len(futures)} files are there. `fetch` goes on from them."
            raise Outage(*first, last._replace(hint=hint.strip()))
        return sorted(files, key=lambda file: (file.name, file.manager))

    def _fetch(self, pin: PipPin | CondaPin) -> FetchedFile:
        path, show = self._carried.locate(pin), partial(self._show, pin)
        path.parent.mkdir(parents=True, exist_ok=True)
        if self._carried.judge_file(pin) is None:
            how = "kept"
        elif isinstance(pin, PipPin) and Link(pin.url).is_local:
            how = "copied"
            _copy_file(Link(pin.url).locate(self._settings.root), path, pin.sha256)
        else:
            how, lock = "downloaded", self._carried.lock
            url = self._conda_urls[pin] if isinstance(pin, CondaPin) else locate_file(pin, lock, self._client)
            download(self._client.http, url, path, pin.sha256, pin.size, show)
        show(path.stat().st_size)
        return FetchedFile(pin.name, "conda" if isinstance(pin, CondaPin) else "pip", path, pin.sha256, how)

    def _show(self, pin: PipPin | CondaPin, size: int) -> None:
        if self._stopped.is_set():
            raise CancelledError
        self._sizes[pin] = size
        whole = sum(each.size or have for each, have in self._sizes.items())
        self._settings.progress(f"Fetching: {format_size(sum(self._sizes.values()))} of {format_size(whole)}")

    def _locate_conda_files(self) -> dict[CondaPin, str]:
        """Return each file's address on its channel's mirror, with the token that .condarc gives."""
        from resolver.solvers.conda.channels import locate_lock_channels

        lock, urls = self._carried.lock, {}
        channels = locate_lock_channels(lock, load_knowledge())
        for pin in lock.conda:
            channel = channels[pin.channel]
            mirror = self._client.addresses.take_login(channel.secret, f"channel {channel.name}")
            urls[pin] = channel.to_mirror_url(pin.url).replace(channel.mirror, f"{mirror}/", 1)
        return urls

    def _hide_tokens(self, finding: Finding) -> Finding:
        if not self._conda_urls:
            return finding
        from resolver.solvers.conda.channels import strip_secrets

        return finding._replace(message=strip_secrets(finding.message))


def _copy_file(source: Path, to: Path, sha256: str) -> None:
    if not source.is_file():
        raise Refusal(error("missing-file", "the lock has this file, and it is not there").at(str(source)))
    if compute_sha256(source) != sha256:
        finding = error("changed-file", "it has changed since it was locked", "Run `envresolve lock`.")
        raise Refusal(finding.at(str(source)))
    shutil.copyfile(source, to)
