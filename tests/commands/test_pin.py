"""`pin`, with what uv itself then locks from a loopback index."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from checking import told, write
from uv import find_uv_bin

PASCAL = ("--gpu", "GTX 1080 Ti")
TAGS = {"linux": "manylinux_2_28_x86_64", "win": "win_amd64", "mac": "macosx_11_0_arm64"}
HEAD = '[project]\nname = "demo"\nversion = "1"\nrequires-python = "==3.11.*"\n'


def project(*needs, more=""):
    write("pyproject.toml", f"{HEAD}dependencies = {list(needs)}\n{more}")


def read():
    return Path("pyproject.toml").read_text()


def settings():
    return tomllib.loads(read())["tool"]["uv"]


class Uv:
    def __init__(self, index):
        self.index, self.main = index, f"{index.url}/simple"

    def __call__(self, *words):
        variables = {key: value for key, value in os.environ.items() if not key.startswith("UV_")}
        variables |= {"UV_DEFAULT_INDEX": self.main, "UV_PYTHON": sys.executable, "UV_PYTHON_DOWNLOADS": "never"}
        command = [find_uv_bin(), "--no-cache", *words]
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60, check=False)

    def lock(self):
        """The packages as `name version`, with a star for each that is not from the main index."""
        done = self("lock")
        assert done.returncode == 0, done.stderr
        rows = [row for row in tomllib.loads(Path("uv.lock").read_text())["package"] if row["name"] != "demo"]
        return {f"{row['name']} {row['version']}{'*' * (row['source']['registry'] != self.main)}" for row in rows}

    def own_index(self, variant="cu126", explicit=True):
        head = f'[[tool.uv.index]]\nname = "pt"\nurl = "{self.index.url}/whl/{variant}"\n'
        return head + "explicit = true\n" * explicit


@pytest.fixture
def uv(index):
    if sys.version_info[:2] != (3, 11):
        pytest.skip("the wheels are for Python 3.11")
    for label, systems in {
        "": TAGS,
        **dict.fromkeys(("+cu126", "+cu128", "+cpu"), ("linux", "win")),
        "+rocm6.4": ["linux"],
    }.items():
        for tag in (f"cp311-cp311-{TAGS[system]}" for system in systems):
            triton = ["pytorch-triton-rocm==3.4.0"] * ("rocm" in label)
            index.add_torch(f"2.8.0{label}", "requests", *triton, tag=tag)
            index.add_torch(f"0.23.0{label}", "torch==2.8.0", name="torchvision", tag=tag)
    index.add("pytorch-triton-rocm", "3.4.0", folder="rocm6.4")
    index.add("requests", "2.32.5")
    index.add("requests", "2.28.1", folder="cu126")
    index.add("timm", "1.0", "torchvision")
    return Uv(index)


DEFAULT = {"torch 2.8.0", "torchvision 0.23.0", "requests 2.32.5"}
CU126 = {"torch 2.8.0+cu126*", "torchvision 0.23.0+cu126*"}
SOURCE = '[tool.uv.sources]\ntorch = { index = "pt" }\n'
slow = pytest.mark.slow


@slow
def test_a_project_that_needs_only_torchvision(run, uv):
    project("torchvision")
    assert uv.lock() == DEFAULT
    result = run("check", "uv.lock", *PASCAL, "--json")
    assert result.code == 1 and "sm_61" in result.finding("gpu-arch")
    assert run("pin", "pyproject.toml", *PASCAL, "--check").code == 1 and "tool" not in read()
    assert run("pin", "pyproject.toml", *PASCAL).code == 0
    assert uv.lock() == DEFAULT | CU126
    result = run("check", "uv.lock", "pyproject.toml", *PASCAL, "--json")
    assert (
        result.json["findings"] == []
        and [each["builds"][0]["variant"] for each in result.json["files"]] == ["cu126"] * 2
    )
    assert run("pin", *PASCAL, "--check").code == 0
    assert uv("sync").returncode == 0 and list(Path(".venv").glob("lib/*/*/torch-2.8.0+cu126.dist-info"))


@slow
def test_with_no_lock_uv_takes_the_newest_release_that_there_is(run, uv):
    project("timm")
    assert run("pin", *PASCAL).code == 0
    assert uv.lock() == DEFAULT | CU126 | {"timm 1.0"}
    assert run("pin", *PASCAL, "--check").code == 0


@slow
@pytest.mark.parametrize("source", [SOURCE, "", f'[tool.uv]\nconstraint-dependencies = ["torch"]\n{SOURCE}'])
def test_trap_of_a_torch_that_only_another_package_needs(run, uv, source):
    project("timm", more=source + uv.own_index())
    assert uv.lock() == DEFAULT | {"timm 1.0"}
    assert told(run("check", "pyproject.toml", "--json")).startswith("warning:index-ignored")
    assert run("pin", *PASCAL).code == 0 and uv.lock() >= CU126
    assert len(settings()["index"]) == 1 and told(run("check", ".", *PASCAL, "--json")) == ""


@slow
def test_trap_of_no_source_for_torchvision(run, uv):
    project("torch==2.8.0", "torchvision", more=SOURCE + uv.own_index())
    assert uv.lock() == {"torch 2.8.0+cu126*", "torchvision 0.23.0", "requests 2.32.5"}
    (finding,) = run("check", "uv.lock", "--json").json["findings"]
    assert finding["code"] == "companion-mismatch" and "torchvision = [{ index" in finding["hint"]
    assert run("pin", *PASCAL).code == 0 and SOURCE in read()
    assert uv.lock() == CU126 | {"requests 2.32.5"}


@slow
def test_trap_of_an_index_that_is_not_explicit(run, uv):
    project("torch==2.8.0", more=uv.own_index(explicit=False))
    assert uv.lock() == {"torch 2.8.0+cu126*", "requests 2.28.1*"}
    assert "requests 2.28.1" in run("check", "uv.lock", "--json").finding("open-index")
    assert "open-index" in run("check", "pyproject.toml", "--json").codes
    assert "explicit" in run("pin", *PASCAL, "--json").finding("replaced")
    assert uv.lock() == {"torch 2.8.0+cu126*", "torch 2.8.0", "requests 2.32.5"}
    assert run("pin", *PASCAL, "--check", "--json").codes == []


@slow
def test_trap_of_a_mac(run, uv):
    on_mac = ("sync", "--dry-run", "--python-platform", "aarch64-apple-darwin")
    project("torch==2.8.0", more=SOURCE + uv.own_index())
    assert uv("lock").returncode == 0 and uv(*on_mac).returncode != 0
    assert run("check", "uv.lock", "--platform", "osx-arm64").code == 1
    project("torch==2.8.0")
    assert run("pin", *PASCAL).code == 0 and uv("lock").returncode == 0 and uv(*on_mac).returncode == 0
    assert run("check", "uv.lock", "--gpu", "mps", "--strict").code == 0


@slow
def test_trap_of_a_label_with_a_marker_on_its_source(run, uv):
    project("torch==2.8.0+cu126")
    assert "macOS" in run("pin", *PASCAL, "--json").finding("platform")
    assert uv.lock() == {"torch 2.8.0+cu126*", "requests 2.32.5"}
    before = read()
    assert run("pin", "--gpu", "RTX 5090").code == 1 and read() == before


TARGETS = """[tool.envresolve]
torch = "2.8.0"
[tool.envresolve.targets]
old = { gpu = "GTX 1080 Ti" }
new = { gpu = "RTX 5090" }
ci = { gpu = "cpu" }
mac = { gpu = "mps" }
"""


@slow
def test_trap_of_targets_with_no_extra_chosen(run, uv):
    project("torchvision", more=TARGETS)
    assert "uv sync --extra old" in run("pin", "--json").finding("target-extras")
    uv.lock()
    for extra, label in {"old": "+cu126", "new": "+cu128", "ci": "+cpu", None: ""}.items():
        listed = uv("sync", "--dry-run", *(("--extra", extra) if extra else ())).stderr.split()
        assert {f"torch==2.8.0{label}", f"torchvision==0.23.0{label}"} <= {*listed}
    assert told(run("check", "uv.lock", "--json")) == "" and run("pin", "--check").code == 0
    write("pyproject.toml", read().replace('"GTX 1080 Ti"', '"B200"'))
    assert run("check", "uv.lock", "--json").finding("gpu-arch").startswith("target old: ")
    assert run("pin", *PASCAL).code == 0 and "conflicts" not in settings()
    assert uv.lock() == DEFAULT | CU126


@slow
def test_targets_on_different_platforms_need_no_extras(run, uv):
    targets = '[tool.envresolve.targets]\na = { gpu = "P100" }\nb = { gpu = "RTX 5090", platform = "win-64" }\n'
    project("torchvision==0.23.0", more=targets + 'c = { gpu = "mps" }')
    assert run("pin").code == 0 and "conflicts" not in settings()
    assert uv.lock() == DEFAULT | CU126 | {"torch 2.8.0+cu128*", "torchvision 0.23.0+cu128*"}
    assert run("check", "uv.lock").code == 0


@slow
def test_trap_of_rocms_triton(run, uv):
    project("torch==2.8.0", more=SOURCE + uv.own_index("rocm6.4"))
    assert "pytorch-triton-rocm" in uv("lock").stderr
    assert run("pin", "--gpu", "MI300X").code == 0
    assert uv.lock() == {"torch 2.8.0+rocm6.4*", "pytorch-triton-rocm 3.4.0*", "requests 2.32.5"}


@slow
def test_trap_of_an_export_without_its_index(run, uv):
    project("torch==2.8.0")
    assert run("pin", *PASCAL).code == 0 and uv("export", "-o", "requirements.txt").returncode == 0
    assert "cu126" in run("check", "requirements.txt", "--json").finding("missing-index")


@pytest.mark.parametrize(
    ("needs", "torch", "limit"),
    [
        ((), "2.2.2", "numpy<2"),
        (("torchcodec",), "2.8.0", "torchcodec<=0.7.0"),
        (("transformers",), "2.4.0", "transformers<"),
    ],
)
def test_what_metadata_lacks_becomes_a_constraint(run, index, needs, torch, limit):
    project("torch", *needs)
    assert run("pin", "--gpu", "A100", "--torch", torch).code == 0
    assert any(line.startswith(limit) for line in settings()["constraint-dependencies"]), read()
    assert told(run("check", "pyproject.toml", "--gpu", "A100", "--json")) == ""


def test_a_torch_for_another_python_is_not_ruled_out(run, index):
    lines = ["torch==2.6.0; python_version < '3.14'", "torch>=2.9; python_version >= '3.14'"]
    write("pyproject.toml", f'[project]\nname = "a"\nrequires-python = ">=3.10"\ndependencies = {lines}')
    assert run("pin", *PASCAL).code == 0
    assert settings()["constraint-dependencies"][0] == "torch==2.6.0; python_version < '3.14'"


LAYOUTS = {
    "nothing": "",
    "no last newline": "# caf\xe9\n[tool.ruff]\nx = 1",
    "its own lists": '[tool.uv] # x\nconstraint-dependencies = [\n  "a<2",  # why\n  # "b",\n]\n\n# a\n[tool.a]',
    "apart": '[tool.uv]\npackage  = false\n[tool.a]\n[dependency-groups]\n[tool.uv.sources]\nb = {path="b"} # b\n',
    "an index first": '[[tool.uv.index]]\nname = "pytorch-cu126"\nurl = "https://example.org/simple"\n\n[tool.ruff]\n',
    "sources alone": '[tool.uv.sources]\nb = { git = "https://example.org/b" }\n\n# end\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("more", LAYOUTS.values(), ids=LAYOUTS)
def test_the_users_lines_stay_and_pins_own_are_replaced(run, index, more, newline):
    path = Path("pyproject.toml")
    original = f'# Ours.\n{HEAD}dependencies = [ "torch" ]\n{more}'.replace("\n", newline).encode("utf-8-sig")
    path.write_bytes(original)
    assert run("pin", *PASCAL).code == 0
    first = path.read_bytes()
    rest = iter(first.splitlines(True))
    assert all(any(each.startswith(line) for each in rest) for line in original.splitlines(True))
    assert first.count(b"\n") == first.count(newline.encode())
    assert not run("pin", *PASCAL, "--json").json["changed"] and path.read_bytes() == first
    assert run("pin", "--gpu", "RTX 5090", "--torch", "2.8.0").code == 0
    assert b"whl/cu128" in path.read_bytes() and b"whl/cu126" not in path.read_bytes()
    assert run("pin", *PASCAL).code == 0 and path.read_bytes() == first


@pytest.mark.parametrize("listed", ['["a<2"]', "[]", '[\n  "a<2"\n]', '["a<2",  # why\n "b<2"]'])
def test_a_list_of_the_users_is_added_to(run, index, listed):
    project("torch", more=f"[tool.uv]\nconstraint-dependencies = {listed}  # mine\n")
    own = settings()["constraint-dependencies"]
    for torch in ("2.7.1", "2.8.0"):
        assert run("pin", *PASCAL, "--torch", torch).code == 0
    assert settings()["constraint-dependencies"] == [*own, "torch==2.8.0", "torchvision>=0", "torchaudio>=0"]
    assert "# mine" in read() and ("# why" in read()) == ("# why" in listed)


def test_a_source_of_the_users_is_replaced_with_a_word(run, index):
    project("torch==2.8.0", more=SOURCE + Uv(index).own_index("cu128"))
    assert "torch" in run("pin", *PASCAL, "--json").finding("replaced")
    assert '# torch = { index = "pt" }' in read() and settings()["sources"]["torch"][0]["index"] == "pytorch-cu126"


@pytest.mark.parametrize(
    "more",
    [
        '[tool.uv.sources]\ntorch = { git = "https://example.org/torch" }',
        '[tool.uv]\nsources = { b = { path = "b" } }',
    ],
)
def test_what_cannot_be_edited_is_left_alone_with_the_lines_to_write(run, index, more):
    project("torch==2.8.0", more=more)
    before = read()
    result = run("pin", *PASCAL, "--json")
    assert result.code == 1 and "whl/cu126" in result.finding("not-ours") and read() == before


@pytest.mark.parametrize(
    ("name", "text", "table"),
    [
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "^3.11"\ntorchvision = "0.23.0"',
            "tool.poetry.dependencies",
        ),
        ("pixi.toml", '[workspace]\nchannels = []\n[pypi-dependencies]\ntorchvision = "==0.23.0"', "pypi-dependencies"),
        (
            "pyproject.toml",
            f"{HEAD}dependencies = ['torchvision==0.23.0']\n[tool.pixi.workspace]\nchannels = []",
            "tool.pixi.pypi-dependencies",
        ),
    ],
)
def test_poetry_and_pixi_get_lines_and_no_edit(run, index, name, text, table):
    write(name, text)
    result = run("pin", name, *PASCAL)
    found = tomllib.loads(result.out)
    for key in table.split("."):
        found = found[key]
    assert result.code == 0 and Path(name).read_text() == text and "whl/cu126" in result.out
    assert found["torch"]["version"] == "==2.8.0" and "torchvision" in found


def test_pixis_conda_torch_gets_condas_lines(run, index):
    write("pixi.toml", '[workspace]\nchannels = ["conda-forge"]\n[dependencies]\npytorch = "2.8.*"')
    lines = tomllib.loads(run("pin", "pixi.toml", "--gpu", "A100").out)
    assert lines["dependencies"]["pytorch-gpu"] == "==2.8.0" and lines["system-requirements"] == {"cuda": "12"}


def test_the_target_comes_from_flags_and_else_from_the_project(run, index):
    project("torch==2.8.0")
    assert run("pin", "--json").codes == ["missing-key"]
    assert run("pin", "--gpu", "auto").code == 2 and run("pin", "gone.toml", *PASCAL).code == 2
    write("s.yaml", "gpu: RTX 5090")
    for table, flags, variant in (
        ('gpu = "P100"', (), "cu126"),
        ('spec = "s.yaml"', (), "cu128"),
        ('spec = "s.yaml"', PASCAL, "cu126"),
    ):
        project("torch==2.8.0", more=f"[tool.envresolve]\n{table}\n")
        assert run("pin", "--json", *flags).json["builds"][0]["variant"] == variant


def test_a_login_is_not_written(run, monkeypatch):
    project("torch")
    assert run("pin", *PASCAL, "--torch-index-url", "http://me:secret@127.0.0.1:9/whl").code == 0
    assert settings()["index"][0]["url"] == "http://127.0.0.1:9/whl/cu126"


def test_what_the_user_adds_to_pins_lines_stays(run, index):
    project("torch==2.8.0")
    assert run("pin", *PASCAL).code == 0
    text = read().replace("[tool.uv.sources]", '[tool.uv.sources]\nb = { index = "pytorch-cu126" }')
    write("pyproject.toml", text.replace('"torchaudio>=0",', '"torchaudio>=0", "mine<2",'))
    assert run("pin", "--gpu", "RTX 5090").code == 0
    assert [row["name"] for row in settings()["index"]] == ["pytorch-cu126", "pytorch-cu128"]
    assert "mine<2" in settings()["constraint-dependencies"]


def test_a_source_for_another_platform_is_not_taken_for_the_targets(run, index):
    source = SOURCE.replace('"pt" }', '"pt", marker = "os_name == \'nt\'" }')
    project("torch==2.8.0", more=source + Uv(index).own_index())
    assert "replaced" in run("pin", *PASCAL, "--json").codes
    assert run("check", "pyproject.toml", *PASCAL, "--platform", "linux-64").code == 0
