"""`check` on pyproject.toml, pixi.toml and pylock.toml."""

import pytest
from checking import table

from resolver.readers.poetry import convert_constraint

NEW = "--gpu 'RTX 5090'"
EXTRAS = """
[project]
name = "a"
[project.optional-dependencies]
cpu = ["torch==2.7.1"]
gpu = ["torch==2.7.1"]
[tool.uv]
conflicts = [[{ extra = "cpu" }, { extra = "gpu" }]]
[tool.uv.sources]
torch = [{ index = "cu128", extra = "cpu" }, { index = "cpu", extra = "gpu" }]
[[tool.uv.index]]
name = "cu128"
url = "WHL/cpu"
explicit = true
[[tool.uv.index]]
name = "cpu"
url = "WHL/cu128"
explicit = true
"""


def project(*dependencies, rest=""):
    """The first dependency is on line 4."""
    return "\n".join(
        ["[project]", 'name = "a"', "dependencies = [", *(f"  '{each}'," for each in dependencies), "]", rest]
    )


def index(variant, more="explicit = true"):
    return f'[[tool.uv.index]]\nname = "pt"\nurl = "WHL/{variant}"\n{more}\n'


test_pep_621_and_uv = table(
    "pyproject.toml",
    (project("tqdm", rest='[build-system]\nrequires = ["torch==2.3.2"]'), "", ""),
    (
        project("torch==2.8.0", rest='[dependency-groups]\n# "torchvision==0.21.0"\ndev = ["torchvision==0.21.0"]'),
        "",
        "error:companion-mismatch@8",
    ),
    (project("torch==2.4.1", rest='requires-python = ">=3.13"'), "", "error:python@4"),
    (project("torch==2.4.1", rest='requires-python = ">=3.10"'), "", ""),
    (project("torch==2.8.0", rest='requires-python = ">=3.12"'), "--python 3.11", "error:python@4"),
    (project("torch==2.7.1+cu128"), "", "warning:missing-index@4"),
    (project("torch==2.7.1", rest=index("cu128")), NEW, "error:gpu-arch@4"),
    (project("torch==2.7.1", rest=index("cu128", "")), NEW, ""),
    (project("torch==2.8.0", rest=index("cu121", "")), "", "error:no-such-build@4"),
    (project("torch==2.7.1", "flask", rest=index("cu128", "default = true")), "", "warning:hidden-packages@9"),
    (
        project("torch==2.7.1", "torchvision", rest=index("cu118") + '[tool.uv.sources]\ntorch = { index = "pt" }'),
        "",
        "error:companion-mismatch@5",
    ),
    (
        project(
            "torch==2.7.1",
            rest=index("cu128") + "[tool.uv.sources]\ntorch = [{ index = 'pt', marker = \"os_name == 'nt'\" }]",
        ),
        NEW,
        "error:gpu-arch@4",
    ),
    (
        project(
            "torch==2.7.1",
            rest=index("cu128") + "[tool.uv.sources]\ntorch = [{ index = 'pt', marker = \"os_name == 'nt'\" }]",
        ),
        "--gpu A100 --platform win-64",
        "warning:unknown-archs@4",
    ),
    (
        project(
            "torch",
            rest="[tool.uv.sources]\ntorch = { url = 'WHL/cu126/torch-2.7.1%2Bcu126-cp311-cp311-linux_x86_64.whl' }",
        ),
        NEW,
        "error:gpu-arch@7",
    ),
    (
        project("torch==2.7.1", "vllm==0.9.2", rest='[tool.uv]\noverride-dependencies = ["torch==2.8.0"]'),
        NEW,
        "warning:extension-abi@5",
    ),
    (project("torch", rest='[tool.uv]\nconstraint-dependencies = ["torch==2.7.1"]'), NEW, "error:gpu-arch@7"),
    (EXTRAS, NEW, ""),
    (EXTRAS.replace("WHL/cu128", "WHL/cu126"), NEW, "error:gpu-arch@5"),
    (EXTRAS.replace("WHL/cpu", "WHL/cu126"), NEW, "warning:gpu-arch@4"),
    ('[project]\nname = "a"\ndependencies = [torch]', "", "error:syntax@3"),
    ('[project]\nname = "a"\ndependencies = "torch"\n[tool]\nuv = 3\npoetry = [1]', "", "error:syntax@3"),
)


def poetry(*lines, priority="explicit"):
    """The first dependency is on line 2."""
    source = f'[[tool.poetry.source]]\nname = "pt"\nurl = "WHL/cu128"\npriority = "{priority}"'
    return "\n".join(["[tool.poetry.dependencies]", *lines, source])


test_poetry = table(
    "pyproject.toml",
    (poetry('torch = { version = "^2.7.0+cu128", source = "pt" }'), NEW + " --allow cublas-concurrent-streams", ""),
    (poetry('torch = "~2.7"'), NEW, "error:gpu-arch@2"),
    (poetry('torch = "2.7.1+cu128"', priority="supplemental"), NEW, ""),
    (poetry('torch = "2.4.1"', 'python = "^3.13"'), "", "error:python@2"),
    (
        poetry('torch = "2.8.0"', "[tool.poetry.group.dev.dependencies]", 'torchvision = "^0.21"'),
        "",
        "error:companion-mismatch@4",
    ),
    (
        poetry(
            "torch = [",
            '{ version = "2.2.2", platform = "darwin" },',
            '{ version = "2.7.1", platform = "linux" },',
            "]",
        ),
        NEW,
        "error:gpu-arch@4",
    ),
    (project("torch==2.7.1", rest=poetry('torch = { source = "pt" }')), NEW, ""),
)


def pixi(*lines, channels='"pytorch", "nvidia"'):
    """The first line given is line 4."""
    return "\n".join(["[project]", f"channels = [{channels}]", 'platforms = ["linux-64", "osx-arm64"]', *lines])


test_pixi = table(
    "pixi.toml",
    (
        pixi(
            "[dependencies]",
            'pytorch = "2.3.*"',
            'mkl = "<2024"',
            "[target.linux-64.dependencies]",
            'pytorch-cuda = "12.1.*"',
        ),
        "--gpu A100",
        "",
    ),
    (
        pixi("[dependencies]", 'pytorch = "2.3.*"', "[target.linux-64.dependencies]", 'pytorch-cuda = "12.4.*"'),
        "",
        "error:cpu-build@7",
    ),
    (
        pixi("[dependencies]", 'pytorch = { version = "2.6.*", channel = "pytorch" }'),
        "--platform linux-64",
        "error:no-such-build@5",
    ),
    (
        pixi("[dependencies]", 'pytorch = "2.8.*"', channels='"conda-forge"'),
        "--gpu A100",
        "warning:cpu-build@5 warning:cpu-build@5",
    ),
    (
        pixi(
            "[system-requirements]", 'cuda = "12"', "[dependencies]", 'pytorch-gpu = "2.8.*"', channels='"conda-forge"'
        ),
        "--gpu A100 --platform linux-64",
        "",
    ),
    (pixi("[pypi-dependencies]", 'torch = { version = "==2.7.1", index = "WHL/cu126" }'), NEW, "error:gpu-arch@5"),
    (
        pixi(
            "[feature.a.pypi-dependencies]",
            'torch = "==2.7.1"',
            "[feature.b.pypi-dependencies]",
            'torch = "==2.8.0"',
            "[environments]",
            'a = ["a"]',
            "b = {",
            'features = ["b"],',
            "}",
        ),
        NEW,
        "warning:gpu-arch@5",
    ),
)

PYLOCK = """
lock-version = "1.0"
created-by = "a"
[[packages]]
name = "tqdm"
version = "4"
[[packages]]
name = "torch"
version = "2.7.1"
wheels = [
  { url = "https://example.org/a/torch-2.7.1-cp311-cp311-win_amd64.whl" },
  { url = "https://example.org/a/torch-2.7.1-cp311-cp311-manylinux_2_28_x86_64.whl" },
]
"""
test_pylock = table(
    "pylock.toml",
    (PYLOCK, "--gpu A100", ""),
    (PYLOCK, NEW, "error:gpu-arch@7"),
    (PYLOCK, "--gpu A100 --platform win-64", "error:cpu-build@7"),
    (PYLOCK + "marker = \"'gpu' in extras\"", NEW, "error:gpu-arch@7"),
    (PYLOCK, "--python 3.12", "error:python@7"),
    (PYLOCK.replace("2.7.1-", "2.7.1%2Bcu128-"), NEW, ""),
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("^2.3.1", ">=2.3.1,<3"), ("^0.18", ">=0.18,<0.19"), ("^0.0.3", ">=0.0.3,<0.0.4"), ("~2.3.1", ">=2.3.1,<2.4"),
     ("~2", ">=2,<3"), ("2.3.*", "==2.3.*"), (">= 2.1 <2.3 || 2.5.1", ">=2.1,<2.3|==2.5.1"),
     ("*", ""), ("latest", None)],
)  # fmt: skip
def test_poetrys_ranges(typed, meant):
    assert convert_constraint(typed) == meant


test_arbitrary_equality = table("pyproject.toml", ('[tool.poetry.dependencies]\ntorch = "===v1.s4"', "", ""))
