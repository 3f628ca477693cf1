"""Where a channel lives for everyone, and where this machine fetches it. rattler does not read .condarc."""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import rattler
from rattler.exceptions import AuthenticationStorageError, InvalidChannelError
from rattler.networking.middleware import (
    AddHeadersMiddleware,
    AuthenticationMiddleware,
    MirrorMiddleware,
    RetryMiddleware,
)

from resolver import __version__
from resolver.files import read_text
from resolver.findings import InvalidInput, error
from resolver.folders import expand_home, list_matching
from resolver.lock import Lock
from resolver.matrix.loading import Knowledge

_TOKEN = re.compile(r"/t/[^/]+")
_ANY = "any"
_TABLES = ("custom_channels", "custom_multichannels", "mirrored_channels")


@dataclass(frozen=True)
class Channel:
    #: As the spec names it.
    name: str
    #: What a lock records. Like `mirror`, it ends in a slash and holds no secret.
    home: str
    mirror: str
    #: The mirror as .condarc gives it, with any password or token.
    secret: str = field(repr=False)

    def to_public_url(self, url: str) -> str:
        url = strip_secrets(url)
        return self.home + url.removeprefix(self.mirror) if url.startswith(self.mirror) else url

    def to_mirror_url(self, url: str) -> str:
        return self.mirror + url.removeprefix(self.home) if url.startswith(self.home) else url


def strip_secrets(text: str) -> str:
    return _TOKEN.sub("", re.sub(r"//[^/\s]*@", "//", text))


def locate_channels(names: Collection[str], public: Collection[str]) -> list[Channel]:
    """Return where each channel lives. `public` holds the names that mean the same channel to everyone."""
    settings = _read_settings()
    return [_locate_channel(name, settings, public) for name in names]


def locate_lock_channels(lock: Lock, known: Knowledge) -> dict[str, Channel]:
    """Return the channels of a lock's packages, by name."""
    names, public = sorted({pin.channel for pin in lock.conda}), known.matrix.conda.facts["public_channels"]
    return {channel.name: channel for channel in locate_channels(names, public)}


def make_client(channels: Collection[Channel], timeout: int | None = None) -> rattler.Client:
    """Return a client that fetches from the mirrors.

    rattler is given no address with a secret, since it caches addresses.
    """
    logins, tokens = {}, {}
    for channel in channels:
        parts = urlsplit(channel.secret)
        if parts.username:
            pair = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            logins[parts.hostname, urlsplit(channel.mirror).path] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        if _TOKEN.search(parts.path):
            tokens[channel.mirror] = [re.sub(r"//[^/]*@", "//", channel.secret, count=1)]

    def headers(host: str, path: str) -> dict[str, str] | None:
        found = (login for (known, root), login in logins.items() if host == known and path.startswith(root))
        return next(({"Authorization": login} for login in found), None)

    layers: list[Any] = [RetryMiddleware(2)]
    layers += [AddHeadersMiddleware(headers)] if logins else []
    layers += [MirrorMiddleware(tokens)] if tokens else []
    client = partial(rattler.Client, user_agent=f"envresolve/{__version__}", timeout=timeout)
    try:
        return client([*layers, AuthenticationMiddleware()])
    except AuthenticationStorageError:
        # A home folder that cannot be read has no logins to give.
        return client(layers)


def _locate_channel(name: str, settings: Mapping[str, Any], public: Collection[str]) -> Channel:
    if name == "defaults" and not any(name in settings[table] for table in _TABLES):
        message = "`defaults` stands for several of Anaconda's channels, and not the same ones everywhere"
        raise InvalidInput(error("bad-channel", message, "Use conda-forge, or give each channel's address."))
    custom = mirror = None
    if "://" in name:
        home = mirror = name
    else:
        home = rattler.Channel(_ANY).base_url.removesuffix(f"{_ANY}/") + name
        if base := settings["custom_channels"].get(name.partition("/")[0]):
            custom = f"{str(base).rstrip('/')}/{name}"
        elif members := settings["custom_multichannels"].get(name):
            custom = _get_only_member(members, name)
        if custom and name.partition("/")[0] not in public:
            home = custom
        alias = settings.get("channel_alias")
        mirror = custom or (f"{str(alias).rstrip('/')}/{name}" if alias else home)
    if mirrors := settings["mirrored_channels"].get(name):
        mirror = mirrors[0] if isinstance(mirrors, list) else mirrors
    home, secret = (os.path.expandvars(str(each)).rstrip("/") + "/" for each in (home, mirror))
    if not all(map(_is_address, (home, secret, strip_secrets(secret), strip_secrets(home)))):
        message = f"the address of channel {strip_secrets(name)} is not an http or https URL"
        raise InvalidInput(error("bad-channel", message, "Check `channels`, and the mirrors in .condarc."))
    return Channel(name, strip_secrets(home), strip_secrets(secret), secret)


def _is_address(text: str) -> bool:
    try:
        rattler.Channel(text)
        return bool(re.fullmatch(r"https?://[^/\s]+/[^\s?#]*", text) and urlsplit(text).hostname)
    except (InvalidChannelError, ValueError):
        return False


def _get_only_member(members: object, name: str) -> str:
    if not isinstance(members, list) or len(members) != 1:
        message = f".condarc makes `{name}` stand for several channels"
        raise InvalidInput(error("bad-channel", message, "List each of them in `channels`."))
    return str(members[0])


def _read_settings() -> dict[str, Any]:
    merged: dict[str, Any] = {table: {} for table in _TABLES}
    for path in _list_files():
        document = _read(path)
        for table in _TABLES:
            if isinstance(found := document.get(table), dict):
                merged[table].update(found)
        merged["channel_alias"] = document.get("channel_alias") or merged.get("channel_alias")
    if alias := os.environ.get("CONDA_CHANNEL_ALIAS") or os.environ.get("MAMBA_CHANNEL_ALIAS"):
        merged["channel_alias"] = alias
    return merged


def _list_files() -> Iterator[Path]:
    """Yield conda's search path, with mamba's files. A later file wins."""
    environ, home = os.environ, expand_home("~")
    executable = environ.get("CONDA_EXE")
    folders = [
        *(["C:/ProgramData/conda"] if os.name == "nt" else ["/etc/conda", "/var/lib/conda"]),
        environ.get("CONDA_ROOT") or (executable and Path(executable).parent.parent),
        environ.get("MAMBA_ROOT_PREFIX"),
        environ.get("XDG_CONFIG_HOME") and Path(environ["XDG_CONFIG_HOME"], "conda"),
        home / ".config" / "conda",
        home / ".conda",
    ]

    def within(folder: Path) -> list[Path]:
        return [
            folder / ".condarc",
            folder / "condarc",
            *list_matching(folder, "condarc.d/*.y*ml"),
            folder / ".mambarc",
        ]

    paths = [path for folder in folders if folder for path in within(Path(folder))]
    paths += [home / ".condarc", home / ".mambarc"]
    paths += within(Path(environ["CONDA_PREFIX"])) if environ.get("CONDA_PREFIX") else []
    paths += [Path(environ[name]) for name in ("CONDARC", "MAMBARC") if environ.get(name)]
    return (path for path in paths if os.path.isfile(path))  # noqa: PTH113 (Path's raises in a closed folder)


def _read(path: Path) -> Mapping[str, Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        document = YAML(typ="base", pure=True).load(read_text(path, 1 << 20))
    except (YAMLError, RecursionError) as cause:
        # The parser's own message quotes the line, which may hold a token.
        mark = getattr(cause, "problem_mark", None)
        finding = error("bad-channel", "conda's settings are not valid YAML")
        raise InvalidInput(finding.at(str(path), mark and mark.line + 1)) from None
    return document if isinstance(document, dict) else {}
