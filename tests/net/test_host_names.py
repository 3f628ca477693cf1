"""Many parallel requests to one host share one look-up of its name."""

import socket

import pytest


@pytest.fixture
def queries(index, monkeypatch):
    """Serve the index as mirror.example.org, whose first address is dead, and list each look-up of that name."""
    asked, look_up = [], socket.getaddrinfo

    def answer(host, port, *rest):
        if host != "mirror.example.org":
            return look_up(host, port, *rest)
        asked.append(host)
        return look_up("::1", port, *rest) + look_up("127.0.0.1", port, *rest)

    monkeypatch.setattr(socket, "getaddrinfo", answer)
    monkeypatch.setenv("ENVRESOLVE_INDEX_URL", f"{index.url}/simple".replace("127.0.0.1", "mirror.example.org"))
    return asked


def test_a_name_is_looked_up_once_and_sent_with_every_request(lock, index, queries):
    names = [f"part{number}" for number in range(12)]
    index.add_torch("2.8.0")
    for name in names:
        index.add(name, "1.0")
    hosts = set()

    def note_host(handler):
        hosts.add(handler.headers["Host"])

    index.fault = note_host
    assert set(lock(wheels="pypi", packages=names).pins) == {"torch", *names}
    assert queries == ["mirror.example.org"]
    assert hosts == {index.url.replace("http://127.0.0.1", "mirror.example.org")}
