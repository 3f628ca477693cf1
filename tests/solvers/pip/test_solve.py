"""The dependency tree, through `lock`."""

import itertools
import random
from pathlib import Path

import pytest
from packaging.requirements import Requirement


def test_markers_are_the_targets_and_not_the_hosts(index, lock):
    index.add_torch(
        "2.8.0+cu126", "colorama; os_name == 'nt'", "triton; sys_platform == 'linux'", tag="cp39-cp39-win_amd64"
    )
    index.add("colorama", "1", "old; python_version < '3.10'", "new; python_full_version >= '3.9.1'")
    index.add("old", "1")
    pins = lock(platform="win-64", python="3.9", packages=["mac; sys_platform == 'darwin'"]).pins
    assert set(pins) == {"torch", "colorama", "old"}


def test_extras(basic, lock):
    basic.add("a", "1", "b[Fast_Path]", "a[gpu]; extra == 'all'", "c; extra == 'gpu'", "never; extra == 'docs'")
    basic.add("b", "1", "d; extra == 'fast-path'")
    basic.add("c", "1")
    basic.add("d", "1")
    result = lock(packages=["a[all,typo]"])
    assert set(result.pins) == {"torch", "a", "b", "c", "d"}
    assert result.finding("unknown-extra").startswith("a 1 has no extra `typo`")


@pytest.mark.parametrize(
    ("keys", "tag"),
    [
        ({}, "cp311-cp311-manylinux_2_28_x86_64"),
        ({"glibc": "2.35"}, "cp311-cp311-manylinux_2_34_x86_64"),
        ({"python": "3.12"}, "cp38-abi3-manylinux2014_x86_64"),
        ({"python": "3.13t"}, "py3-none-any"),
    ],
)
def test_the_best_wheel_for_the_target(index, lock, keys, tag):
    index.add_torch("2.8.0+cu128", tag="py3-none-linux_x86_64")
    for each in ("py3-none-any", "cp38-abi3-manylinux2014_x86_64", "cp311-cp311-musllinux_1_2_x86_64"):
        index.add("a", "1", tag=each)
    for glibc in (17, 28, 34):
        index.add("a", "1", tag=f"cp311-cp311-manylinux_2_{glibc}_x86_64")
    assert lock(packages=["a"], **keys).json["packages"][0]["url"].endswith(f"a-1-{tag}.whl")


@pytest.mark.parametrize("as_json", [True, False])
def test_requires_python(basic, lock, as_json):
    basic.json = as_json
    basic.add("a", "1", requires_python=">=3.6,<3.10", wheel={"headers": ["Requires-Python: >=3.6,<3.10"]})
    basic.add("a", "2", wheel={"headers": ["Requires-Python: >=3.12"]})
    basic.add("a", "3", requires_python=">=3.11.4")
    result = lock(packages=["a"])
    assert result.pins["a"] == "1"
    assert "pip enforces it" in result.finding("python-cap")
    assert lock("--upgrade", packages=["a"], python="3.11.7").pins["a"] == "3"


@pytest.mark.parametrize("as_json", [True, False])
def test_yanked_files_need_a_pin(basic, lock, as_json):
    basic.json = as_json
    basic.add("a", "1")
    basic.add("a", "2", yanked="broken")
    basic.add("a", "3", yanked="")
    assert lock(packages=["a"]).pins["a"] == "1"
    assert "a 3 is yanked" in lock(packages=["a>1"]).finding("conflict")
    assert "a 2 is yanked: broken" in lock(packages=["a==2"]).finding("yanked")


@pytest.mark.parametrize(("asked", "pin"), [("a", "1"), ("a>=1rc1", "2rc1"), ("a>1", "2rc1")])
def test_pre_releases(basic, lock, asked, pin):
    basic.add("a", "1")
    basic.add("a", "2rc1")
    assert lock(packages=[asked]).pins["a"] == pin


def test_an_old_beta_does_not_replace_a_source_release(basic, lock):
    basic.add("a", "0.3.dev1")
    basic.add_source("a", "1.0")
    assert lock(packages=["a"]).pins["a"] == "1.0"


def test_an_older_release_is_never_taken_in_silence(basic, lock):
    basic.add("a", "1", "b")
    basic.add("a", "2", "parser==4.9")
    basic.add_source("parser", "4.9", says="nothing")
    basic.add("b", "1")
    basic.add("b", "2", tag="py3-none-win_amd64")
    basic.add_source("b", "2")
    basic.add("c", "1")
    basic.add("c", "2", "torch==2.7.1")
    basic.add("d", "1")
    basic.add("d", "2", "e >= 1.*.0 broken")
    told = lock(packages=["a", "c", "d"]).finding("older-package")
    assert "a 1 is locked, because 2 needs parser==4.9; parser 4.9 tells its version and dependencies only when" in told
    assert "b 1 is locked, because 2 has no wheel for Python 3.11" in told
    assert "c 1 is locked, because 2 needs torch==2.7.1, and the lock has torch 2.8.0+cu128" in told
    assert "d 1 is locked, because 2 has invalid metadata" in told


def test_exclude_newer(basic, lock):
    basic.add("a", "1", "b", uploaded="2025-12-20T23:59:59.5Z")
    basic.add("a", "2", uploaded="2025-12-21T00:00:00Z")
    basic.add("b", "1", uploaded=None)
    result = lock(packages=["a"], exclude_newer="2025-12-20")
    assert result.pins["a"] == "1"
    assert "no upload time for b" in result.finding("exclude-newer")
    assert "newer than `exclude-newer`" in lock(packages=["a"], exclude_newer="2025-12-21T00:00:00+01:00").finding(
        "conflict"
    )


def test_a_conflict_is_a_short_chain_and_tries_no_other_torch(basic, lock):
    basic.add_torch("2.8.0+cu126")
    for version in "123":
        basic.add("a", version, "b>=1")
        basic.add("c", version)
    basic.add("b", "1", "c<2")
    basic.add("d", "1", "c>=3")
    result = lock(packages=["d", "a"])
    assert result.code == 1
    lines = result.json["findings"][0]["message"].splitlines()
    assert lines[0] == "no release of c can be locked:"
    assert len(lines) == 3
    assert "the spec asks for d; d 1 needs c>=3" in lines
    assert any(line.startswith("the spec asks for a; a ") and "needs b>=1; b 1 needs c<2" in line for line in lines)
    assert not any("cu126" in path for _, path, _ in basic.log)
    assert list(Path().iterdir()) == [Path("spec.yaml")]


def test_a_dead_end_is_found_without_trying_every_other_release(basic, lock):
    for version in range(1, 41):
        basic.add("a", str(version))
    for version in "12":
        basic.add("b", version, "c")
    basic.add("c", "1", "a>50")
    assert lock(packages=["a<45", "b"]).json["findings"][0]["message"].splitlines()[1:] == [
        "the spec asks for b; b 2 needs c (1 other release of b failed too); c 1 needs a>50",
        "the spec asks for a<45",
        "no release of a matches >50; the newest is 40",
    ]
    assert {path for _, path, _ in basic.log if path.startswith("/files/a-")} == {"/files/a-40-py3-none-any.whl"}


def test_a_wheel_for_a_newer_glibc_names_it(basic, lock):
    basic.add("a", "1", tag="cp39-abi3-manylinux_2_31_x86_64")
    basic.add("a", "1", tag="cp313-cp313-manylinux_2_29_x86_64")
    assert "a 1 needs `glibc: 2.31` or later, and the target has 2.28" in lock(packages=["a"]).finding("conflict")


def test_an_older_release_is_told_however_deep_the_cause(basic, lock):
    basic.add("top", "0.1")
    basic.add("top", "5", "mid")
    basic.add("mid", "5", "torch<2.5")
    basic.add("user", "1", "inner", "capped<2")
    basic.add("inner", "0.1")
    basic.add("inner", "5", "mid")
    basic.add("capped", "1")
    basic.add("capped", "2")
    told = lock(packages=["top", "user", "capped"]).finding("older-package")
    assert "top 0.1 is locked, because 5 needs mid; mid 5 needs torch<2.5, and the lock has torch" in told
    assert "inner 0.1 is locked" in told
    assert "capped 1 is locked, not 2, as another package needs capped<2" in told


@pytest.mark.parametrize(
    ("packages", "pin"),
    [(["a[x]", "b"], "2b1"), (["a[x]>=2b1", "a[y]"], "2b1"), (["a[x]==0.5", "c"], "0.5"), (["a[x]", "c"], "1")],
)
def test_extras_share_what_their_package_lets_in(basic, lock, packages, pin):
    basic.add("a", "0.5", yanked="")
    basic.add("a", "1")
    basic.add("a", "2b1")
    basic.add("b", "1", "a>=2b1")
    basic.add("c", "1", "a[y]")
    assert lock(packages=packages).pins["a"] == pin


def test_a_malformed_python_floor_still_counts(basic, lock):
    basic.add("a", "1")
    basic.add("a", "2", requires_python=">=3.12.*")
    assert lock(packages=["a"]).pins["a"] == "1"


@pytest.mark.slow
def test_a_build_with_another_python_is_still_tried(index, lock):
    for build in ("2.14.1+cu130", "2.15.0+cu132"):
        index.add_torch(build, tag="py3-none-any")
    index.add("a", "1", tag="cp310-cp310-linux_x86_64")
    Path(".python-version").write_text("3.10")
    assert lock(torch="<2.16", python=None, packages=["a"]).pins["torch"] == "2.14.1+cu130"


def test_missing_projects_and_versions(basic, lock):
    basic.add("a", "1")
    assert "no project named nope" in lock(packages=["nope"]).finding("unknown-package")
    assert "no release of a matches >=2; the newest is 1" in lock(packages=["a>=2"]).finding("conflict")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_brute_force_and_locks_every_dependency(basic, lock, seed):
    rng = random.Random(seed)
    names, versions = "abcde", "123"

    def needs(count, others):
        return [
            f"{name}{rng.choice(['>=', '<=', '==', '!='])}{rng.choice(versions)}" for name in rng.sample(others, count)
        ]

    world = {
        (name, version): needs(rng.randint(0, 3), [other for other in names if other != name])
        for name in names
        for version in versions
    }
    roots = needs(3, list(names))
    for (name, version), requires in world.items():
        basic.add(name, version, *requires)

    def holds(pins):
        asked = map(Requirement, [*roots, *(line for pin in pins.items() for line in world[pin])])
        return all(each.name in pins and pins[each.name] in each.specifier for each in asked)

    result = lock(packages=roots)
    if result.code:
        choices = itertools.product([None, *versions], repeat=len(names))
        assert result.codes == ["conflict"]
        assert not any(holds({n: v for n, v in zip(names, choice, strict=True) if v}) for choice in choices)
        return
    assert holds({name: version for name, version in result.pins.items() if name != "torch"})
    assert lock("--out", "other", packages=roots[::-1]).code == 0
    assert Path("other/spec.lock.json").read_bytes() == Path("spec.lock.json").read_bytes()
