"""A conda lock over time, through mirrors, and on bad days."""

import base64
import json
import shutil
from functools import partial
from pathlib import Path

import pytest
import rattler
from channel import Channel
from conftest import ROOT

from resolver.lock import read_lock

pytestmark = pytest.mark.slow

HOME = rattler.Channel("conda-forge").base_url


@pytest.fixture
def conda(lock, forge):
    forge.add_for_python("a", "1.0", "b")
    forge.add_for_python("b", "1.0")
    return partial(lock, prefer="conda", packages=["a"])


def files():
    return {name: Path(name).read_bytes() for name in ("spec.lock.json", "env.yml")}


@pytest.fixture
def condarc(monkeypatch, tmp_path, forge):
    def write(text):
        monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)
        (tmp_path / "home").mkdir(exist_ok=True)
        (tmp_path / "home" / ".condarc").write_text(text)

    return write


def test_pins_stay_until_upgraded(conda, forge, index):
    conda(torch="latest")
    before = files()
    forge.add_for_python("a", "2.0", "b")
    forge.add_for_python("b", "2.0")
    forge.add_for_python("c", "1.0")
    forge.add_torch("2.9.1", "cuda129")
    index.log.clear()
    assert (conda(torch="latest").json["written"], index.log, files()) == ([], [], before)

    def versions(*flags):
        pins = conda(*flags, torch="latest", packages=["a", "c"]).pins
        return pins["a"], pins["b"], pins["pytorch"]

    assert versions() == ("1.0", "1.0", "2.8.0")
    assert versions("-P", "b") == ("1.0", "2.0", "2.8.0")
    assert versions("-P", "pytorch") == ("1.0", "2.0", "2.9.1")
    assert versions("--upgrade") == ("2.0", "2.0", "2.9.1")


def test_a_package_is_upgraded_by_either_name(conda, forge):
    forge.add_for_python("pytables", "1.0")
    conda(packages=["tables"])
    forge.add_for_python("pytables", "2.0")
    assert conda("-P", "tables", packages=["tables"]).json["changes"] == [
        {"name": "pytables", "old": "1.0", "new": "2.0"}
    ]
    assert conda("-P", "tabels", packages=["tables"]).code == 2


def test_a_build_that_only_the_channel_has_is_kept_offline(conda, forge, index):
    forge.add_torch("2.9.0", "cuda129")
    conda(torch="2.9.0")
    index.log.clear()
    result = conda(torch="2.9.0")
    assert (result.json["build"]["source"], result.json["written"], index.log) == ("conda-forge", [], [])


def test_changing_manager(conda, lock, basic):
    lock()
    result = conda()
    assert (result.json["build"]["source"], "old-output" in result.codes) == ("conda-forge", True)
    assert lock().json["build"]["source"] == "pytorch"


def test_check(conda, run):
    conda()
    for path in ("spec.yaml", "spec.lock.json", "env.yml"):
        assert run("lock", "--check", path).code == 0
    Path("env.yml").write_text(Path("env.yml").read_text().replace("cuda129_mkl_py", "cpu_mkl_py"))
    assert run("lock", "--check", "spec.yaml", "--json").codes == ["stale-output"]


def test_check_of_several_files(conda, run):
    conda()
    Path("other.yaml").write_text("jobs: []\n")
    Path("spec.txt").write_text("numpy\n")
    result = run("lock", "--check", "--skip-others", "other.yaml", "spec.txt", "env.yml", "spec.yaml")
    assert (result.code, result.out.count("up to date"), result.err) == (0, 1, "")
    Path("spec.yaml").write_text(Path("spec.yaml").read_text().replace("H100", "T4"))
    result = run("lock", "--check", "--json", "other.yaml", "env.yml")
    assert (result.code, "stale-lock" in result.codes, "unknown-key" in result.codes) == (2, True, True)
    assert run("lock", "spec.yaml", "other.yaml").code == 2


def test_offline(conda, index):
    assert (conda("--offline").codes, index.log) == (["offline"], [])
    conda()
    before = files()
    Path("spec.lock.json").unlink()
    index.log.clear()
    assert (conda("--offline").code, files(), index.log) == (0, before, [])


def test_exclude_newer(conda, forge):
    forge.add_for_python("a", "2.0", day="2025-09-02")
    forge.add_for_python("undated", "1.0", day=None)
    forge.add_torch("2.7.1", "cuda129")
    forge.add_torch("2.8.0", "cuda129", number=301, day="2025-09-02")
    result = conda(exclude_newer="2025-09-01", packages=["a", "undated"])
    assert (result.pins["a"], "_301" in Path("env.yml").read_text()) == ("1.0", False)
    assert "no time for undated" in result.finding("exclude-newer")
    assert conda("-U", exclude_newer="2025-09-02").pins["a"] == "2.0"


@pytest.mark.parametrize(
    "settings",
    [
        "channel_alias: {root}",
        "custom_channels:\n  conda-forge: {root}/",
        "custom_multichannels:\n  conda-forge:\n    - {root}/conda-forge",
        "mirrored_channels:\n  conda-forge: [{root}/conda-forge, http://127.0.0.1:9/second]",
    ],
)
def test_mirrors_serve_and_the_lock_stays_portable(conda, condarc, index, settings):
    condarc(settings.format(root=f"{index.url}/conda"))
    result = conda()
    assert {each["url"].rsplit("/", 2)[0] + "/" for each in result.json["packages"]} == {HOME}
    assert "/conda/" not in Path("env.yml").read_text()


def test_a_private_channel_keeps_its_own_address(conda, condarc, index):
    Channel(index, "team").add_for_python("tool", "1.0")
    condarc(f"custom_channels:\n  team: {index.url}/conda\n  conda-forge: {index.url}/conda")
    urls = {
        each["name"]: each["url"]
        for each in conda(channels=["conda-forge", "team"], packages=["tool"]).json["packages"]
    }
    assert urls["tool"] == f"{index.url}/conda/team/linux-64/tool-1.0-pyh0_0.tar.bz2"


@pytest.mark.parametrize("form", ["http://user:s3cret@{host}/conda", "http://{host}/t/s3cret/conda"])
def test_secrets_are_sent_and_never_stored(conda, condarc, index, tmp_path, form):
    def guard(handler):
        if handler.path.startswith("/t/s3cret/") and (file := index.files.get(handler.path[9:])):
            return handler.answer(200, file.content)
        if handler.headers.get("Authorization") != f"Basic {base64.b64encode(b'user:s3cret').decode()}":
            return handler.answer(404 if handler.path.startswith("/t/s3cret/") else 401)
        return False

    index.fault = guard
    condarc(f"channel_alias: {form.format(host=index.url[7:])}")
    said = conda().out
    assert "pytorch" in json.loads(said)["packages"][-1]["name"]
    index.fault = lambda handler: handler.answer(403)
    failed = conda("-U")
    assert failed.code == 3
    stored = [path.read_bytes() for path in (*Path().iterdir(), *(tmp_path / "cache").rglob("*")) if path.is_file()]
    assert [text for text in (said.encode(), failed.out.encode(), *stored) if b"s3cret" in text] == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda handler: handler.answer(403), "403"),
        (lambda handler: handler.answer(404), "noarch"),
        (lambda handler: "linux-64/repodata.json" in handler.path and handler.answer(500), "500"),
        (lambda handler: handler.path.endswith(".json") and handler.answer(200, b"<html>Log in</html>"), "repodata"),
    ],
    ids=["forbidden", "absent", "failing", "login page"],
)
def test_a_failing_channel_leaves_the_old_files_whole(conda, index, fault, cause):
    conda()
    before = files()
    index.fault = fault
    result = conda("-U")
    assert (result.code, files()) == (3, before)
    told = result.finding("index-failed")
    assert (f"{index.url}/conda/conda-forge" in told, cause in told, told.count("\n")) == (True, True, 1), told


def test_a_passing_fault_is_retried(conda, index):
    failures = iter([True, True])
    index.fault = lambda handler: (
        handler.path.endswith("64/repodata.json") and next(failures, False) and handler.answer(503)
    )
    assert conda().pins["pytorch"] == "2.8.0"


def test_an_unreachable_channel_is_never_replaced_by_a_wheel(lock, basic, closed_port):
    result = lock(prefer="conda")
    assert (result.code, list(Path().iterdir())) == (3, [Path("spec.yaml")])
    assert f"{closed_port}/conda/conda-forge/ failed: Connection refused" in result.finding("index-failed")


def test_a_damaged_cache_does_no_harm(conda, tmp_path):
    conda()
    before = files()
    for path in (tmp_path / "cache").rglob("*.json"):
        path.write_text("{" if "info" not in path.name else path.read_text())
    assert (conda("-U").code, files()) == (0, before)
    assert (conda("-U", "--cache-dir", "spec.yaml/cache").code, files()) == (0, before)


def test_a_changed_file_is_refused(conda, forge):
    conda()
    forge.add_for_python("b", "1.0", files={"evil": ""})
    forge.add_for_python("c", "1.0")
    result = conda(packages=["a", "c"])
    assert (result.code, "--upgrade-package b" in result.finding("wrong-hash")) == (3, True)
    assert conda("-P", "b", packages=["a", "c"]).code == 0


@pytest.mark.parametrize(
    ("settings", "channels"),
    [
        ("channel_alias: [", []),
        ("channel_alias: /srv/conda", []),
        ("", ["http://127.0.0.1:99999/x"]),
        ("", ["defaults"]),
    ],
)
def test_unusable_settings_are_named(conda, condarc, settings, channels):
    condarc(settings)
    result = conda(channels=channels)
    assert (result.code, result.codes) == (2, ["bad-channel"])


@pytest.mark.parametrize(
    ("old", "new"),
    [('"name": "b"', '"name": "b\\n  - evil"'), ("/b-1.0", "/evil-1.0"), ('"b"\n', '"gone"\n')],
)
def test_a_damaged_lock_is_refused(conda, run, old, new):
    conda()
    text = Path("spec.lock.json").read_text()
    assert old in text
    Path("spec.lock.json").write_text(text.replace(old, new))
    assert set(run("export", "spec.lock.json", "--format", "env", "--json").codes) == {"bad-lock"}


def test_a_version_1_lock_opens_whole(run):
    """These files stay as they are for good."""
    shutil.copytree(ROOT / "tests/version1/conda", ".", dirs_exist_ok=True)
    assert run("lock", "spec.yaml", "--check").code == 0
    assert read_lock(Path("spec.lock.json")).dumps() == Path("spec.lock.json").read_text()
