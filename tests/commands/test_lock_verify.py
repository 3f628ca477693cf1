"""`lock --verify`: three commands in one."""

from pathlib import Path

import pytest
from environments import ANY, PYTHON, installs_here

pytestmark = [pytest.mark.slow, installs_here]


@pytest.fixture
def hollow(index, lock):
    """A torch that installs, and is no torch."""
    index.add_torch("2.8.0+cu128", tag=ANY)
    return lambda *flags: lock("--verify", *flags, python=PYTHON)


def test_a_failed_verification_keeps_the_lock_and_the_environment(hollow):
    result = hollow("--no-gpu")
    assert (result.code, result.json["verify"]["ok"], result.json["sync"]["created"]) == (1, False, True)
    assert (result.json["build"]["variant"], Path("requirements.txt").exists()) == ("cu128", True)


def test_a_failed_sync_still_reports_the_lock(hollow):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("mine")
    result = hollow("--prefix", "mine")
    assert (result.code, result.json["sync"], result.json["build"]["variant"]) == (2, None, "cu128")
    assert list(Path("mine").iterdir()) == [Path("mine/notes.txt")]


@pytest.mark.parametrize("flags", [["--no-gpu"], ["--verify", "--check"], ["--verify", "--offline"]])
def test_flags_that_do_not_go_together(lock, flags):
    assert lock(*flags).codes == ["usage"]
