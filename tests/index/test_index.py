"""Fetching: metadata, hashes, the cache, faults and credentials."""

import base64
import hashlib
import json
import re
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import pypi_simple
import pytest
import trustme
from loopback import Index

from resolver.net.settings import Addresses

pytestmark = pytest.mark.slow


def test_a_sidecar_spares_the_wheel_and_is_never_taken_for_its_hash(index, lock):
    wheel = index.add_torch("2.8.0+cu128", "a", sidecar="advertised")
    index.add("a", "1", sidecar="advertised")
    assert lock().json["packages"][1].items() >= {"sha256": wheel.sha256, "size": len(wheel.content)}.items()
    assert [
        path
        for method, path, _ in index.log
        if method == "GET" and path.startswith("/files/") and path.endswith(".whl")
    ] == []
    assert index.whole_downloads() == []


def test_a_cold_lock_asks_for_each_page_and_wheel_once(index, lock):
    index.add_torch("2.8.0", "a")
    for name, needs in {"a": ["b", "c"], "b": ["c"], "c": []}.items():
        for version in "123":
            index.add(name, version, *needs)
    assert len(lock(wheels="pypi").pins) == 4
    asked = [path for _, path, _ in index.log if not re.search("nvidia|triton", path)]
    assert len(asked) == len(set(asked)) == 8


def test_metadata_far_from_the_tail_is_read_by_ranges(index, lock):
    index.add_torch("2.8.0+cu128", "a", wheel={"padding": 2000})
    index.add("a", "1")
    assert set(lock().pins) == {"torch", "a"}
    assert index.whole_downloads() == []


def test_no_hash_means_a_whole_download_which_is_told_and_cached(index, lock):
    wheel = index.add_torch("2.8.0+cu128", hashed=False, sidecar="advertised")
    result = lock()
    assert result.json["packages"][0]["sha256"] == wheel.sha256 != hashlib.sha256(wheel.metadata).hexdigest()
    assert "gives no hash" in result.finding("whole-download")
    assert lock("--out", "again").codes == []


def test_no_ranges(index, lock):
    index.ranges = False
    index.add_torch("2.8.0+cu128", "a")
    index.add("a", "1", sidecar="hidden")
    assert "serves no range requests" in lock().finding("whole-download")
    assert [path.rpartition("/")[2][:5] for path in index.whole_downloads()] == ["torch"]


def test_a_server_without_suffix_ranges(basic, lock):
    basic.fault = lambda handler: handler.headers.get("Range", "").startswith("bytes=-") and handler.answer(501)
    assert lock().codes == []
    assert basic.whole_downloads() == []


def test_a_download_must_match_its_listed_hash(basic, lock):
    basic.ranges = False
    other = basic.add_torch("2.8.0+cu126")
    basic.fault = lambda handler: handler.path.endswith(".whl") and handler.answer(200, other.content)
    result = lock()
    assert (result.code, result.codes) == (3, ["wrong-hash"])


def test_the_cache_serves_offline_and_heals(basic, lock, tmp_path):
    basic.add("a", "1")
    assert lock("--offline", packages=["a"]).codes == ["offline"]
    assert basic.log == []
    lock(packages=["a"])
    basic.log.clear()
    assert lock("--out", "warm", packages=["a"]).code == 0
    assert sorted(path for _, path, _ in basic.log if "nvidia" not in path and "triton" not in path) == [
        "/simple/a/",
        "/whl/cu128/torch/",
    ]
    assert lock("--out", "offline", "--offline", packages=["a"]).code == 0
    for path in filter(Path.is_file, (tmp_path / "cache").rglob("*")):
        path.write_bytes(path.read_bytes()[:-3])
    assert lock("--out", "healed", packages=["a"]).code == 0
    assert lock("--out", "uncached", "--cache-dir", "spec.yaml", packages=["a"]).code == 0
    assert len({path.read_bytes() for path in Path().rglob("spec.lock.json")}) == 1


@pytest.mark.slow
def test_a_large_pages_older_releases_are_read_when_needed_and_heal(basic, lock, tmp_path):
    for version in range(1, 700):
        basic.add("a", str(version))
    assert lock(packages=["a"]).pins["a"] == "699"
    assert lock("--out", "old", packages=["a==5"]).pins["a"] == "5"
    (older,) = (tmp_path / "cache").glob("*/older-releases/*")
    older.unlink()
    assert lock("--out", "new", "--offline", packages=["a"]).pins["a"] == "699"
    assert lock("--out", "lost", "--offline", packages=["a==5"]).codes == ["offline"]
    assert lock("--out", "healed", packages=["a==5"]).pins["a"] == "5"
    assert lock("--out", "whole", "--offline", packages=["a==5"]).pins["a"] == "5"


def cut_short(handler):
    handler.close_connection = True
    return handler.answer(200, b"<html>", Content_Length=999)


@pytest.mark.parametrize(
    "fault", [lambda handler: handler.answer(503), lambda handler: handler.answer(429, Retry_After=0), cut_short]
)
def test_a_passing_fault_is_retried(basic, lock, fault):
    left = [fault]
    basic.fault = lambda handler: handler.path.endswith("/torch/") and left and left.pop()(handler)
    assert lock().pins == {"torch": "2.8.0+cu128"}
    assert left == []


@pytest.mark.parametrize(
    ("fault", "phrase"),
    [
        (lambda handler: handler.answer(403), "403"),
        (lambda handler: handler.answer(429, Retry_After=600), "429"),
        (lambda handler: handler.answer(200, b"<form>Sign in</form>"), "login page"),
        (lambda handler: handler.answer(200, b"<h1>Back soon</h1>"), "error notice"),
        (lambda handler: handler.answer(200, b"{}", Content_Type="application/json"), "not an index page"),
        (lambda handler: handler.answer(200, b"no zip") if ".whl" in handler.path else False, "a-2-py3"),
    ],
)
def test_a_lasting_fault_is_exit_3_and_no_other_lock(basic, lock, fault, phrase):
    basic.add("a", "1")
    basic.add("a", "2")
    basic.fault = lambda handler: ("/a/" in handler.path or "a-2" in handler.path) and fault(handler)
    result = lock(packages=["a"])
    assert result.code == 3
    assert phrase in result.out
    assert basic.url in result.out
    assert not Path("spec.lock.json").exists()


def test_credentials_stay_with_their_host_and_out_of_every_file(basic, lock, tmp_path):
    basic.add("a", "1")
    elsewhere, seen = Index(), []
    elsewhere.add("a", "1")
    elsewhere.fault = lambda handler: seen.append(handler.headers.get("Authorization"))

    def guard(handler):
        if handler.headers.get("Authorization") != f"Basic {base64.b64encode(b'me:s3cr@t').decode()}":
            return handler.answer(401)
        return handler.path.startswith("/files") and handler.answer(302, Location=elsewhere.url + handler.path)

    basic.fault = guard
    result = lock("--index-url", basic.url.replace("//", "//me:s3cr%40t@") + "/simple/", packages=["a"])
    elsewhere.close()
    assert result.pins["a"] == "1"
    assert set(seen) == {None}
    assert "s3cr" not in result.out + result.err
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"s3cr" in path.read_bytes()] == []


def test_netrc_and_proxies(basic, lock, monkeypatch, tmp_path, closed_port):
    """The index stands in for the proxy too, as the address asked for refuses connections."""
    basic.add("a", "1")
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password word\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", basic.url)

    def proxy(handler):
        if handler.headers.get("Authorization") != f"Basic {base64.b64encode(b'me:word').decode()}":
            return handler.answer(401)
        if handler.path.startswith("http://"):
            handler.path = urlsplit(handler.path).path
            handler.do_GET()
            return True
        return False

    basic.fault = proxy
    assert lock("--index-url", f"{closed_port}/simple", packages=["a"]).pins["a"] == "1"


def test_a_link_with_a_token_and_no_file_name(basic, lock):
    wheel = basic.add("a", "1")
    basic.files["/download/1?token=SECRET"] = wheel
    entry = {"filename": wheel.filename, "url": "/download/1?token=SECRET", "hashes": {"sha256": wheel.sha256}}
    page = json.dumps({"files": [entry]}).encode()
    basic.fault = lambda handler: handler.path == "/simple/a/" and handler.answer(200, page, Content_Type="a/json")
    assert lock(packages=["a"]).codes == ["link-query"]
    assert "SECRET" not in Path("spec.lock.json").read_text()
    assert lock("--check", packages=["a"]).code == 0


@pytest.mark.parametrize("variable", ["PIP_CERT", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_tls_is_verified(lock, monkeypatch, tmp_path, variable):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    secure = Index(tls=context)
    secure.add_torch("2.8.0")
    named = secure.url.replace("127.0.0.1", "localhost")

    assert "certificate verify failed" in lock("--index-url", f"{named}/simple", wheels="pypi").finding("index-failed")
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    assert "mismatch" in lock("--index-url", f"{secure.url}/simple", wheels="pypi").finding("index-failed")
    assert lock("--index-url", f"{named}/simple", wheels="pypi").pins == {"torch": "2.8.0"}
    secure.close()


def test_the_main_index_comes_from_settings_then_from_a_library(basic, lock, monkeypatch, tmp_path):
    basic.add("a", "1")
    monkeypatch.delenv("ENVRESOLVE_INDEX_URL")
    assert Addresses.find().main + "/" == pypi_simple.PYPI_SIMPLE_ENDPOINT
    (tmp_path / "pip.conf").write_text(f"[install]\nindex_url = {basic.url}/simple\n")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    assert Addresses.find().main == f"{basic.url}/simple"
    assert lock(packages=["a"]).pins["a"] == "1"
    assert "--index-url" not in Path("requirements.txt").read_text()
    assert lock("--index-url", "example.org/simple").codes == ["bad-index"]
