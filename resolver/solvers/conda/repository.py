"""The records of a spec's channels for one platform, and solving against them."""

from __future__ import annotations

import asyncio
import contextlib
import re
import tempfile
from collections.abc import Callable, Coroutine, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import rattler
from rattler.exceptions import GatewayError, InvalidMatchSpecError, SolverError

from resolver.findings import Outage, error
from resolver.matrix.conda_names import to_spec_name
from resolver.solvers.conda.channels import Channel, make_client, strip_secrets
from resolver.target import Platform

Record = rattler.RepoDataRecord
T = TypeVar("T")

# For a whole request. A large channel's index is 50 MB where it is not sharded.
_TIMEOUT = 300


class Unsolvable(Exception):
    """The solve failed. The text is rattler's account."""


def parse_needed_name(spec: str) -> str:
    return re.split(r"[^\w.-]", spec.rpartition("::")[2], maxsplit=1)[0].lower()


def accepts(spec: str, record: Record) -> bool:
    """Return whether a record meets a spec. A channel may hold a spec that cannot be parsed, which nothing meets."""
    try:
        return _parsed(spec).matches(record)
    except InvalidMatchSpecError:
        return False


_parsed = lru_cache(256)(rattler.MatchSpec)


def needs_python(record: Record) -> bool:
    return "python" in map(parse_needed_name, record.depends)


class Repository:
    def __init__(
        self, channels: Sequence[Channel], platform: Platform, cache: Path, offline: bool, cutoff: datetime | None
    ) -> None:
        self.channels, self.platform, self.cutoff = channels, platform, cutoff
        self._offline = offline
        self._sources = [rattler.Channel(channel.mirror) for channel in channels]
        self._subdirs = [rattler.Subdir(platform.value), rattler.Subdir("noarch")]
        self._records: dict[str, list[Record]] = {}
        self._late: dict[str, list[Record]] = {}
        #: Why each trial solve failed, or None. Every build and every bound that is tried repeats most of them.
        self.failures: dict[Hashable, str | None] = {}
        self._gateway = self._open(cache)
        self._spare: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def spellings(self) -> Mapping[str, list[str]]:
        """The channels' package names, by the form that a spec gives them."""
        names = self._fetch(lambda: self._gateway.names(self._sources, self._subdirs, channel_relations="disabled"))
        found: dict[str, list[str]] = {}
        for name in sorted({name.normalized for name in names}):
            found.setdefault(to_spec_name(name), []).append(name)
        return found

    def list_records(self, name: str) -> list[Record]:
        """Return a package's records within `exclude-newer`, by channel and then newest first."""
        if name not in self._records:
            lists = self._fetch(
                lambda: self._gateway.query(self._sources, self._subdirs, [name], False, channel_relations="disabled")
            )
            found = [record for records in lists for record in records if not self._is_late(record)]
            self._late[name] = [record for records in lists for record in records if self._is_late(record)]
            found.sort(key=lambda record: (record.version, record.build_number, record.file_name), reverse=True)
            self._records[name] = sorted(found, key=lambda record: self.channels.index(self.get_channel(record)))
        return self._records[name]

    def list_late(self, name: str) -> list[Record]:
        """Return the records that `exclude-newer` rules out, of a package that has been asked for."""
        return self._late.get(name, [])

    def list_matching(self, spec: str) -> list[Record]:
        name = parse_needed_name(spec)
        is_name = re.fullmatch(r"[a-z0-9_][a-z0-9_.-]*", name) and not name.endswith((".conda", ".tar.bz2"))
        return [record for record in self.list_records(name) if accepts(spec, record)] if is_name else []

    def get_channel(self, record: Record) -> Channel:
        base = str(record.channel).rstrip("/")
        pairs = zip(self.channels, self._sources, strict=True)
        return next(channel for channel, source in pairs if source.base_url.rstrip("/") == base)

    def solve(
        self, specs: Sequence[str], constraints: Sequence[str], virtual: Mapping[str, str], kept: Sequence[Record] = ()
    ) -> list[Record]:
        """Return a solution, or raise Unsolvable.

        `virtual` gives each virtual package as `version` or `version=build`. Those in `kept` stay if they can.
        """
        machine = []
        for name, text in virtual.items():
            version, _, build = text.partition("=")
            machine.append(
                rattler.GenericVirtualPackage(
                    rattler.PackageName(name), rattler.Version(version), rattler.BuildString(build or "0")
                )
            )
        # conda adds pip to any Python, so env.yml would otherwise gain one that the lock lacks. rattler's own
        # switch for this misses a Python that is kept from an earlier lock.
        if self.list_records("pip"):
            specs = [*specs, "pip"]
        try:
            return self._fetch(
                lambda: rattler.solve(
                    self._sources,
                    [rattler.MatchSpec(spec) for spec in specs],
                    self._gateway,
                    self._subdirs,
                    locked_packages=kept,
                    virtual_packages=machine,
                    constraints=[rattler.MatchSpec(spec) for spec in constraints],
                    channel_priority=rattler.ChannelPriority.Flexible,
                    exclude_newer=self.cutoff,
                    timestamp_policy="allow-missing",
                    channel_relations="disabled",
                )
            )
        except (SolverError, InvalidMatchSpecError) as cause:
            raise Unsolvable(strip_secrets(str(cause))) from None

    def _is_late(self, record: Record) -> bool:
        return (
            self.cutoff is not None and record.timestamp is not None and record.timestamp.astimezone(UTC) > self.cutoff
        )

    def _open(self, cache: Path) -> rattler.Gateway:
        config = rattler.SourceConfig(cache_action="force-cache-only" if self._offline else "cache-or-fetch")
        return rattler.Gateway(cache, config, client=make_client(self.channels, _TIMEOUT))

    def _fetch(self, call: Callable[[], Coroutine[Any, Any, T]]) -> T:
        try:
            return _run(call())
        except GatewayError as cause:
            text = strip_secrets(str(cause))
            if self._offline:
                message = f"a channel is not in the cache: {text.splitlines()[0]}"
                raise Outage(error("offline", message, "Run once without `--offline`.")) from None
            if self._spare is None and "http" not in text:
                # No address is blamed, so the cache may be: it only saves time, and must never stop a lock.
                self._spare = tempfile.TemporaryDirectory()
                self._gateway = self._open(Path(self._spare.name))
                return self._fetch(call)
            raise Outage(
                error("index-failed", self._describe_failure(text), "Check `channels`, and .condarc.")
            ) from None

    def _describe_failure(self, text: str) -> str:
        named = [channel for channel in self.channels if channel.mirror.rstrip("/") in text] or self.channels
        lines = [line.removeprefix("Caused by: ") for line in text.splitlines()]
        if re.search(r"at line \d+ column \d+", lines[-1]):
            lines.append(f"its repodata is not valid JSON ({lines[-1]})")
        return f"the channel at {' or '.join(channel.mirror for channel in named)} failed: {lines[-1]}"


def _run(call: Coroutine[Any, Any, T]) -> T:
    with contextlib.suppress(RuntimeError):
        asyncio.get_running_loop()
        # A notebook has a loop running already.
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(asyncio.run, call)
        return future.result()
    return asyncio.run(call)
