"""The build in a wheel of torch that a spec gives by URL or path."""

from __future__ import annotations

import re
from pathlib import Path

from packaging.utils import parse_wheel_filename
from packaging.version import Version

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.discovery import listing
from resolver.discovery.describe import WheelDescription, describe_archive
from resolver.discovery.rows import make_wheel_row
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Refusal, error
from resolver.index.pages import IndexFile
from resolver.index.remote_zip import open_zip
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import apply_wheel_row
from resolver.spec.links import Link
from resolver.target import Accelerator, Platform, Target
from resolver.versions import Python


def read_linked_build(link: Link, home: Path, target: Target, matrix: Matrix, reader: WheelReader) -> Build:
    """Return the build as its wheel describes it. Raise Refusal if it serves no target. Paths start at `home`."""
    file = IndexFile(link.filename, link.url, link.sha256, None, None, None, None, False, str(link), link)
    version = parse_wheel_filename(link.filename)[1]
    platform = target.platform if link.filename.endswith("-any.whl") else listing.find_platform(link.filename)
    pythons = _list_pythons(file, platform, matrix) if platform else []
    if not (platform and pythons):
        raise Refusal(error("bad-source", f"{link.filename} is for no platform and CPython that can be locked for"))

    wheel = _describe(file, link, home, reader)
    label = re.match(WHEEL_VARIANT, version.local or "")
    variant = wheel.variant or wheel.compiled_for or (label and label[0])
    if not variant:
        message = f"{link.filename} does not say what it was built for, as torch/version.py does in a build of torch"
        raise Refusal(error("bad-source", message))
    row = make_wheel_row(variant, platform, pythons, listing.ListedBuild(version, platform, (file,)).glibc, wheel)
    if row.get("mps") and target.accelerator is Accelerator.MPS:
        variant = "mps"
    takes_system_cuda = "pins" in row and not wheel.bundles_cuda and not re.search("nvidia-|cuda-toolkit", row["pins"])
    build = Build(Version(version.public), variant, platform, Source.LINK, (), takes_system_cuda=takes_system_cuda)
    return apply_wheel_row(build, row)


def _describe(file: IndexFile, link: Link, home: Path, reader: WheelReader) -> WheelDescription:
    if link.is_local:
        with link.locate(home).open("rb") as stream, open_zip(stream, link.url) as archive:
            return describe_archive(archive, "torch")
    if link.sha256:
        return reader.read_whole(file, "its hash is to be checked")
    return reader.read(file) or reader.read_whole(file, "its host serves no range requests")


def _list_pythons(file: IndexFile, platform: Platform, matrix: Matrix) -> list[str]:
    """Return the series that install the wheel, which for a tag such as py3 or abi3 are several."""
    own = {(tag.interpreter, tag.abi) for tag in parse_wheel_filename(file.filename)[3]}
    known = {*listing.list_pythons(file), *(each for build in matrix.list_builds(platform) for each in build.pythons)}
    return [
        series
        for series in sorted(known)
        if any((tag.interpreter, tag.abi) in own for tag in Target(platform, (), python=Python.parse(series)).tags())
    ]
