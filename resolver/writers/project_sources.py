"""How a project tells uv, Poetry or pixi to take one build of torch."""

from __future__ import annotations

from collections.abc import Mapping

from resolver.build import Build

#: A Mac has no such build, and goes on taking the default index's.
NOT_MACOS = "sys_platform != 'darwin'"
LINUX_ONLY = "sys_platform == 'linux'"
#: uv passes over a constraint that has no range, and over its source with it.
ANY_VERSION = ">=0"


def name_index(build: Build) -> str:
    return f"pytorch-{build.wheel_variant}"


def locate_index(build: Build, address: str) -> str:
    """`address` is that of PyTorch's index, or of a mirror."""
    return f"{address}/{build.folder or build.wheel_variant}"


def get_marker(build: Build) -> str:
    """Return where the build's index is to be asked."""
    return LINUX_ONLY if build.rocm else NOT_MACOS


def render_uv_lines(build: Build, url: str, versions: Mapping[str, str]) -> list[str]:
    """`versions` has the range of torch and of each package that comes from its index."""
    source = f'[{{ index = "{name_index(build)}", marker = "{get_marker(build)}" }}]'
    return [
        "[tool.uv]",
        "constraint-dependencies = [" + ", ".join(f'"{name}{each}"' for name, each in versions.items()) + "]",
        "[tool.uv.sources]",
        *(f"{name} = {source}" for name in versions),
        "[[tool.uv.index]]",
        f'name = "{name_index(build)}"',
        f'url = "{url}"',
        "explicit = true",
    ]


def render_poetry_lines(build: Build, url: str, versions: Mapping[str, str]) -> list[str]:
    return [
        "[[tool.poetry.source]]",
        f'name = "{name_index(build)}"',
        f'url = "{url}"',
        'priority = "explicit"',
        "# If [project] has `dependencies`, name each of these there too, or Poetry ignores its source.",
        "[tool.poetry.dependencies]",
        *(
            f'{name} = {{ version = "{each or "*"}", source = "{name_index(build)}" }}'
            for name, each in versions.items()
        ),
    ]


def render_pixi_lines(url: str, versions: Mapping[str, str], table: str) -> list[str]:
    """`table` starts each table's name: `tool.pixi.` in a pyproject.toml."""
    rows = (f'{name} = {{ version = "{each or "*"}", index = "{url}" }}' for name, each in versions.items())
    return [f"[{table}pypi-dependencies]", *rows]


def render_pixi_conda_lines(build: Build, table: str) -> list[str]:
    if build.cuda is None:
        return [f"[{table}dependencies]", f'pytorch-cpu = "=={build.torch}"']
    return [
        f"[{table}system-requirements]",
        f'cuda = "{build.cuda.major}"',
        f"[{table}dependencies]",
        f'pytorch-gpu = "=={build.torch}"',
        f'cuda-version = "{build.cuda}.*"',
    ]
