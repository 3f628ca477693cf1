"""pyproject.toml as the spec."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from environments import PYTHON, commit, folder, installed, installs_here
from loopback import source_tree
from team import publish_torch

from resolver.spec.reader import read_specs

TORCH_INDEXES = "".join(
    f'[[tool.uv.index]]\nname = "{name}"\nurl = "https://example.org/whl/{name}"\nexplicit = true\n'
    for name in ("cpu", "cu126", "cu128")
)
BUILD = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def write(project="", rest="", table='gpu = "H100"', version='version = "1"'):
    text = f'[project]\nname = "My_App"\n{version}\n{project}\n{rest}\n[tool.envresolve]\n{table}\n'
    Path("pyproject.toml").write_text(text)


@pytest.fixture
def read(known):
    return lambda name=None: read_specs(Path("pyproject.toml"), known)[name].to_json()


@pytest.fixture
def served(index):
    publish_torch(index, "2.8.0")
    for name in ("lib", "tester", "plot"):
        index.add(name, "1")
    return index


def test_packages_ranges_extras_and_groups(read):
    write(
        'requires-python = ">=3.10"\ndependencies = ["torch>=2.4,<2.9", "Lib[x]"]',
        """
[project.optional-dependencies]
viz = ["plot"]
all = ["my-app[viz]; sys_platform == 'linux'", "my-app[all]"]
[dependency-groups]
Unit_Tests = ["tester"]
dev = [{include-group = "unit-tests"}, "ruff"]
[tool.uv]
dev-dependencies = ["old"]
constraint-dependencies = ["numpy<2"]
override-dependencies = ["scipy==1"]
exclude-newer = "2026-01-01T00:00:00Z"
""",
        'gpu = "H100"\npackages = ["more"]\ngroups = {dev = ["own"]}\nenv = {THREADS = 4, FLAG = true}',
    )
    form = read()
    assert (form["torch"], form["requires-python"]) == ("<2.9,>=2.4", ">=3.10")
    assert form["packages"] == ["lib[x]", "more", "torch<2.9,>=2.4"]
    assert form["groups"] == {
        "all": ['plot; sys_platform == "linux"'],
        "dev": ["old", "own", "ruff", "tester"],
        "unit-tests": ["tester"],
        "viz": ["plot"],
    }
    assert (form["constraints"], form["overrides"]) == (["numpy<2"], ["scipy==1"])
    assert (form["exclude-newer"], form["env"]) == ("2026-01-01T00:00:00Z", {"FLAG": "true", "THREADS": "4"})


def test_the_requirements_files_that_setuptools_reads(read):
    Path("deps.txt").write_text("# ours\nlib>=1  # why\n\n")
    write('dynamic = ["dependencies"]', '[tool.setuptools.dynamic]\ndependencies = {file = ["deps.txt"]}')
    assert read()["packages"] == ["lib>=1"]


def test_extras_for_each_build_follow_the_target(read, run):
    write(
        rest=f"""
[project.optional-dependencies]
cpu = ["torch==2.8.0+cpu", "torchvision"]
cu126 = ["torch==2.7.1", "torchvision", "kernels", "old-kernels"]
cu128 = ["torch>=2.8", "torchvision", "kernels"]
[tool.uv]
conflicts = [[{{extra = "cpu"}}, {{extra = "cu126"}}, {{extra = "cu128"}}]]
[tool.uv.sources]
torch = [{{index = "cpu", extra = "cpu"}}, {{index = "cu126", extra = "cu126"}}, {{index = "cu128", extra = "cu128"}}]
{TORCH_INDEXES}""",
        table="""[tool.envresolve.targets]
mac = {gpu = "mps"}
any = {gpu = "H100"}
forced = {gpu = "H100", cuda = "12.6"}
named = {gpu = "H100", packages = [".[cu128]"]}""",
    )
    assert (read("mac")["torch"], read("mac")["packages"]) == ("==2.8.0", ["torch==2.8.0", "torchvision"])
    assert read("any")["packages"] == ["kernels", "torch", "torchvision"]
    assert read("forced")["packages"] == ["kernels", "old-kernels", "torch==2.7.1", "torchvision"]
    assert read("named")["packages"] == ["kernels", "torch>=2.8", "torchvision"]
    result = run("explain", "pyproject.toml", "--json")
    assert result.finding("left-out").startswith("target any: only some of `cu126` and `cu128` ask for old-kernels")
    assert "uv's source for it is not used" in result.finding("own-build")


def test_of_parts_that_conflict_the_first_stays(read, run):
    extras = '[project.optional-dependencies]\na = ["lib==1"]\nb = ["lib==2"]\nwith-b = ["my-app[b]"]'
    write(rest=f'{extras}\n[tool.uv]\nconflicts = [[{{extra = "a"}}, {{extra = "b"}}]]')
    assert read()["groups"] == {"a": ["lib==1"]}
    assert "`b` cannot be solved with `a`" in run("explain", "pyproject.toml", "--json").finding("left-out")


def test_sources_from_git_paths_a_workspace_and_an_index(served, run):
    repository = commit(folder("../repo", "from-git", "3"))
    folder("beside", "beside", "1")
    Path("members").mkdir()
    for name, requires in (("member", ["inner"]), ("inner", []), ("unused", [])):
        Path("members", name).mkdir()
        Path("members", name, "pyproject.toml").write_text(source_tree(name, "1", requires)["pyproject.toml"])
    with Path("members/member/pyproject.toml").open("a") as file:
        file.write("[tool.uv.sources]\ninner = {workspace = true}\n")
    served.add("inner", "99")
    served.add("private", "1", page="/own/private/")
    served.add("private", "99")
    wheel = served.add("by-url", "1", page="/elsewhere/")
    write(
        'dependencies = ["torch==2.8.0", "from-git>=9", "beside", "member", "private", "by-url", "lib"]',
        f"""
[tool.uv.workspace]
members = ["members/*"]
[tool.uv.sources]
from-git = {{git = "{repository}"}}
beside = {{path = "beside"}}
member = {{workspace = true}}
private = {{index = "own"}}
by-url = {{url = "{served.url}{wheel.path}"}}
lib = [{{index = "own", marker = "sys_platform == 'win32'"}}]
[[tool.uv.index]]
name = "own"
url = "{served.url}/own"
""",
    )
    result = run("lock", "--json")
    ones = dict.fromkeys(["beside", "by-url", "inner", "lib", "member", "private"], "1")
    assert result.pins == {**ones, "from-git": "3", "torch": "2.8.0+cu128"}
    editable = [pin["name"] for pin in result.json["packages"] if pin.get("source", {}).get("editable")]
    assert editable == ["inner", "member"]
    assert "open-index" in result.codes


def test_the_range_of_python_chooses_and_binds(served, run):
    Path(".python-version").write_text("3.9\n")
    write('requires-python = ">=3.12,<3.13"\ndependencies = ["torch==2.8.0"]')
    assert run("lock", "--json").json["target"]["python"] == "3.12"
    write('requires-python = ">=3.13"\ndependencies = ["torch==2.8.0"]')
    assert run("lock", "--json").json["target"]["python"] == "3.13"
    write('requires-python = ">=3.13"\ndependencies = ["torch==2.4.0"]')
    assert "which the project requires" in run("lock", "--json").finding("no-build")
    write('requires-python = ">=3.12"', table='gpu = "H100"\npython = "3.11"')
    assert ">=3.12" in run("lock", "--json").finding("contradiction")


@pytest.mark.slow
@installs_here
def test_the_project_is_installed_as_editable_and_none_of_its_code_runs_at_the_lock(served, run, monkeypatch, tmp_path):
    monkeypatch.setenv("BACKEND_MARK", str(tmp_path / "built"))
    Path("backend.py").write_text(source_tree("my-app", "7")["backend.py"])
    served.add("lib", "1", "my-app>=5")
    served.add("my-app", "99")
    arguments = {"version": 'dynamic = ["version"]', "table": f'gpu = "cpu"\npython = "{PYTHON}"'}
    project = 'dependencies = ["torch==2.8.0", "lib"]'
    write(project, f'{BUILD}[dependency-groups]\ndev = ["tester"]', **arguments)
    assert run("lock", "--json").json["lock"] == "pyproject.lock.json"
    assert not (tmp_path / "built").exists()
    assert "-e .\n" in Path("requirements.unhashed.txt").read_text()
    subprocess.run([sys.executable, "-m", "resolver", "run", "python", "-c", "import my_app, lib"], check=True)
    assert installed() == {"lib": "1", "my-app": "7", "torch": "2.8.0+cpu"}
    assert run("sync", "--json").json["changes"] == []

    write(project, f'{BUILD}[dependency-groups]\ndev = ["tester"]\n[project.scripts]\nnew = "a:b"', **arguments)
    assert run("lock", "--check", "--skip-others", "pyproject.toml").code == 0
    assert [change["name"] for change in run("sync", "--json").json["changes"]] == ["my-app"]
    exported = run("export", "--format", "requirements", "--json")
    assert ("my-app itself" in exported.finding("left-out"), "-e" in exported.json["content"].split()) == (True, False)
    write(project, BUILD, **arguments)
    assert "`groups` changed" in run("lock", "--check", "--json").finding("stale-lock")


def test_a_project_with_no_build_system_is_not_installed_and_keeps_format_1(served, run):
    write('dependencies = ["torch==2.8.0"]')
    assert run("lock", "--json").pins == {"torch": "2.8.0+cu128"}
    assert json.loads(Path("pyproject.lock.json").read_text())["version"] == 1
    write('dependencies = ["torch==2.8.0"]', table='gpu = "H100"\npackages = ["-e ."]')
    assert "[build-system]" in run("lock", "--json").finding("left-out")


def test_spec_yaml_comes_first_and_the_table_may_name_another(served, run):
    write('dependencies = ["torch==2.8.0"]', table='spec = "other.yaml"')
    for name in ("other", "spec"):
        Path(f"{name}.yaml").write_text(f"gpu: H100\ntorch: 2.8.0\noutput: {name}.txt\n")
        assert run("lock", "--json").json["lock"] == f"{name}.lock.json"
    assert "other.yaml" in run("lock", "pyproject.toml", "--json").finding("contradiction")


def test_check_judges_it_as_a_spec_once_envresolve_chooses_its_build(served, run):
    write('dependencies = ["torch==2.8.0"]', table='gpu = "GTX 1080 Ti"')
    assert run("check", "pyproject.toml", "--json").codes == ["gpu-arch"]
    assert run("lock").code == 0
    assert run("check", "pyproject.toml", "pyproject.lock.json", "requirements.txt").code == 0
    Path("other.txt").write_text("torch==2.8.0\n")
    write(table='gpu = "GTX 1080 Ti"\npackages = ["lib"]')
    assert run("check", "other.txt").code == 1
    write(table='[tool.envresolve.targets]\nold = {gpu = "GTX 1080 Ti"}\nmac = {gpu = "mps"}')
    assert run("check", "other.txt", "pyproject.toml").code == 0


@pytest.mark.parametrize(
    ("project", "table", "code", "line"),
    [
        ('dependencies = ["a b"]', 'gpu = "T4"', "bad-value", 4),
        ('dependencies = "torch"', 'gpu = "T4"', "bad-value", 4),
        ('dependencies = ["my-app[none]"]', 'gpu = "T4"', "bad-value", 4),
        ('requires-python = "3"', 'gpu = "T4"', "bad-value", 4),
        ('dependencies = ["a"]\n[tool.uv.sources]\na = {index = "none"}', 'gpu = "T4"', "bad-value", 6),
        ('dependencies = ["a"]\n[tool.uv.sources]\na = {workspace = true}', 'gpu = "T4"', "bad-value", 6),
        ('dependencies = ["a"]\n[tool.uv.sources]\na = {path = "none"}', 'gpu = "T4"', "bad-value", 6),
        ("", 'gpu = "T4"\npython = 3.10', "bad-value", 8),
        ("", 'gpu = "T4"\npackges = []', "unknown-key", 8),
        ("", 'driver = "535"', "missing-key", 6),
        ("", "gpu = ", "syntax", 7),
    ],
)
def test_a_fault_is_placed(run, project, table, code, line):
    write(project, table=table)
    result = run("lock", "pyproject.toml", "--json")
    assert (result.code, result.codes, result.json["findings"][0]["line"]) == (2, [code], line)


def test_a_range_on_torch_under_a_marker_is_the_default_where_the_marker_is_sure(read):
    lines = ["torch==2.8.0+cu126; sys_platform == 'linux'", "torch==2.7.1; python_version > '3.12'"]
    targets = 'gpu = {gpu = "H100"}\nmac = {gpu = "mps", python = "3.13"}\nany = {gpu = "cpu"}'
    write(f"dependencies = {json.dumps(lines)}", table=f"[tool.envresolve.targets]\n{targets}")
    assert [(read(name)["torch"], read(name)["cuda"]) for name in ("gpu", "mac", "any")] == [
        ("==2.8.0", "12.6"),
        ("==2.7.1", None),
        ("latest", None),
    ]
