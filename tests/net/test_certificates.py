"""The system's certificates, and pip's `cert` and `client-cert`."""

import ssl
import sys
from pathlib import Path

import pytest
import trustme
from loopback import Index

pytestmark = pytest.mark.slow


@pytest.fixture
def authority(monkeypatch):
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    made = trustme.CA()
    made.cert_pem.write_to_path("ca.pem")
    return made


@pytest.fixture
def serve(authority, monkeypatch):
    servers = []

    def start(wants_client_cert=False, issued_to="127.0.0.1", host="127.0.0.1"):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(issued_to).configure_cert(context)
        if wants_client_cert:
            authority.configure_trust(context)
            context.verify_mode = ssl.CERT_REQUIRED
        servers.append(Index(tls=context))
        servers[-1].add_torch("2.8.0")
        monkeypatch.setenv("ENVRESOLVE_INDEX_URL", f"{servers[-1].url}/simple".replace("127.0.0.1", host))

    yield start
    for server in servers:
        server.close()


def configure_pip(monkeypatch, **settings):
    lines = [f"{key.replace('_', '-')} = {Path(file).absolute()}" for key, file in settings.items()]
    Path("pip.conf").write_text("\n".join(["[global]", *lines, ""]))
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")


def test_pips_cert(lock, serve, monkeypatch):
    serve()
    assert "certificate verify failed" in lock(wheels="pypi").finding("index-failed")
    configure_pip(monkeypatch, cert="ca.pem")
    assert lock(wheels="pypi").pins == {"torch": "2.8.0"}


def test_a_certificate_must_name_the_host_and_not_its_address(lock, serve, monkeypatch):
    configure_pip(monkeypatch, cert="ca.pem")
    serve(issued_to="127.0.0.1", host="localhost")
    assert "localhost" in lock(wheels="pypi").finding("index-failed").partition("failed:")[2]
    serve(issued_to="localhost", host="localhost")
    assert lock(wheels="pypi").pins == {"torch": "2.8.0"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's store can be moved by a variable")
def test_the_systems_store_counts_beside_a_bundle(lock, serve, monkeypatch):
    serve()
    trustme.CA().cert_pem.write_to_path("other.pem")
    configure_pip(monkeypatch, cert="other.pem")
    assert lock(wheels="pypi").code == 3
    monkeypatch.setenv("SSL_CERT_FILE", str(Path("ca.pem").absolute()))
    assert lock(wheels="pypi").pins == {"torch": "2.8.0"}


def test_pips_client_cert(lock, serve, authority, monkeypatch):
    serve(wants_client_cert=True)
    authority.issue_cert("client.example.org").private_key_and_cert_chain_pem.write_to_path("client.pem")
    configure_pip(monkeypatch, cert="ca.pem")
    assert lock(wheels="pypi").code == 3
    configure_pip(monkeypatch, cert="ca.pem", client_cert="ca.pem")
    assert "the client certificate" in lock(wheels="pypi").finding("index-failed")
    configure_pip(monkeypatch, cert="ca.pem", client_cert="client.pem")
    assert lock(wheels="pypi").pins == {"torch": "2.8.0"}
