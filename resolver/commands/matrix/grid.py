"""Torch's releases against its variants, each build judged for one target."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

from packaging.version import Version

from resolver.build import rank_variant
from resolver.compat import known_issues
from resolver.compat.choice import BuildRequest, Option, rank_release
from resolver.compat.rules import Fit
from resolver.findings import Finding, Severity, select_errors
from resolver.matrix.builds import Matrix

#: How many of the newest series are shown unless all are asked for.
RECENT_SERIES = 8
FITS, WARNS, UNSURE = "fits", "warns", "unsure"
# A cell is too narrow for most codes.
_WORDS = {
    "gpu-arch": "kernels",
    "gpu-cuda": "CUDA",
    "cudnn-arch": "cuDNN",
    "driver-gpu": "driver",
    "python": "Python",
    known_issues.CODE: "issue",
}
#: The page's legend. It chooses each build's Python, so none is ruled out by that.
MEANINGS = {
    FITS: "runs on these GPUs with this driver",
    WARNS: "runs, with a warning",
    UNSURE: "may run; the matrix does not know its kernels or its driver",
    "kernels": "has no code for one of the GPUs",
    "CUDA": "has a CUDA that does not support one of the GPUs",
    "cuDNN": "has a cuDNN that does not support one of the GPUs",
    "driver": "needs a newer driver than the one given, or than a GPU can have",
    "glibc": "needs a newer glibc than the page assumes",
    "issue": "has a known issue that rules it out",
}


@dataclass(frozen=True)
class Grid:
    #: Newest release first, and within one the best.
    options: tuple[Option, ...]

    @property
    def chosen(self) -> Option | None:
        return next((option for option in self.options if option.usable), None)

    @property
    def rows(self) -> dict[Version, list[Option]]:
        return {release: list(found) for release, found in groupby(self.options, lambda option: option.build.torch)}

    @property
    def variants(self) -> list[str]:
        """Newest toolkit first, as the newest release is."""
        return sorted({option.build.variant for option in self.options}, key=rank_variant, reverse=True)

    def keep_recent(self) -> Grid:
        """Return the newest series, and as many more as it takes to show a build that fits."""
        series = list(dict.fromkeys(option.build.torch.release[:2] for option in self.options))
        oldest = series[:RECENT_SERIES][-1:]
        if self.chosen:
            oldest.append(self.chosen.build.torch.release[:2])
        return Grid(tuple(option for option in self.options if option.build.torch.release[:2] >= min(oldest)))


def make_grid(build_request: BuildRequest, matrix: Matrix) -> Grid:
    releases = filter(build_request.torch.contains, reversed(matrix.releases))
    return Grid(tuple(option for release in releases for option in make_row(release, build_request, matrix)))


def make_row(release: Version, build_request: BuildRequest, matrix: Matrix) -> list[Option]:
    """Return the release's wheel builds for the target's kind of accelerator, the best first."""
    builds = matrix.list_release_builds(release, build_request.target.platform)
    return rank_release(
        [build for build in builds if build.accelerator is build_request.target.accelerator], build_request, matrix
    )


def find_chief_finding(option: Option) -> Finding | None:
    """Return the finding that gives a cell its word."""
    warnings = [finding for finding in option.findings if finding.severity is Severity.WARNING]
    return next(iter(select_errors(option.findings) or warnings), None)


def label_cell(option: Option) -> str:
    chief = find_chief_finding(option)
    if chief is None:
        return FITS
    if option.usable:
        return UNSURE if option.fit is Fit.UNKNOWN else WARNS
    return _WORDS.get(chief.code, chief.code)
