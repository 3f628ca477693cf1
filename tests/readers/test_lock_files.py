"""`check` on the locks of uv, Poetry and pixi. tests/commands/test_pin.py has locks that uv itself made."""

import tomllib

import pytest
from checking import table, told, write

NEW = "--gpu 'RTX 5090'"
PASCAL = "--gpu 'GTX 1080 Ti'"
MAIN, INDEX = "https://example.org/simple", "https://example.org/whl"


def package(name, version, *lines):
    registry = f"{INDEX}/{version.partition('+')[2]}" if "+" in version else MAIN
    head = f'[[package]]\nname = "{name}"\nversion = "{version}"\nsource = {{ registry = "{registry}" }}\n'
    return head + "".join(f"{line}\n" for line in lines)


def need(name, version=None, **more):
    keys = {"name": name, "version": version, **more}
    return "{ " + ", ".join(f"{key} = {value!r}" for key, value in keys.items() if value) + " }"


def uv_lock(needs, *packages, more=""):
    """The first package is on line 8."""
    own = f'[[package]]\nname = "a"\nsource = {{ virtual = "." }}\ndependencies = [{", ".join(needs)}]\n{more}\n'
    return f'version = 1\nrequires-python = ">=3.10"\n{own}' + "".join(packages)


MAC, OTHER = "sys_platform == 'darwin'", "sys_platform != 'darwin'"
CPU, GPU = "extra == 'extra-1-a-cpu'", "extra == 'extra-1-a-gpu'"
FORKED = uv_lock(
    [need("torch", "2.8.0+cu126", marker=OTHER), need("torch", "2.8.0", marker=MAC)],
    package("torch", "2.8.0"),
    package("torch", "2.8.0+cu126"),
)
BY_EXTRA = uv_lock(
    [need("timm")],
    package("torch", "2.8.0+cpu"),
    package("torch", "2.8.0+cu126"),
    package(
        "timm",
        "1.0",
        f"dependencies = [{need('torch', '2.8.0+cpu', marker=CPU)}, {need('torch', '2.8.0+cu126', marker=GPU)}]",
    ),
    more="optional-dependencies = { cpu = [], gpu = [] }",
)
WHEEL = 'wheels = [{ url = "https://example.org/torch-2.8.0%2Bcu126-cp311-cp311-manylinux_2_28_x86_64.whl" }]'
ONE = uv_lock([need("torch")], package("torch", "2.8.0+cu126", WHEEL))

test_uv = table(
    "uv.lock",
    (FORKED, PASCAL, ""),
    (FORKED, NEW, "error:gpu-arch@12"),
    (FORKED, "--gpu mps", ""),
    (BY_EXTRA, PASCAL, ""),
    (BY_EXTRA, NEW, "error:gpu-arch@12"),
    (ONE, "", ""),
    (ONE, "--python 3.12", "error:python@8"),
    (uv_lock([need("torch")], package("torch", "2.8.0")), "--gpu A100 --platform win-64", "error:cpu-build@8"),
    (uv_lock([], package("torch", "2.4.0")), NEW, "error:gpu-arch@8"),
    (uv_lock([need("torch", marker=MAC)], package("torch", "2.4.0")), NEW, ""),
    (
        uv_lock(
            [need("torch")],
            package("torch", "2.8.0", f'resolution-markers = ["{MAC}"]'),
            package("torch", "2.8.0+cu126", f'resolution-markers = ["{OTHER}"]'),
        ),
        PASCAL,
        "",
    ),
    (
        uv_lock(
            [
                need("torch", "2.4.0", marker="python_version < '3.11'"),
                need("torch", "2.8.0", marker="python_version >= '3.11'"),
            ],
            package("torch", "2.4.0"),
            package("torch", "2.8.0"),
        ),
        NEW + " --python 3.10",
        "error:gpu-arch@8",
    ),
    (
        uv_lock(
            [need("b", extra=["t"])],
            package("torch", "2.4.0"),
            package("b", "1", "optional-dependencies = { t = [{ name = 'torch' }] }"),
        ),
        NEW,
        "error:gpu-arch@8",
    ),
    (
        uv_lock([], package("torch", "2.4.0"), more="dev-dependencies = { dev = [{ name = 'torch' }] }"),
        NEW,
        "error:gpu-arch@8",
    ),
    (
        uv_lock([need("torch"), need("numpy")], package("torch", "2.2.2"), package("numpy", "2.1.0")),
        "",
        "error:known-issue@12",
    ),
    (
        uv_lock(
            [need("torch"), need("pywin32", marker="sys_platform == 'win32'")],
            package("torch", "2.8.0"),
            package("pywin32", "311"),
        ),
        "--gpu A100",
        "",
    ),
    (uv_lock([need("torch")], package("torch", "2.4.0").replace(MAIN, "https://example.org/jetson")), NEW, ""),
    (ONE.replace("version = 1", "version = 2"), "", "error:syntax@1"),
    (ONE.replace("[[package]]", "<<<<<<< HEAD\n[[package]]", 1), "", "error:syntax@3"),
)


def poetry(name, version, *lines, groups='["main"]'):
    source = f'[package.source]\ntype = "legacy"\nurl = "{INDEX}/{version.partition("+")[2]}"\n' * ("+" in version)
    head = f'[[package]]\nname = "{name}"\nversion = "{version}"\npython-versions = "*"\n'
    return head + f"groups = {groups}\n" * bool(groups) + "".join(f"{line}\n" for line in lines) + source


test_poetry = table(
    "poetry.lock",
    (
        poetry("torch", "2.8.0", f'markers = "{MAC}"') + poetry("torch", "2.8.0+cu126", f'markers = "{OTHER}"'),
        PASCAL,
        "",
    ),
    (poetry("torch", "2.8.0+cu126", f'markers = {{ main = "{OTHER}" }}'), NEW, "error:gpu-arch@1"),
    (
        poetry("torch", "2.8.0+cpu", "markers = \"extra == 'cpu' and extra != 'gpu'\"")
        + poetry("torch", "2.8.0+cu126", "markers = \"extra == 'gpu'\"")
        + "[extras]\ncpu = []\ngpu = []",
        NEW,
        "error:gpu-arch@10",
    ),
    (poetry("torch", "2.6.0", groups='["dev"]'), NEW, "error:gpu-arch@1"),
    (poetry("torch", "2.8.0") + poetry("torchvision", "0.21.0"), "", "error:companion-mismatch@6"),
    (
        poetry("torch", "2.6.0", "[package.dependencies]\npywin32 = {markers = 'os_name == \"nt\"'}", groups="")
        + poetry("pywin32", "311", groups=""),
        NEW + " --platform linux-64",
        "error:gpu-arch@1",
    ),
    (poetry("torch", "2.8.0+cpu", groups="") + poetry("torch", "2.8.0", groups=""), NEW, ""),
)


def pixi(*rows, head="version: 6\n", platform="linux-64"):
    listed = "".join(f"      - {row}\n" for row in rows)
    return f"{head}environments:\n  default:\n    packages:\n      {platform}:\n{listed}packages: []\n"


CONDA = "conda: https://example.org/conda-forge/linux-64/"
PYTHON = f"{CONDA}python-3.12.3-h0_0_cpython.conda"
TAG = "cp312-cp312-manylinux_2_28_x86_64.whl"
test_pixi = table(
    "pixi.lock",
    (pixi(PYTHON, f"{CONDA}pytorch-2.8.0-cpu_mkl_py312_h0_100.conda"), NEW, "error:cpu-build@7"),
    (pixi(PYTHON, f"{CONDA}pytorch-2.8.0-cuda129_mkl_py312_h0_300.conda"), NEW, ""),
    (pixi(PYTHON, f"pypi: {INDEX}/cu126/torch-2.8.0%2Bcu126-{TAG}"), NEW, "error:gpu-arch@7"),
    (pixi(PYTHON, f"pypi: https://example.org/packages/a/torch-2.6.0-{TAG}"), NEW, "error:gpu-arch@7"),
    (pixi(PYTHON, f"pypi: https://example.org/files/torch-2.8.0-{TAG}", "pypi: ./"), NEW, ""),
    (
        pixi(
            PYTHON,
            f"pypi: {INDEX}/cu126/torch-2.8.0%2Bcu126-{TAG}",
            head="version: 7\nplatforms: [{name: gpu, subdir: linux-64}]\n",
            platform="gpu",
        ),
        NEW,
        "error:gpu-arch@8",
    ),
)


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("uv.lock", FORKED, ("tool", "uv", "sources", "torch")),
        ("poetry.lock", poetry("torch", "2.8.0+cu126"), ("tool", "poetry", "dependencies", "torch", "source")),
        ("pixi.lock", pixi(PYTHON, f"pypi: {INDEX}/cu126/torch-2.8.0%2Bcu126-{TAG}"), ("pypi-dependencies", "torch")),
        ("pixi.lock", pixi(PYTHON, f"{CONDA}pytorch-2.8.0-cpu_mkl_py312_h0_100.conda"), ("system-requirements",)),
    ],
)
def test_a_hint_has_the_lines_of_the_files_own_tool(run, name, text, keys):
    write(name, text)
    hint = run("check", name, "--gpu", "RTX 5090", "--json").json["findings"][0]["hint"]
    found = tomllib.loads(hint.partition("\n")[2])
    for key in keys:
        found = found[key]
    assert found and "--extra-index-url" not in hint


def test_a_projects_ranges_are_judged_as_its_lock_settles_them(run):
    write("pyproject.toml", '[project]\nname = "a"\ndependencies = ["torch>=2.4"]')
    flags = ("check", "pyproject.toml", "--gpu", "A100", "--driver", "535", "--json")
    assert told(run(*flags)) == "warning:driver@3"
    write("uv.lock", uv_lock([need("torch")], package("torch", "2.6.0"), package("pywin32", "311")))
    assert told(run(*flags)) == "" and run(*flags).json["files"][0]["builds"][0]["variant"] == "cu124"
    write("uv.lock", uv_lock([need("torch")], package("torch", "2.2.0")))
    assert told(run(*flags)) == "warning:driver@3"
