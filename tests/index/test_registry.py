"""`dockerfile --pin`, on a stand-in registry and on Debian's docker-registry. Both are on loopback."""

import base64
import hashlib
import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
import requests
from loopback import Index

pytestmark = pytest.mark.slow

BASE = "library/python"
TAG = "3.11-slim-bookworm"
LIST = "application/vnd.oci.image.index.v1+json"
IMAGE = "application/vnd.oci.image.manifest.v1+json"
LOGIN = base64.b64encode(b"me:s3cret").decode()


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def image_list(architecture, member=b""):
    platform = {"os": "linux", "architecture": architecture}
    entry = {"mediaType": IMAGE, "digest": digest(member), "size": len(member), "platform": platform}
    return json.dumps({"schemaVersion": 2, "mediaType": LIST, "manifests": [entry]}).encode()


@pytest.fixture
def pin(index, lock, run, monkeypatch, closed_port):
    monkeypatch.setenv("https_proxy", closed_port)
    monkeypatch.setenv("DOCKER_CONFIG", str(Path.cwd()))
    for name in ("REGISTRY_AUTH_FILE", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    index.add_torch("2.8.0+cu128", tag="py3-none-any")
    assert lock().code == 0
    return lambda url, *flags: run("dockerfile", "spec.yaml", "--json", "--pin", "--registry", url[7:], *flags)


@pytest.fixture
def registry():
    """Hands out a token, as Docker Hub does. With `private`, only for a login."""
    server = Index()
    server.manifest, server.private, server.headers = image_list("amd64"), False, {}

    def answer(handler):
        given = handler.headers.get("Authorization")
        if handler.path == "/token?service=test&scope=pull":
            is_let_in = given == f"Basic {LOGIN}" or not server.private
            return handler.answer(200, b'{"token": "ticket"}') if is_let_in else handler.answer(401)
        if given != "Bearer ticket":
            return handler.answer(
                401, WWW_Authenticate=f'Bearer realm="{server.url}/token",service="test",scope="pull"'
            )
        if "Location" in server.headers:
            return handler.answer(307, **server.headers)
        is_known = "/missing/" not in handler.path and LIST in handler.headers["Accept"]
        return handler.answer(200, server.manifest, **server.headers) if is_known else handler.answer(404)

    server.fault = answer
    yield server
    server.close()


def test_every_image_is_pinned(pin, registry, lock):
    assert pin(registry.url).json["base"] == f"{registry.url[7:]}/{BASE}:{TAG}@{digest(registry.manifest)}"
    assert registry.log[-1][1] == f"/v2/{BASE}/manifests/{TAG}"
    lock(python="3.13t")
    starts = [line for line in pin(registry.url).json["content"].split("\n") if line.startswith("FROM")]
    assert [f"@{digest(registry.manifest)}" in line for line in starts] == [True, True]


def test_a_private_image(pin, registry, monkeypatch):
    registry.private = True
    assert "docker login" in pin(registry.url).finding("registry-failed")
    Path("config.json").write_text(json.dumps({"auths": {registry.url[7:]: {"auth": LOGIN}}}))
    assert pin(registry.url).code == 0

    Path("config.json").write_text('{"credsStore": "test"}')
    Path("docker-credential-test").write_text('#!/bin/sh\necho \'{"Username": "me", "Secret": "s3cret"}\'\n')
    Path("docker-credential-test").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    result = pin(registry.url)
    assert (result.code, "s3cret" in result.out) == (0, False)


def test_a_redirect_gets_no_token(pin, registry, index):
    seen = []
    index.fault = lambda each: seen.append(each.headers.get("Authorization")) or each.answer(200, registry.manifest)
    registry.headers = {"Location": f"{index.url}/blob"}
    assert (pin(registry.url).code, seen) == (0, [None])


def test_what_cannot_be_pinned(pin, registry, closed_port):
    assert pin(registry.url, "--base", f"{registry.url[7:]}/missing:1").codes == ["no-image"]
    assert pin(closed_port, "-o", "Dockerfile").code == 3
    assert not Path("Dockerfile").exists()
    registry.manifest = image_list("arm64")
    assert "only for linux/arm64" in pin(registry.url).finding("no-image")
    registry.manifest = b"<html>Log in to this network</html>"
    assert "no JSON object" in pin(registry.url).finding("registry-failed")
    registry.headers = {"Docker_Content_Digest": digest(b"other")}
    assert "does not match its digest" in pin(registry.url).finding("registry-failed")


@pytest.fixture
def real_registry(tmp_path):
    if not shutil.which("docker-registry"):
        pytest.skip("needs Debian's docker-registry")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = free.getsockname()
    storage = {"filesystem": {"rootdirectory": str(tmp_path / "registry")}}
    settings = {"version": "0.1", "storage": storage, "http": {"addr": "{}:{}".format(*address)}}
    Path("registry.yml").write_text(json.dumps(settings))
    with subprocess.Popen(["docker-registry", "serve", "registry.yml"], stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(100):
                with socket.socket() as client:
                    if client.connect_ex(address) == 0:
                        break
                time.sleep(0.1)
            yield "http://{}:{}".format(*address)
        finally:
            process.terminate()


@pytest.mark.image
def test_the_digest_is_the_real_registrys(pin, real_registry):
    root, config = f"{real_registry}/v2/{BASE}", b'{"architecture": "amd64", "os": "linux"}'
    upload = requests.post(f"{root}/blobs/uploads/", timeout=10).headers["Location"]
    requests.put(upload, config, params={"digest": digest(config)}, timeout=10).raise_for_status()
    described = {"mediaType": "application/vnd.oci.image.config.v1+json", "digest": digest(config), "size": len(config)}
    image = json.dumps({"schemaVersion": 2, "mediaType": IMAGE, "config": described, "layers": []}).encode()
    assert pin(real_registry).codes == ["no-image"]
    for kind, manifest in ((IMAGE, image), (LIST, image_list("amd64", image))):
        pushed = requests.put(f"{root}/manifests/{TAG}", manifest, headers={"Content-Type": kind}, timeout=10)
        assert pin(real_registry).json["base"].endswith(f":{TAG}@{pushed.headers['Docker-Content-Digest']}")
