"""pip's own settings, from its files and the environment."""

from __future__ import annotations

import configparser
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from resolver.findings import InvalidInput, error
from resolver.folders import expand_home


def read_pip_settings() -> dict[str, str]:
    """Return the settings by their names in pip's files.

    Its extra indexes and constraints are deliberately never applied.
    """
    found: dict[str, str] = {}
    parser = configparser.RawConfigParser(strict=False)
    for path in _list_pip_files():
        try:
            parser.read(path, encoding="utf-8-sig")
        except (configparser.Error, UnicodeDecodeError) as cause:
            finding = error("bad-index", "pip's settings cannot be parsed, so its index is unknown")
            raise InvalidInput(finding.at(str(path), getattr(cause, "lineno", None))) from None
    for section in filter(parser.has_section, ("global", "install")):
        found |= {key.replace("_", "-"): value for key, value in parser.items(section)}
    for key in ("index-url", "extra-index-url", "cert", "client-cert", "proxy"):
        if value := os.environ.get(f"PIP_{key.upper().replace('-', '_')}"):
            found[key] = value
    return found


def _list_pip_files() -> Iterator[Path]:
    """Yield pip's configuration files, weakest first."""
    named = os.environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return
    windows = os.name == "nt"
    name = "pip.ini" if windows else "pip.conf"
    for folder in platformdirs.site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep):
        yield Path(folder, name)
    if not windows:
        yield Path("/etc", name)
    if not (named and Path(named).exists()):
        home = expand_home("~")
        yield home / ("pip" if windows else ".pip") / name
        if sys.platform == "darwin":
            yield home / ".config" / "pip" / name
        yield platformdirs.user_config_path("pip", appauthor=False, roaming=True) / name
    yield Path(os.environ.get("VIRTUAL_ENV") or sys.prefix, name)
    if named:
        yield Path(named)
