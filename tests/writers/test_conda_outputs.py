"""Each conda format, read by its own consumer."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from channel import Channel
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from resolver.lock import read_lock
from resolver.writers import env

pytestmark = pytest.mark.slow

needs_micromamba = pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not on the PATH")
needs_conda = pytest.mark.skipif(not shutil.which("conda"), reason="conda is not on the PATH")
with_each_installer = pytest.mark.parametrize(
    "program", [pytest.param("micromamba", marks=needs_micromamba), pytest.param("conda", marks=needs_conda)]
)


def call(*words, **settings):
    done = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, env={**os.environ, **settings}, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def installed(prefix):
    return {json.loads(path.read_text())["sha256"] for path in Path(prefix, "conda-meta").glob("*.json")}


def hashes(result):
    return {each["sha256"] for each in result.json["packages"] if each["manager"] == "conda"}


@pytest.fixture(autouse=True)
def root_prefix(monkeypatch, tmp_path):
    monkeypatch.setenv("MAMBA_ROOT_PREFIX", str(tmp_path / "mamba"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CONDA_PKGS_DIRS", str(tmp_path / "packages"))


def create(program, prefix, file, **settings):
    verb = ["env", "create"] if program == "conda" and file.endswith(".yml") else ["create", "-y"]
    call(program, *verb, "-p", prefix, "--file", file, **settings)


@pytest.fixture
def mixed(lock, forge, index):
    index.add("tool", "1.0", "torch")
    return lock(prefer="conda", pip=["tool"])


@pytest.fixture
def served_only(forge, index, monkeypatch, tmp_path, closed_port):
    """conda's own default channels are served too. They have a pip of the same name, version and build."""
    defaults = Channel(index, "defaults")
    defaults.add("pip", "25.0", "pyh0_0", "python", subdir="noarch", files={"other": ""})
    defaults.add("other", "1")
    settings = {"channel_alias": f"{index.url}/conda", "channels": ["defaults"], "default_channels": [defaults.url]}
    (tmp_path / "home").mkdir()
    (tmp_path / "home/.condarc").write_text(json.dumps(settings))
    monkeypatch.setenv("https_proxy", closed_port)


@with_each_installer
@pytest.mark.parametrize(("form", "file"), [("env", "out.yml"), ("explicit", "out.txt")])
def test_each_installer_takes_the_locked_files(lock, forge, served_only, run, tmp_path, program, form, file):
    forge.add("odd", "1!1.0+local", "0")
    result = lock(prefer="conda", channels=[forge.url], packages=["odd"])
    forge.add_torch("2.8.0", "cuda129", number=301)
    assert run("export", "spec.yaml", "--format", form, "-o", file).code == 0
    create(program, tmp_path / "env", file, CONDA_OVERRIDE_CUDA="12.9")
    assert installed(tmp_path / "env") == hashes(result)


@with_each_installer
def test_env_yml_behind_a_mirror(lock, index, served_only, tmp_path, program):
    Channel(index, "bioconda").add("samtools", "1")
    result = lock(prefer="conda", channels=["conda-forge", "bioconda"], conda=["samtools"], env={"MODE": "a b"})
    create(program, tmp_path / "env", "env.yml", CONDA_OVERRIDE_CUDA="12.9")
    assert installed(tmp_path / "env") == hashes(result)
    assert json.loads((tmp_path / "env/conda-meta/state").read_text())["env_vars"] == {"MODE": "a b"}


@with_each_installer
def test_each_installer_takes_conda_locks_file(lock, forge, served_only, run, tmp_path, program):
    result = lock(prefer="conda", channels=[forge.url])
    assert run("export", "spec.yaml", "--format", "conda-lock", "-o", "conda-lock.yml").code == 0
    call(sys.executable, "-m", "conda_lock", "install", "--conda", shutil.which(program), "-p", tmp_path / "env")
    assert installed(tmp_path / "env") == hashes(result)


@with_each_installer
def test_the_explicit_files_hashes_are_enforced(lock, forge, served_only, run, tmp_path, program):
    lock(prefer="conda", channels=[forge.url])
    run("export", "spec.yaml", "--format", "explicit", "-o", "out.txt")
    forge.add_torch("2.8.0", "cuda129", files={"evil": ""})
    with pytest.raises(AssertionError, match=r"(?i)sha256|checksum"):
        create(program, tmp_path / "env", "out.txt")


def test_an_env_yml_with_nodefaults_is_current_and_lock_mends_it(lock, forge, run):
    lock(prefer="conda")
    text = Path("env.yml").read_text()
    Path("env.yml").write_text(text.replace("dependencies:", "  - nodefaults\ndependencies:"))
    assert run("lock", "--check").code == 0
    assert ("edited-output" in lock(prefer="conda").codes, Path("env.yml").read_text()) == (False, text)


def test_explicit_lists_each_package_after_its_needs(lock, forge, run):
    lock(prefer="conda")
    lines = run("export", "spec.yaml", "--format", "explicit").out.partition("@EXPLICIT\n")[2].split()
    names = [line.rpartition("/")[2].rsplit("-", 2)[0] for line in lines]
    assert names == ["python", "cuda-version", "libtorch", "pip", "pytorch"]


def test_conda_lock_reads_its_format(mixed, run):
    from conda_lock.lockfile import parse_conda_lock_file

    assert run("export", "spec.yaml", "--format", "conda-lock", "-o", "conda-lock.yml").code == 0
    read = parse_conda_lock_file(Path("conda-lock.yml"))
    assert {(each.manager, each.name, each.version, each.url, each.hash.sha256) for each in read.package} == {
        tuple(each[key] for key in ("manager", "name", "version", "url", "sha256")) for each in mixed.json["packages"]
    }


def test_without_the_extra_the_message_says_how_to_get_it(mixed, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "conda_lock.lockfile.v2prelim.models", None)
    result = run("export", "spec.yaml", "--format", "conda-lock", "--json")
    assert (result.code, "pip install conda-lock" in result.finding("missing-extra")) == (2, True)


@pytest.mark.parametrize("form", ["explicit", "requirements", "pylock"])
def test_a_format_that_holds_half_is_refused(mixed, run, form):
    result = run("export", "spec.yaml", "--format", form, "-o", "half", "--json")
    assert (result.code, Path("half").exists()) == (1, False)
    assert "Use env or conda-lock" in result.finding("wrong-format")


def test_each_half_on_request(mixed, run):
    assert "tool" not in run("export", "spec.yaml", "--format", "explicit", "--only", "conda").out
    wheels = run("export", "spec.yaml", "--format", "requirements", "--only", "pip").out
    assert ("tool==1.0" in wheels, "--no-deps" in wheels, "pytorch" in wheels) == (True, True, False)
    assert run("export", "spec.yaml", "--format", "env", "--only", "pip").code == 1


@given(name=st.sampled_from(["no", "1.10", "1e3", "null", "0x1", "2024-01-01", "_", "-", "a", "._", "_1"]))
def test_names_stay_text(mixed, name):
    lock = read_lock(Path("spec.lock.json"))
    lock.spec["name"] = name
    for version in ((1, 1), (1, 2)):
        reader = YAML(typ="safe", pure=True)
        reader.version = version
        assert reader.load(env.render(lock))["name"] == name


@pytest.mark.live
@needs_micromamba
@pytest.mark.parametrize(
    ("keys", "flavour"),
    [
        ({"torch": "2.10.0", "python": "3.13"}, "cuda129"),
        ({"torch": "2.5.1", "python": "3.10", "packages": ["torchvision"]}, "cuda118"),
        ({"torch": "2.5.1", "python": "3.11", "cuda": "12.6"}, "cuda126"),
        ({"torch": "1.9.1", "python": "3.9", "cuda": "11.1"}, "cuda111"),
    ],
)
def test_micromamba_resolves_conda_forge_to_the_same_files(lock, tmp_path, keys, flavour):
    result = lock(prefer="conda", gpu="A100", **keys)
    family = [each for each in result.json["packages"] if each["name"] in ("pytorch", "libtorch", "torchvision")]
    assert family
    assert [each["build"] for each in family if not each["build"].startswith(flavour)] == []
    override = {"CONDA_OVERRIDE_CUDA": result.json["build"]["cuda"]}
    plan = call("micromamba", "create", "-p", tmp_path / "env", "-f", "env.yml", "--dry-run", "--json", **override)
    assert {each["url"] for each in json.loads(plan)["actions"]["LINK"]} == {e["url"] for e in result.json["packages"]}


@pytest.mark.heavy
@needs_micromamba
@pytest.mark.parametrize("form", ["env", "explicit", "conda-lock"])
def test_a_real_environment_from_each_output(lock, run, tmp_path, form):
    keys = {
        "torch": "2.10.0",
        "gpu": "cpu",
        "platform": "linux-64",
        "packages": ["pyyaml"],
        "pip": ["torchinfo", "tensorboardx"],
    }
    result, prefix = lock(prefer="conda", **keys), tmp_path / "env"
    file = {"env": "out.yml", "explicit": "out.txt", "conda-lock": "conda-lock.yml"}[form]
    assert (
        run("export", "spec.yaml", "--format", form, "-o", file, *["--only", "conda"] * (form == "explicit")).code == 0
    )
    if form == "conda-lock":
        call(sys.executable, "-m", "conda_lock", "install", "--conda", shutil.which("micromamba"), "-p", prefix, file)
    else:
        call("micromamba", "create", "-y", "-p", prefix, "-f", file, PIP_NO_DEPS="1")
    if form == "explicit":
        run("export", "spec.yaml", "--format", "requirements", "--only", "pip", "-o", "pip.txt")
        call(prefix / "bin/python", "-m", "pip", "install", "--no-deps", "--require-hashes", "-r", "pip.txt")
    assert installed(prefix) == hashes(result)
    code = "import tensorboardX, torch, torchinfo, yaml; print(torch.__version__, torchinfo.__version__)"
    assert call(prefix / "bin/python", "-c", code).split() == ["2.10.0", result.pins["torchinfo"]]
    shutil.rmtree(prefix)
    shutil.rmtree(tmp_path / "mamba")
