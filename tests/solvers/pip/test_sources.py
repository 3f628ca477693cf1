"""Source releases, repositories, addresses and paths: locked, and then installed by pip and uv."""

import gzip
import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from environments import ANY, PYTHON, installed, installs_here, site
from hypothesis import given
from hypothesis import strategies as st
from loopback import Upload, make_archive, make_wheel, source_tree

from resolver.index import archives
from resolver.index.metadata import Metadata
from resolver.index.source_tree import read_tree
from resolver.spec.links import Link
from resolver.spec.paths import compute_digest

pytestmark = pytest.mark.slow

IMPORTS_TORCH = {"setup.py": "import torch\nfrom torch.utils.cpp_extension import CUDAExtension\n"}


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """The file that a build backend leaves when it runs."""
    monkeypatch.setenv("BACKEND_MARK", str(tmp_path / "ran"))
    return tmp_path / "ran"


def pin(result, name):
    assert result.code == 0, result.out + result.err
    return next(each for each in result.json["packages"] if each["name"] == name)


def write(folder, files):
    for path, text in files.items():
        Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, path).write_text(text)


def git(folder, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *who, "-C", folder, *words], text=True, stderr=subprocess.DEVNULL).strip()


def commit(folder, files):
    write(folder, files)
    git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "A change")
    return git(folder, "rev-parse", "HEAD")


def serve(index, path, content):
    index.files[path] = Upload("", path.rpartition("/")[2], path, content)
    return index.url + path


@pytest.mark.parametrize("says", ["pkg-info", "project", "egg-info"])
def test_dependencies_are_read_without_running_code(basic, lock, mark, says):
    upload = basic.add_source("a", "1.0", "b>=2", "c; sys_platform == 'win32'", says=says)
    basic.add("b", "2")
    result = lock("--allow-build", packages=["a"])
    assert result.pins == {"torch": "2.8.0+cu128", "a": "1.0", "b": "2"}
    assert pin(result, "a")["sha256"] == upload.sha256
    assert list(result.json["not_reproducible"]) == ["a"]
    assert not mark.exists()


def test_the_sections_of_requires_txt(basic, lock):
    sections = "b\n\n[:python_version < '3']\nold\n\n[x]\nc\n\n[x:sys_platform == 'linux']\nd\n\n[y]\nunwanted\n"
    basic.add_source("a", "1", says="egg-info", files={"src/x.egg-info/requires.txt": sections})
    for name in "bcd":
        basic.add(name, "1")
    result = lock(packages=["a[x]"])
    assert (sorted(result.pins), result.codes) == (["a", "b", "c", "d", "torch"], [])


def test_dynamic_metadata_is_not_believed(basic, lock):
    promise = "Metadata-Version: 2.4\nName: a\nVersion: 1\nRequires-Dist: stale\nDynamic: Requires-Dist\n"
    basic.add_source("a", "1", "b", says="egg-info", files={"PKG-INFO": promise})
    basic.add("b", "1")
    assert sorted(lock(packages=["a"]).pins) == ["a", "b", "torch"]


def test_code_runs_only_with_allow_build(basic, lock, mark):
    basic.add("a", "1")
    basic.add_source("a", "2", "b", says="nothing")
    basic.add("b", "1")
    basic.add("c", "1")
    refused = lock(packages=["a"])
    assert (refused.code, mark.exists()) == (1, False)
    assert "--allow-build" in refused.finding("needs-build")
    assert lock("--allow-build", packages=["a"]).pins == {"torch": "2.8.0+cu128", "a": "2", "b": "1"}
    mark.unlink()
    assert lock(packages=["a", "c"]).pins["a"] == "2"
    assert not mark.exists()
    assert lock("--upgrade", packages=["a", "c"]).code == 1


def test_a_source_is_the_last_resort_beside_wheels(basic, lock):
    basic.add_source("a", "0.1")
    basic.add("a", "2", tag="py3-none-win_amd64")
    basic.add_source("a", "2")
    result = lock(packages=["a"])
    assert result.pins["a"] == "2"
    assert "has no wheel for Python 3.11" in result.finding("built-from-source")
    basic.add("b", "1", tag="py3-none-win_amd64")
    basic.add_source("b", "1", says="nothing")
    assert "b 1 has no wheel for Python 3.11" in lock(packages=["b"]).finding("needs-build")


def test_a_conflict_is_not_escaped_by_an_archive_from_before_the_wheels(basic, lock):
    basic.add_source("a", "0.1")
    basic.add("a", "2", "missing")
    assert "no project named missing" in lock(packages=["a"]).finding("unknown-package")
    assert not [path for _, path, _ in basic.log if path.endswith(".tar.gz")]


def test_an_archive_is_held_to_its_hash(basic, lock, closed_port):
    upload = basic.add_source("a", "1")
    basic.fault = lambda handler: handler.path == upload.path and handler.answer(200, make_archive({"setup.py": ""}))
    result = lock(packages=["a"])
    assert (result.code, result.codes) == (3, ["wrong-hash"])


def test_archives_are_read_within_limits(monkeypatch):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("a-1/setup.py", "pass")
        zipped.writestr("a-1/vendored/setup.py", "other")
    assert archives.extract_project_files(buffer.getvalue()) == {"setup.py": b"pass"}
    assert archives.extract_project_files(buffer.getvalue(), "vendored") == {"setup.py": b"other"}
    with pytest.raises(ValueError, match="passes the limit"):
        archives.extract_project_files(make_archive({"a-1/PKG-INFO": " " * (5 << 20)}))
    assert archives.extract_project_files(buffer.getvalue().replace(b"a-1/vendored", b"\0-1/vendored")) == {
        "a-1/setup.py": b"pass"
    }
    with pytest.raises(ValueError, match="not a whole"):
        archives.extract_project_files(make_archive({"a-1/setup.py": os.urandom(9000).hex()})[:4000])


def test_a_branch_is_pinned_to_its_commit_until_upgraded(basic, lock, tmp_path):
    basic.add("b", "1")
    repository = tmp_path / "repository"
    first = commit(repository, source_tree("a", "1"))
    asked = [f"a @ git+{repository.as_uri()}@main"]
    assert pin(lock(packages=asked), "a")["source"]["commit"] == first
    second = commit(repository, source_tree("a", "2"))
    assert pin(lock(packages=[*asked, "b"]), "a")["source"]["commit"] == first
    assert pin(lock("-P", "a", packages=asked), "a")["source"]["commit"] == second
    git(repository, "tag", "-a", "-m", "One", "v1", first)
    for ref in ("v1", first[:8]):
        assert pin(lock(packages=[f"a @ git+{repository.as_uri()}@{ref}"]), "a")["source"]["commit"] == first
    assert lock(packages=[f"a @ git+{repository.as_uri()}@nope"]).codes == ["unknown-ref"]
    assert lock(packages=[f"a @ git+{repository.as_uri()}-gone"]).code == 3
    assert "holds a, not c" in lock(packages=[f"c @ git+{repository.as_uri()}"]).finding("bad-source")


def test_a_link_counts_for_all_who_need_the_package(basic, lock):
    filename, content, _ = make_wheel("b", "1", "py3-none-any")
    url = serve(basic, f"/elsewhere/{filename}", content)
    basic.add("b", "2")
    basic.add("indexed", "1", f"b @ {url}")
    basic.add("newer", "1", "b>=2")
    write("a", source_tree("a", "1", [f"b @ {url}"]))
    assert pin(lock(packages=["./a", "indexed"]), "b")["url"] == url
    assert "b is given by link, which holds 1" in lock(packages=[url, "newer"]).finding("conflict")
    assert "needs b from a URL" in lock(packages=["indexed"]).finding("conflict")
    archive = basic.url + basic.add_source("c", "1").path
    assert lock(packages=[f"{archive}#sha256={'0' * 64}"]).codes == ["wrong-hash"]


def test_a_change_to_a_local_projects_dependencies_makes_the_lock_stale(basic, lock, run):
    basic.add("b", "1")
    write("libs/a", source_tree("a", "1"))
    assert pin(lock(packages=["-e ./libs/a"]), "a")["url"] == "./libs/a"
    write("libs/a", {"pyproject.toml": source_tree("a", "1")["pyproject.toml"] + "[tool.ruff]\n", "more.py": ""})
    assert run("lock", "spec.yaml", "--check").code == 0
    write("libs/a", source_tree("a", "1", ["b"]))
    assert run("lock", "spec.yaml", "--check").code == 1
    assert "b" in lock(packages=["-e ./libs/a"]).pins


@pytest.mark.parametrize(
    ("path", "text", "is_stale"),
    [
        ("deps/base.in", "b\nc\n", True),
        ("src/a/__init__.py", "__version__ = '2'\n", True),
        ("src/a/__init__.py", "import os\n__version__ = '1'\n", False),
        ("requirements.txt", "# Generated by envresolve from spec.yaml. Do not edit.\n", False),
        ("requirements.txt", "c\n", True),
    ],
)
def test_the_files_that_a_dynamic_project_reads_count(path, text, is_stale):
    project = '[project]\nname = "a"\ndynamic = ["version", "dependencies"]\n[tool.setuptools.dynamic]\n'
    project += 'version = {attr = "a.__version__"}\ndependencies = {file = ["deps/base.in"]}\n'
    write(".", {"pyproject.toml": project, "deps/base.in": "b\n", "src/a/__init__.py": "__version__ = '1'\n"})
    before = compute_digest(Link("."), Path())
    write(".", {path: text})
    assert (compute_digest(Link("."), Path()) != before) == is_stale


@pytest.mark.parametrize("filename", ["a-1.tar.gz", "a-1-py3-none-any.whl"])
def test_a_changed_local_file_is_read_again_even_offline(basic, lock, run, filename):
    basic.add("b", "1")
    for requires, flags in ((["b"], []), ([], ["--offline"])):
        wheel = make_wheel("a", "1", "py3-none-any", requires)[1]
        content = wheel if filename.endswith(".whl") else make_archive(source_tree("a", "1", requires))
        Path(filename).write_bytes(content)
        assert run("lock", "spec.yaml", "--check").code != 0
        result = lock(*flags, packages=[f"./{filename}"])
        assert pin(result, "a")["sha256"] == hashlib.sha256(content).hexdigest()
        assert pin(result, "a")["dependencies"] == requires
        assert run("lock", "spec.yaml", "--check").code == 0


def test_poetrys_own_table_is_not_taken_for_no_dependencies(basic, lock):
    write("a", {"pyproject.toml": '[project]\nname = "a"\nversion = "1"\n[tool.poetry.dependencies]\nb = "*"\n'})
    assert lock(packages=["./a"]).codes == ["needs-build"]


def test_a_build_that_imports_torch_is_asked_beside_the_specs(basic, lock, monkeypatch):
    def backend(name, link, beside, addresses):
        return Metadata(name, "1", "", ["torch==2.16.0" if beside[0] == "torch" else beside[0]], [])

    monkeypatch.setattr("resolver.index.backend.build_metadata", backend)
    for name in ("setuptools", "wheel"):
        basic.add(name, "1")
    basic.add_torch("2.9.1+cu128")
    basic.add_source("ops", "1", says="nothing", files=IMPORTS_TORCH)
    for release in ("2.8.0", "2.9.1"):
        assert lock("--allow-build", torch=release, packages=["ops"]).pins["torch"] == f"{release}+cu128"


@given(st.lists(st.tuples(st.integers(0, 2000), st.binary(max_size=4)), max_size=3), st.sampled_from(["tar", "zip"]))
def test_no_archive_ends_in_a_traceback(changes, kind):
    tree = {f"a-1/{path}": text for path, text in source_tree("a", "1", ["b"], "egg-info").items() if "py" not in path}
    whole = gzip.decompress(make_archive(tree)) if kind == "tar" else make_wheel("a", "1", "x", members=tree)[1]
    content = bytearray(whole)
    for start, data in changes:
        content[start : start + len(data)] = data
    try:
        files = archives.extract_project_files(bytes(content))
    except ValueError:
        assert changes
    else:
        assert read_tree("a", files).build_requires == []


def test_a_step_that_is_gone_leaves_no_file(basic, lock, run):
    write("a", source_tree("a", "1"))
    later = Path("requirements.unhashed.txt")
    assert lock(packages=["./a"]).code == 0
    text = later.read_text()
    later.write_text(text + "more\n")
    assert run("lock", "spec.yaml", "--check").code == 1
    later.write_text(text)
    assert (lock().code, later.exists()) == (0, False)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("a @ https://me:secret@example.org/a-1.tar.gz", "credentials"),
        ("a @ https://me:1#secret@example.org/a-1.tar.gz", "credentials"),
        ("git+https://secret@example.org/a.git", "credentials"),
        ("a @ https://example.org/a-1.tar.gz?token=secret", "query"),
        ("a b @ https://me:secret@example.org/a-1.tar.gz", "not a requirement"),
        ("a @ https://me:secret/x@example.org/a-1.tar.gz", "malformed"),
        ("git+https://example.org/tool.git@v1", '"tool @ git+https://example.org/tool.git@v1"'),
        ("a @ git+https://example.org/a.git@--upload-pack=x", "not a branch"),
        ("a @ hg+https://example.org/a", "cannot be locked"),
        ("a @ https://example.org/a", "git+"),
        ("-e git+https://example.org/a.git#egg=a", "only a local folder"),
        ("./a-1.tar.gz#subdirectory=x", "no `#subdirectory=`"),
        ("a @ /", "names no file"),
        ("./absent", "not a folder"),
        ("./$HOME", "characters"),
        ("torch @ https://example.org/torch-2.8.0-py3-none-any.whl", "build would be unknown"),
    ],
)
def test_a_bad_link(lock, text, phrase):
    result = lock(packages=[text])
    assert result.code == 2
    assert phrase in result.finding(result.codes[0])
    assert "secret" not in result.out + result.err


@pytest.fixture
def everything(index, lock, tmp_path):
    """A lock with every kind of pin, and so with all four steps."""
    index.add_torch("2.8.0+cu128", tag=ANY)
    for name in ("setuptools", "wheel", "dep"):
        index.add(name, "1")
    index.add("user", "1", "tracked", "kernels")
    index.add_source("plain", "1", "dep", says="egg-info")
    index.add_source("kernels", "1", files=IMPORTS_TORCH)
    inner = {f"python/{path}": text for path, text in source_tree("tracked", "1").items()}
    commit(tmp_path / "tracked", inner)
    commit(tmp_path / "ops", {**source_tree("ops", "1"), **IMPORTS_TORCH})
    write("libs/folder", source_tree("folder", "1"))
    write("libs/live", source_tree("live", "1"))
    filename, content, _ = make_wheel("vendored", "1", "py3-none-any")
    Path(filename).write_bytes(content)
    direct = make_wheel("direct", "1+cu12torch2.8", "py3-none-any", says="1")
    snapshot = make_archive({f"x/{path}": text for path, text in source_tree("snapshot", "1").items()})
    packages = [
        *("user", "plain", "./libs/folder", "-e ./libs/live", f"./{filename}"),
        f"tracked @ git+{(tmp_path / 'tracked').as_uri()}#subdirectory=python",
        f"ops @ git+{(tmp_path / 'ops').as_uri()}@main",
        serve(index, f"/elsewhere/{direct[0]}", direct[1]),
        "snapshot @ " + serve(index, "/archive/v1.tar.gz", snapshot),
    ]
    # torch 2.8.0 ends at Python 3.13. A later Python can still lock for that one.
    python = PYTHON if sys.version_info < (3, 14) else "3.13"
    return lock(gpu=["A100", "L4"], python=python, packages=packages)


def assert_installed(result):
    assert installed() == {each["name"]: each.get("installs_as", each["version"]) for each in result.json["packages"]}
    for name in ("kernels", "ops"):
        assert json.loads((site() / name / "saw.json").read_text()) == {"torch": True, "archs": "8.0;8.9"}
    assert json.loads((site() / "plain/saw.json").read_text()) == {"torch": False, "archs": None}


@installs_here
@pytest.mark.parametrize(
    "installer", ["pip --python .venv/bin/python install", "uv pip install --python .venv/bin/python"]
)
def test_the_printed_commands_install_everything(everything, installer):
    assert [each["name"] for each in everything.json["packages"] if not each["sha256"]] == [
        "folder",
        "live",
        "ops",
        "tracked",
    ]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", ".venv"], check=True)
    commands = everything.json["next"].replace("pip install", f"{sys.executable} -m {installer} --no-cache-dir")
    subprocess.run(["sh", "-c", commands], check=True, timeout=200, env={**os.environ, "PYTHONPATH": ""})
    assert_installed(everything)


@installs_here
def test_sync_installs_everything(everything, run):
    assert run("sync", "spec.yaml").code == 0
    assert_installed(everything)


def test_every_file_passes_check_and_pylock_holds_every_kind(everything, run):
    files = sorted(Path().glob("requirements*.txt"))
    assert len(files) == 4
    checked = run("check", "--strict", *files)
    assert checked.code == 0, checked.out + checked.err
    assert run("lock", "spec.yaml", "--check").code == 0
    text = run("export", "spec.yaml", "--format", "pylock").out
    assert all(f"packages.{kind}" in text for kind in ("vcs", "directory", "archive", "sdist"))
