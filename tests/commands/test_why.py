"""`why`."""

import shutil
from pathlib import Path

import pytest
from environments import ANY
from team import MAC, pick


@pytest.fixture
def why(run):
    return lambda *words: run("why", "--json", *words)


@pytest.fixture
def capped(basic, lock):
    basic.add("app", "1", "mid")
    basic.add("mid", "1", "lib<2; extra == 'x'", "lib<3")
    for version in "123":
        basic.add("lib", version)
    assert lock(packages=["app"]).pins["lib"] == "2"


def test_who_needs_it_and_who_holds_it(capped, why, run):
    result = why("LIB").json
    assert result["needed_by"] == [{"name": "mid", "version": "1", "requirement": "lib<3"}]
    assert (result["brought_by"], result["newest"], result["held_by"]) == (["app"], "3", ["mid 1 needs lib<3"])
    assert "Held by   mid 1 needs lib<3" in run("why", "spec.lock.json", "lib").out
    assert "Newest    this one" in run("why", "app", "spec.yaml").out


def test_without_the_index_it_answers_from_the_cache_and_else_from_the_lock(capped, why, tmp_path, index):
    index.fault = lambda handler: handler.answer(401)
    result = why("lib")
    assert (result.code, result.codes, result.json["held_by"][-1]) == (0, ["not-asked"], "mid 1 needs lib<3")
    shutil.rmtree(tmp_path / "cache")
    result = why("lib")
    assert (result.code, result.codes, result.json["newest"]) == (0, ["not-asked"], None)
    assert result.json["needed_by"] == [{"name": "mid", "version": "1", "requirement": None}]


@pytest.mark.parametrize(
    ("keys", "newest", "cause"),
    [
        ({"packages": ["lib<2"]}, {}, "the spec has lib<2"),
        ({"constraints": ["lib!=2"]}, {}, "`constraints` has lib!=2"),
        ({"groups": {"dev": ["lib==1"]}}, {}, "group dev has lib==1"),
        ({}, {"requires_python": ">=3.99"}, "lib 2 needs Python >=3.99"),
        ({"exclude_newer": "2026-01-01"}, {"uploaded": "2026-06-01T00:00:00.000000Z"}, "`exclude-newer`"),
    ],
)
def test_the_spec_or_the_target_may_hold_it(basic, lock, why, keys, newest, cause):
    basic.add("lib", "1")
    basic.add("lib", "2", **newest)
    assert lock(**{"packages": ["lib"], **keys}).pins["lib"] == "1"
    [held_by] = why("lib").json["held_by"]
    assert cause in held_by


def test_torch_may_hold_it_or_nothing_but_the_lock(basic, lock, why, run):
    basic.add("lib", "1")
    lock(packages=["lib"])
    basic.add("lib", "2")
    assert "lock -P lib" in run("why", "lib").out
    basic.add("lib", "3", "torch>=2.9")
    assert why("lib").json["held_by"] == ["lib 3 needs torch>=2.9, and the lock has torch 2.8.0+cu128"]
    assert why("torch").json["held_by"] == ["the spec has torch==2.8.0"]


def test_another_target_may_hold_it(index, team, why):
    for version, tag in (("1", ANY), ("1", MAC), ("2", ANY)):
        index.add("lib", version, tag=tag)
    index.add("own", "1")
    team(packages=["lib"], targets=pick("ci", laptop={"packages": ["own"]}))
    [cause] = why("lib", "--target", "ci").json["held_by"]
    assert cause.startswith("on target laptop, lib 2 has no wheel")
    assert list(why("own").json["targets"]) == ["laptop"]
    assert "target laptop" in why("own", "--target", "ci").finding("unknown-package")


def test_condas_packages(index, forge, lock, why):
    for version in "12":
        forge.add_for_python("tqdm", version)
    forge.add_for_python("app", "1", "tqdm <2")
    index.add("tool", "1", "tqdm>=1")
    lock(prefer="conda", packages=["app"], pip=["tool"])
    result = why("tqdm").json
    assert [each["requirement"] for each in result["needed_by"]] == ["tqdm>=1", "tqdm <2"]
    assert result["held_by"] == ["another package needs tqdm <2 (app 1)"]


def test_an_unknown_package_and_a_stale_lock(capped, why):
    result = why("lob")
    assert (result.code, "`lib`" in result.finding("unknown-package")) == (1, True)
    assert why("lib", "app").code == 2
    Path("spec.yaml").write_text("gpu: T4\n")
    assert (why("lib").codes, why("lib").json["newest"]) == (["stale-lock"], "3")
    Path("spec.yaml").unlink()
    assert why("lib", "spec.lock.json").json["held_by"] == ["mid 1 needs lib<3"]
