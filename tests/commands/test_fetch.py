"""`fetch`, and `sync --from` with the index stopped."""

import base64
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import ROOT
from environments import ANY, PYTHON, commit, evaluate, folder, installed, installs_here, lend_pip, reasons, site, tree
from loopback import Index, make_wheel, source_tree

pytestmark = [pytest.mark.slow, installs_here]
LOCKED = {"torch": "2.8.0+cu128", "jinja2": "3.1.6"}
TORCH = f"torch-2.8.0+cu128-{ANY}.whl"


@pytest.fixture
def relock(index, lock):
    index.add_torch("2.8.0+cu128", "jinja2", tag=ANY, wheel={"padding": 300})
    index.add("jinja2", "3.1.6")
    return lambda **keys: lock(**{"python": PYTHON, **keys}).pins


@pytest.fixture
def fetch(relock, run):
    relock()
    return lambda *flags: run("fetch", "-o", "the files", "--json", *flags)


@pytest.fixture
def sync(index, run):
    """With an empty cache, and an index that must not be asked."""

    def command(*flags):
        index.log.clear()
        result = run("sync", "--from", "the files", "--cache-dir", "../empty", "--json", *flags)
        assert index.log == []
        return result

    return command


def ways(result):
    assert result.code == 0, result.out
    return {each["name"]: each["how"] for each in result.json["files"]}


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_an_environment_with_no_index(fetch, sync, run, installer):
    lend_pip()
    assert ways(fetch()) == dict.fromkeys(LOCKED, "downloaded")
    hashes = {row["filename"]: row["sha256"] for row in json.loads(Path("spec.lock.json").read_text())["packages"]}
    assert {path.name: hashlib.sha256(data).hexdigest() for path, data in tree("the files").items()} == hashes
    assert (sync("--installer", installer).code, installed()) == (0, LOCKED)
    assert run("sync").out == ".venv is equal to the lock.\n"


def test_what_it_prints(fetch, run):
    result = run("fetch", "-o", "files")
    assert (f"downloaded {TORCH}" in result.err, "[2/2]" in result.err) == (True, True)
    assert result.out.endswith("2 downloaded.\nNext, on the target:\n  envresolve sync spec.yaml --from files\n")
    assert run("run", "--from", "files", "--", "python", "-c", "import torch").code == 0


@pytest.mark.parametrize(
    ("damage", "code"), [(Path.unlink, "missing-file"), (lambda path: path.write_text("x"), "changed-file")]
)
def test_a_missing_or_changed_file_is_refused_before_anything_changes(fetch, sync, damage, code):
    fetch()
    damage(Path("the files", TORCH))
    result = sync()
    assert (result.code, result.codes, Path(".venv").exists()) == (1, [code], False)
    assert result.json["findings"][0]["file"].endswith(TORCH)
    assert ways(fetch()) == {"jinja2": "kept", "torch": "downloaded"}
    shutil.rmtree("the files")
    assert (sync().code, Path(".venv").exists()) == (2, False)


def test_other_bytes_are_not_kept_and_the_rest_is(index, fetch):
    index.files[f"/whl/cu128/{TORCH}"].content += b"x"
    result = fetch()
    assert (result.code, result.codes) == (3, ["hash-mismatch"])
    assert [path.name for path in Path("the files").iterdir() if path.stat().st_size] == [
        "jinja2-3.1.6-py3-none-any.whl"
    ]


def test_files_are_fetched_at_the_same_time(index, fetch):
    both = threading.Barrier(2, timeout=20)
    index.fault = lambda handler: handler.path.endswith(".whl") and both.wait() is None
    assert (fetch().code, both.broken) == (0, False)


def send_a_piece(index, ranges, then=lambda: None):
    """Have the server break off each answer for torch after 1,000 bytes."""
    content = index.files[f"/whl/cu128/{TORCH}"].content

    def fault(handler):
        if "torch-" not in handler.path:
            return False
        ranges.append(handler.headers.get("Range"))
        start = int(ranges[-1][6:-1]) if ranges[-1] else 0
        place = {"Content_Range": f"bytes {start}-{len(content) - 1}/{len(content)}"} if start else {}
        handler.answer(206 if start else 200, content[start:][:1000], Content_Length=len(content) - start, **place)
        then()
        handler.close_connection = True
        return True

    index.fault = fault


def test_a_broken_download_goes_on(index, fetch):
    ranges = []
    send_a_piece(index, ranges, then=lambda: len(ranges) == 5 and setattr(index, "fault", lambda handler: False))
    assert ways(fetch())["torch"] == "downloaded"
    assert ranges == [None, "bytes=1000-", "bytes=2000-", "bytes=3000-", "bytes=4000-"]


@pytest.mark.parametrize("server", ["ranges", "no ranges", "damaged piece"])
def test_an_interrupted_run_is_taken_up(index, fetch, server):
    ranges, asked, release = [], threading.Event(), threading.Event()
    send_a_piece(index, ranges, then=lambda: len(ranges) == 2 and (asked.set() or release.wait(30)))
    command = [sys.executable, "-m", "resolver", "fetch", "-o", "the files"]
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(ROOT)}) as process:
        assert asked.wait(30)
        process.send_signal(signal.SIGTERM)
    release.set()
    assert (process.returncode, Path("the files", TORCH).exists()) == (130, False)
    index.fault, index.ranges = lambda handler: False, server != "no ranges"
    if server == "damaged piece":
        max(Path("the files").glob(".*.part"), key=lambda path: path.stat().st_size).write_bytes(b"x" * 1000)
    index.log.clear()
    assert fetch().code == 0
    assert [ranged for _, path, ranged in index.log if "torch-" in path] == [
        True,
        *[False] * (server == "damaged piece"),
    ]
    assert sorted(path.suffix for path in Path("the files").iterdir()) == [".whl", ".whl"]


def test_a_mirror_with_a_password_and_its_own_layout(index, fetch):
    mirror = Index()
    mirror.add_torch("2.8.0+cu128", "jinja2", tag=ANY, wheel={"padding": 300}, at="/blobs/1")
    mirror.add("jinja2", "3.1.6", at="/blobs/2")
    wanted = "Basic " + base64.b64encode(b"me:s3cret").decode()
    mirror.fault = lambda handler: handler.headers.get("Authorization") != wanted and handler.answer(401)
    index.log.clear()
    url = mirror.url.replace("//", "//me:s3cret@")
    result = fetch("--index-url", f"{url}/simple", "--torch-index-url", f"{url}/whl")
    mirror.close()
    assert (result.code, index.log, "s3cret" in result.out) == (0, [], False)


def test_another_platform_and_a_group(team, index, run):
    index.add("tester", "1")
    team(groups={"dev": ["tester"]})
    assert run("fetch", "-o", "files").code == 2
    names = [
        Path(each["path"]).name for each in run("fetch", "-o", "files", "--target", "desk", "--json").json["files"]
    ]
    assert [name.endswith("win_amd64.whl") for name in names] == [True]
    result = run("fetch", "-o", "files", "--target", "desk", "--group", "dev")
    assert result.out.endswith("--from files --target desk --group dev\n")
    assert "1 downloaded, 1 kept" in result.out


def test_conda(index, forge, lock, run, sync, monkeypatch):
    forge.add("odd", "1!1.0+local", "0")
    assert lock(prefer="conda", packages=["odd"]).code == 0
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"{index.url}/t/s3cret/conda")
    refused = run("fetch", "-o", "the files")
    assert (refused.code, "s3cret" in refused.err) == (3, False)
    index.files |= {f"/t/s3cret{path}": upload for path, upload in index.files.items()}
    assert set(ways(run("fetch", "-o", "the files", "--json")).values()) == {"downloaded"}
    assert reasons(sync())["pytorch"] == "missing"
    assert (Path(".venv/share/odd.txt").exists(), reasons(run("sync", "--json"))) == (True, {})
    next(Path("the files/linux-64").glob("pytorch-*")).write_text("x")
    assert (sync("--prefix", "other").codes, Path("other").exists()) == (["changed-file"], False)


@pytest.fixture
def tools(index):
    for name in ("setuptools", "wheel", "ninja"):
        index.add(name, "80")
    index.add_source("kernels", "1", files={"setup.py": "CUDAExtension"})


def test_every_kind_of_source_is_carried(index, relock, tools, fetch, sync, run):
    index.add_source("plain", "1")
    for name in ("backend-tool", "asked-later"):
        index.add(name, "1")
    filename, content, _ = make_wheel("own", "1", "py3-none-any")
    Path(filename).write_bytes(content)
    folder("edited", "edited", "1")
    settings, backend = Path("edited/pyproject.toml"), Path("edited/backend.py")
    settings.write_text(settings.read_text().replace("requires = []", 'requires = ["backend-tool"]'))
    asks_later = "get_requires_for_build_editable = lambda *_, **__: ['asked-later']"
    backend.write_text(f"import backend_tool\n{backend.read_text()}\n{asks_later}")
    repository = commit(folder("../repository", "from-git", "1"))
    packages = [
        "plain",
        "kernels",
        f"./{filename}",
        folder("./local", "local", "1"),
        "-e ./edited",
        f"from-git @ git+{repository}",
    ]
    pins = relock(packages=packages, compile=["kernels"])

    built = {each["name"] for each in fetch().json["files"] if each["how"] == "built"}
    assert built == {"plain", "kernels", "local", "edited", "from-git"}
    shutil.rmtree("../repository")
    Path(filename).unlink()
    assert (sync().code, installed()) == (0, pins)
    assert json.loads((site() / "kernels/saw.json").read_text()) == {"torch": True, "archs": "9.0"}
    assert evaluate("import edited, from_git, local, own, plain; print('all')") == "all"
    assert (reasons(run("sync", "--json")), ways(fetch())["kernels"]) == ({}, "kept")

    Path("local/new.py").touch()
    warned = sync()
    assert (warned.code, "./local has changed since the wheel" in warned.finding("changed-file")) == (0, True)
    assert ways(fetch())["local"] == "built"
    next(Path("the files/built").glob("plain-*/*.whl")).write_text("x")
    assert "this file of plain" in sync().finding("changed-file")


def test_what_cannot_be_built_here_is_refused_by_name(index, relock, tools, fetch):
    index.add_torch("2.8.0+cu128", tag="py3-none-win_amd64")
    relock(platform="win-64", packages=["kernels"], compile=["kernels"])
    index.log.clear()
    assert "kernels must be built beside the locked torch" in fetch().finding("cannot-carry")
    assert (index.log, Path("the files").exists()) == ([], False)

    backend = source_tree("native", "1")["backend.py"].replace("py3-none-any.whl", "py3-none-linux_x86_64.whl")
    index.add_source("native", "1", files={"backend.py": backend})
    index.add_source("plain", "1")
    relock(platform="win-64", packages=["native"])
    assert "native cannot be carried as a wheel: this machine makes" in fetch().finding("cannot-carry")
    relock(platform="win-64", packages=["plain"])
    assert ways(fetch())["plain"] == "built"
    relock(platform="linux-64", packages=["native"])
    assert "native was compiled on this machine" in fetch().finding("built-here")


@pytest.mark.parametrize("command", ["sync", "run"])
def test_a_folder_is_carried_as_its_newest_wheel(relock, fetch, sync, run, command):
    folder("local", "local", "1")
    relock(packages=["./local"])
    assert ways(fetch())["local"] == "built"
    Path("local/slurm-1.out").touch()
    assert (sync().codes, run("run", "--from", "the files", "--", "true").code) == ([], 0)

    Path("local").rename("../as-it-was")
    shutil.copytree("../as-it-was", "local")
    Path("local/backend.py").write_text(Path("local/backend.py").read_text().replace('"archs"', '"edited"'))
    assert ways(fetch())["local"] == "built"
    shutil.rmtree("local")
    Path("../as-it-was").rename("local")
    assert run(command, "--from", "the files", *["--", "true"] * (command == "run")).code == 0
    assert "edited" in (site() / "local/saw.json").read_text()


def test_files_of_one_name_share_a_folder(index, relock, fetch, sync):
    urls = [
        index.url + index.add("own", "1", at=f"/{place}", wheel={"members": {f"own/{place}": ""}}).path
        for place in "ab"
    ]
    for url in urls:
        relock(packages=[url])
        assert fetch().code == 0
    relock(packages=urls[:1])
    assert (sync().code, (site() / "own/a").exists()) == (0, True)


def test_an_editable_projects_tools_are_the_targets(index, relock, fetch):
    index.add_torch("2.8.0+cu128", tag="py3-none-win_amd64")
    index.add("backend-tool", "1", "colours; sys_platform == 'win32'", "other; sys_platform == 'darwin'")
    index.add("colours", "1")
    settings = Path(folder("edited", "edited", "1"), "pyproject.toml")
    settings.write_text(settings.read_text().replace("requires = []", 'requires = ["backend-tool"]'))
    relock(platform="win-64", packages=["-e ./edited"])
    assert fetch().code == 0
    assert sorted(path.name.split("-")[0] for path in Path("the files").glob("built/*/*.whl")) == [
        "backend_tool",
        "colours",
    ]


def test_an_editable_folder_that_is_not_there_is_refused_first(relock, fetch, sync):
    relock(packages=[f"-e ./{folder('edited', 'edited', '1')}"])
    assert fetch().code == 0
    shutil.rmtree("edited")
    assert ("must be here too" in sync().finding("missing-file"), Path(".venv").exists()) == (True, False)
