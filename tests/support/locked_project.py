"""A project that is locked to a toy torch and jinja2, for the tests of `sync`."""

import pytest
from environments import ANY, PYTHON

LOCKED = {"torch": "2.8.0+cu128", "jinja2": "3.1.6"}


@pytest.fixture
def relock(index, lock):
    """Lock the project, and return a way to lock it again with other keys."""
    index.add_torch("2.8.0+cu128", "jinja2", tag=ANY)
    index.add("jinja2", "3.1.6")

    def command(**keys):
        result = lock(**{"python": PYTHON, **keys})
        assert result.code == 0, result.out
        return result.pins

    command()
    return command


@pytest.fixture
def sync(relock, run):
    return lambda *flags: run("sync", "spec.yaml", "--json", *flags)
