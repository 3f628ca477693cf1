"""Further indexes, their credentials, proxies, constraints and overrides."""

import base64
from pathlib import Path

import pytest
from environments import ANY, PYTHON, installed, installs_here
from loopback import Index

from resolver.solvers.pip import problem

pytestmark = pytest.mark.slow


@pytest.fixture
def private():
    served = Index()
    wanted = "Basic " + base64.b64encode(b"me:se/cret").decode()
    served.fault = lambda handler: handler.headers.get("Authorization") != wanted and handler.answer(401)
    yield served
    served.close()


@pytest.mark.parametrize("way", ["ENVRESOLVE_LOGINS", "PIP_EXTRA_INDEX_URL", "NETRC"])
def test_a_bound_package_comes_from_its_index_alone(basic, private, lock, monkeypatch, tmp_path, way):
    private.add("corp-tool", "1", "shared")
    private.add("shared", "9")
    basic.add("corp-tool", "99")
    basic.add("shared", "1")
    spec = {"packages": ["corp-tool"], "indexes": {"corp-*": f"{private.url}/simple"}}
    assert "credentials" in lock(**spec).finding("index-failed")

    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password se/cret\n")
    login = private.url.replace("//", "//me:se%2Fcret@")
    monkeypatch.setenv(way, str(tmp_path / "netrc") if way == "NETRC" else login)
    seen = []
    basic.fault = lambda handler: seen.append(handler.headers.get("Authorization"))
    result = lock(**spec)
    assert result.pins == {"torch": "2.8.0+cu128", "corp-tool": "1", "shared": "1"}
    assert f"corp-tool @ {private.url}/files/" in Path("requirements.txt").read_text()
    assert not [path for _, path, _ in basic.log if "corp" in path]
    assert way == "NETRC" or not any(seen)
    written = [path for folder in (Path(), tmp_path / "cache") for path in folder.rglob("*") if path.is_file()]
    assert not [path for path in written if b"cret" in path.read_bytes()]
    assert "cret" not in result.out + result.err


def test_a_bound_package_never_falls_back_to_the_main_index(basic, lock):
    basic.add("a", "1")
    told = lock(packages=["a"], indexes={"a": f"{basic.url}/other"}).finding("unknown-package")
    assert f"{basic.url}/other/a/ has no project named a" in told


def test_a_misspelt_binding_is_told(basic, lock):
    basic.add("corp-tool", "99")
    assert "crop-*" in lock(packages=["corp-tool"], indexes={"crop-*": f"{basic.url}/other"}).finding("unused-name")


def test_secrets_in_a_pages_links_are_kept_nowhere(basic, lock, tmp_path):
    upload = basic.add("a", "1")
    link = f"{basic.url.replace('//', '//me:secret@')}{upload.path}?token=secret#sha256={upload.sha256}"

    def answer(handler):
        handler.path = handler.path.removesuffix("?token=secret")
        if handler.path == "/simple/a/":
            return handler.answer(200, f'<a href="{link}">a</a>'.encode(), Content_Type="text/html")
        return handler.path == upload.path and handler.answer(200, upload.content)

    basic.fault = answer
    result = lock(packages=["a"])
    assert result.pins == lock("--offline", "--upgrade", packages=["a"]).pins
    assert "secret" not in result.out
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]


@installs_here
def test_sync_logs_in_to_a_bound_index(index, private, lock, run, monkeypatch):
    index.add_torch("2.8.0+cu128", tag=ANY)
    private.add("corp-tool", "1")
    monkeypatch.setenv("ENVRESOLVE_LOGINS", private.url.replace("//", "//me:se%2Fcret@"))
    assert lock(python=PYTHON, packages=["corp-tool"], indexes={"corp-*": f"{private.url}/simple"}).code == 0
    assert run("sync", "spec.yaml").code == 0
    assert installed()["corp-tool"] == "1"
    assert not [path for path in Path().rglob("*.json") if "cret" in path.read_text()]


def test_a_page_of_links_gives_the_wheel_for_this_torch(basic, lock):
    for version in ("1+pt28cu128", "1+pt29cu128", "1+pt28cu130"):
        basic.add("ops", version, page="/links.html")
    basic.add_source("ops-extra", "5", page="/links.html")
    assert lock(packages=["ops"], find_links={"ops": f"{basic.url}/links.html"}).pins["ops"] == "1+pt28cu128"


@pytest.mark.parametrize("setting", ["PIP_PROXY", "http_proxy"])
def test_a_proxy_is_used(basic, lock, monkeypatch, closed_port, setting):
    def forward(handler):
        if handler.path.startswith(closed_port):
            handler.path = handler.path.removeprefix(closed_port)
            handler.do_GET()
            return True
        return False

    basic.fault = forward
    monkeypatch.setenv(setting, basic.url)
    assert lock("--torch-index-url", f"{closed_port}/whl", wheels="pytorch").pins == {"torch": "2.8.0+cu128"}


@pytest.mark.parametrize(
    ("keys", "phrase"),
    [
        ({"indexes": {"a": "https://me:secret@example.org/simple"}}, "credentials"),
        ({"indexes": ["https://me:secret@example.org/simple"]}, "takes a mapping"),
        ({"indexes": {"https://me:secret@example.org/simple": "a"}}, "package's name"),
        ({"indexes": {"*": "https://example.org/simple"}}, "ENVRESOLVE_INDEX_URL"),
        ({"indexes": {"torch*": "https://example.org/simple"}}, "covers torch"),
        ({"indexes": {"a": "https://example.org/1"}, "find_links": {"A": "https://example.org/2"}}, "two addresses"),
        ({"constraints": ["a[x]<2"]}, "has extras"),
        ({"compile": ["a==1"]}, "no version"),
    ],
)
def test_a_bad_value(lock, keys, phrase):
    result = lock(**keys)
    assert result.code == 2
    assert phrase in result.finding(result.codes[0])
    assert "secret" not in result.out


def test_a_constraint_limits_and_installs_nothing(basic, lock):
    basic.add("a", "1", "b>=1")
    for version in "012":
        basic.add("b", version)
    assert lock(packages=["a"]).pins["b"] == "2"
    assert lock(packages=["a"], constraints=["b<2", "c<1"]).pins == {"torch": "2.8.0+cu128", "a": "1", "b": "1"}
    assert "`constraints` has b<1" in lock(packages=["a"], constraints=["b<1"]).finding("conflict")


def test_an_override_replaces_or_removes_a_need(basic, lock):
    basic.add("a", "1", "b[x]<2", "unwanted", "torch==2.7.1")
    basic.add("b", "2", "c; extra == 'x'")
    basic.add("c", "1")
    result = lock(packages=["a"], overrides=["b>=2", "unwanted; sys_platform == 'never'", "torch"])
    assert result.pins == {"torch": "2.8.0+cu128", "a": "1", "b": "2", "c": "1"}
    assert "--no-deps" in result.json["next"]


def test_a_search_that_cannot_finish_names_the_packages_to_pin(basic, lock, monkeypatch):
    monkeypatch.setattr(problem, "MOST_STEPS", 12)
    for number in range(1, 12):
        basic.add("a", str(number), f"c=={number}")
        basic.add("b", str(number), f"c=={number + 20}")
        basic.add("c", str(number))
        basic.add("c", str(number + 20))
    result = lock(packages=["a", "b"])
    assert result.code == 1
    assert "Pin b" in result.finding("too-deep")


def test_a_constraint_holds_condas_packages_too(forge, lock):
    for version in ("1", "2"):
        forge.add_for_python("numpy", version)
    assert lock(prefer="conda", packages=["numpy"], constraints=["numpy<2"]).pins["numpy"] == "1"
