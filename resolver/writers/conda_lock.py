"""conda-lock.yml, through conda-lock's own models."""

from __future__ import annotations

import hashlib
import io

from ruamel.yaml import YAML

from resolver.findings import InvalidInput, Refusal, error, join_words
from resolver.lock import Lock
from resolver.lock.steps import split_into_steps
from resolver.writers.env import list_channels
from resolver.writers.header import render_header


def render(lock: Lock) -> str:
    try:
        from conda_lock.lockfile.v2prelim.models import HashModel, LockedDependency, Lockfile, LockMeta
        from conda_lock.models.channel import Channel
    except ImportError as cause:
        message = f"this format is written by conda-lock, which cannot be imported ({cause})"
        hint = "Install envresolve with its `conda-lock` extra, or run `pip install conda-lock` beside it."
        raise InvalidInput(error("missing-extra", message, hint)) from cause

    if unhashed := next((pin for pin in lock.conda if pin.md5 is None), None):
        message = f"conda-lock.yml needs an MD5 for each package, and the channel gave none for {unhashed.filename}"
        raise Refusal(error("wrong-format", message, "Use env or explicit."))
    plain = [pin for pin in split_into_steps(lock)[0].pins if pin.link == pin.url and not pin.is_relative]
    if apart := [pin.name for pin in lock.packages if pin not in plain]:
        message = f"conda-lock.yml holds only hashed addresses that install in one step, and so not {join_words(apart)}"
        raise Refusal(error("wrong-format", message, "Use env, or `--only conda`."))
    platform = lock.target.platform.value
    packages = [
        LockedDependency(
            name=pin.name,
            version=pin.version,
            manager="conda",
            platform=platform,
            dependencies=pin.dependencies,
            url=pin.url,
            hash=HashModel(md5=pin.md5, sha256=pin.sha256),
            categories={"main"},
        )
        for pin in lock.conda
    ] + [
        LockedDependency(
            name=pin.name,
            version=pin.version,
            manager="pip",
            platform=platform,
            dependencies=dict.fromkeys(pin.dependencies, "*"),
            url=pin.url,
            hash=HashModel(sha256=pin.sha256),
            categories={"main"},
        )
        for pin in lock.packages
    ]
    metadata = LockMeta(
        content_hash={platform: hashlib.sha256(lock.dumps().encode()).hexdigest()},
        channels=[Channel(url=name, used_env_vars=()) for name in list_channels(lock)],
        platforms=[platform],
        sources=[lock.spec_file],
    )
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    # conda-lock reads with a YAML 1.1 parser, for which `1_0` and `no` are not text unless quoted.
    yaml.version, yaml.default_flow_style, yaml.width = (1, 1), False, 4096
    yaml.dump(Lockfile(package=packages, metadata=metadata).to_v1().dict_for_output(), stream)
    lines = [*render_header(lock), "# Create with: conda-lock install -n <name> <this file>"]
    return "\n".join([*lines, stream.getvalue().removeprefix("%YAML 1.1\n---\n")])
