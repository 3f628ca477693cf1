"""Each fault of an index, at each kind of request. The answer is the same lock, or exit 3 and no lock."""

import json
import socket
import struct
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.net import http

pytestmark = pytest.mark.slow

LOGIN = b"<html><form>Sign in</form></html>"


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.connection.close()
    handler.close_connection = True
    return True


def cut(handler):
    handler.close_connection = True
    return handler.answer(206 if "Range" in handler.headers else 200, b"PK", Content_Length=999)


def stall(handler):
    time.sleep(1)
    handler.close_connection = True
    return True


def drip(handler):
    handler.answer(206 if "Range" in handler.headers else 200, Content_Length=99999)
    for _ in range(100):
        handler.wfile.write(b" ")
        time.sleep(0.05)
    handler.close_connection = True
    return True


PASSING = {
    "503": (lambda handler: handler.answer(503), "503"),
    "429": (lambda handler: handler.answer(429, Retry_After=0), "429"),
    "reset": (reset, "failed"),
    "cut": (cut, "failed"),
    "stall": (stall, "timed out"),
    "drip": (drip, "too slowly"),
}
LASTING = {
    **PASSING,
    "401": (lambda handler: handler.answer(401), "401"),
    "login page": (lambda handler: handler.answer(200, LOGIN, Content_Type="text/html"), ""),
    "redirect to a login": (lambda handler: handler.answer(302, Location="/login"), ""),
    "redirect loop": (lambda handler: handler.answer(307, Location=handler.path), "redirects"),
    "redirect to a file": (lambda handler: handler.answer(302, Location="file:///etc/passwd"), ""),
    "empty": (lambda handler: handler.answer(200, b""), ""),
}
#: What is asked for: the newest release of each could be given up for an older one.
PLACES = {
    "page": "/simple/a/",
    "torch's page": "/whl/cu128/torch/",
    "wheel": "/files/a-2-",
    "sidecar": "/files/b-2-",
    "download": "/files/c-2-",
    "source": "/files/d-2.",
}


@pytest.fixture
def attempt(basic, lock, monkeypatch):
    monkeypatch.setenv("ENVRESOLVE_TIMEOUT", "0.4")
    monkeypatch.setattr(http, "_PAUSES", (0.01, 0.01))
    monkeypatch.setattr(http, "_GRACE", 0.1)
    basic.add_torch("2.8.0")
    for version in "12":
        basic.add("a", version, "e")
        basic.add("b", version, "f", sidecar="advertised")
        basic.add("c", version, hashed=False)
        basic.add_source("d", version)
    basic.add("e", "1")
    basic.add("f", "1")

    def command(place, fault, times):
        met = []

        def faulty(handler):
            if handler.path == "/login":
                return handler.answer(200, LOGIN, Content_Type="text/html")
            if not handler.path.startswith(PLACES[place]) or len(met) >= times:
                return False
            met.append(handler.path)
            return fault(handler)

        basic.fault = faulty
        result = lock(packages=list("abcd"))
        assert met
        return result

    return command


WANTED = {"torch": "2.8.0+cu128", **dict.fromkeys("abcd", "2"), "e": "1", "f": "1"}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", PASSING)
def test_a_passing_fault_changes_nothing(attempt, place, name):
    assert attempt(place, PASSING[name][0], 1).pins == WANTED


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", LASTING)
def test_a_lasting_fault_gives_no_lock(attempt, basic, place, name):
    fault, cause = LASTING[name]
    result = attempt(place, fault, 1000)
    assert (result.code, list(Path().iterdir())) == (3, [Path("spec.yaml")]), result.out
    told = result.json["findings"][0]["message"]
    assert (basic.url in told, cause in told) == (True, True), told


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(attempt, basic, as_date):
    asked = time.time()
    value = formatdate(asked + 2, usegmt=True) if as_date else 1
    assert attempt("page", lambda handler: handler.answer(429, Retry_After=value), 1).pins == WANTED
    assert time.time() - asked >= 1


def test_a_guess_that_was_not_needed_is_not_tried_again(basic, lock):
    guessed = threading.Event()

    def busy(handler):
        if "nvidia" not in handler.path:
            return not guessed.wait(30)
        guessed.set()
        return handler.answer(429, Retry_After=20)

    basic.fault = busy
    assert lock().pins == {"torch": "2.8.0+cu128"}
    asked = [path for _, path, _ in basic.log if "nvidia" in path]
    assert len(asked) == len(set(asked)) > 0


def test_a_redirect_is_followed_and_links_are_read_from_there(basic, lock):
    wheel = basic.add("a", "1")
    basic.files[f"/moved/{wheel.filename}"] = wheel
    page = json.dumps(
        {"files": [{"filename": wheel.filename, "url": wheel.filename, "hashes": {"sha256": wheel.sha256}}]}
    )
    answers = {
        "/simple/a/": lambda handler: handler.answer(301, Location="/moved/"),
        "/moved/": lambda handler: handler.answer(200, page.encode(), Content_Type="application/json"),
    }
    basic.fault = lambda handler: handler.path in answers and answers[handler.path](handler)
    assert lock(packages=["a"]).json["packages"][0]["url"] == f"{basic.url}/moved/{wheel.filename}"


def test_a_sidecar_with_the_wrong_hash_is_not_believed(basic, lock):
    basic.add("a", "1", "b", sidecar="advertised")
    basic.add("b", "1")
    basic.fault = lambda handler: handler.path.endswith(".metadata") and handler.answer(200, b"Name: a\nVersion: 1\n")
    assert "b" in lock(packages=["a"]).pins


def test_a_page_past_the_limit(basic, lock):
    basic.fault = lambda handler: handler.path == "/simple/a/" and handler.answer(200, Content_Length=1 << 30)
    assert "limit" in lock(packages=["a"]).finding("index-failed")


def test_a_login_page_for_torchs_wheel_is_not_taken_for_a_lack_of_ranges(index, lock):
    index.add_torch("2.8.0+cu128", sidecar="advertised")
    index.fault = lambda handler: handler.path.endswith(".whl") and handler.answer(200, LOGIN, Content_Type="text/html")
    assert "login page" in lock().finding("index-failed")


@settings(max_examples=40)
@given(place=st.integers(1, 330), byte=st.sampled_from([0x01, 0x0E, 0x80, 0xFF]))
def test_no_damage_to_a_wheel_ends_in_a_traceback(basic, lock, place, byte):
    wheel = basic.add("a", "1")
    wheel.content = wheel.content[:-place] + bytes([byte]) + wheel.content[len(wheel.content) - place + 1 :]
    basic.ranges = False
    assert lock("-U", packages=["a"]).code in (0, 1, 3)
