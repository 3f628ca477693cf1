"""One version of each package on all targets, through `lock`."""

import itertools
import json
import os
import random
from pathlib import Path

import pytest
from environments import ANY
from packaging.requirements import Requirement
from team import MAC, TARGETS, WINDOWS, pick, publish_torch, versions

COUNT = int(os.environ.get("ENVRESOLVE_TEST_WORLDS", "120"))
BATCH = 10
SYSTEMS = {"ci": (ANY, "linux"), "desk": (WINDOWS, "win32"), "laptop": (MAC, "darwin")}


def publish(index, name, releases, *requires):
    """`releases` gives each version's tags."""
    for version, tags in releases.items():
        for tag in tags:
            index.add(name, version, *requires, tag=tag)


def test_all_take_the_newest_release_that_each_has_a_wheel_of(index, team):
    every = (ANY, WINDOWS, MAC)
    publish(index, "lib", {"1": every, "2": every, "3": (ANY, MAC), "4": (ANY, WINDOWS), "5": (ANY,)})
    index.add("app", "1", "lib")
    result = team(packages=["app"])
    assert versions(result, "lib") == dict.fromkeys(TARGETS, "2")
    assert "lib" in result.finding("shared-version")
    assert "split" not in result.codes


def test_torch_has_one_release_and_each_target_its_own_build(index, team, run):
    publish_torch(index, "2.7.1")
    targets = pick("cluster", "desk", "laptop", ci={"torch": "<2.8"})
    result = team(torch=">=2.7.1,<=2.8.0", targets=targets)
    builds = {"cluster": "2.7.1+cu126", "desk": "2.7.1+cu128", "laptop": "2.7.1", "ci": "2.7.1+cpu"}
    assert versions(result, "torch") == builds
    assert "torch 2.7.1, as on target ci; by itself, cluster would have 2.8.0" in result.finding("shared-version")
    Path("spec.lock.json").unlink()
    explained = run("explain", "spec.yaml", "--json").json["targets"]
    for name, own in result.json["targets"].items():
        assert (explained[name]["chosen"]["torch"], explained[name]["chosen"]["variant"]) == (
            "2.7.1",
            own["build"]["variant"],
        )


def test_a_split_names_the_target_that_forced_it_and_the_rest_still_agree(index, team):
    publish(index, "lib", {"1": (MAC,), "2": (ANY, WINDOWS), "3": (ANY,)})
    result = team(packages=["lib"])
    assert versions(result, "lib") == {"cluster": "2", "desk": "2", "ci": "2", "laptop": "1"}
    assert "target laptop forces a split of lib: 1 on laptop; 2 on cluster, desk and ci" in result.finding("split")
    index.log.clear()
    assert "1 on laptop" in team(packages=["lib"]).finding("split")
    assert index.log == []


def test_a_split_of_torch_takes_its_companions_along_and_nothing_else(index, team):
    publish_torch(index, "2.7.1")
    for torch, own in (("2.7.1", "0.22.1"), ("2.8.0", "0.23.0")):
        for variant in ("cu128", "cpu"):
            index.add_torch(f"{own}+{variant}", f"torch=={torch}", name="torchvision", tag=ANY)
    index.add("lib", "1")
    index.add("lib", "2", "torch>=2.8")
    result = team(packages=["torchvision", "lib"], targets=pick("cluster", ci={"torch": "2.7.1"}))
    assert versions(result, "lib") == {"cluster": "1", "ci": "1"}
    assert result.codes.count("split") == 1
    assert "target ci forces a split of torch" in result.finding("split")


@pytest.mark.parametrize(("other", "lib", "app"), [("2", "1", "1"), ("1", "2", "2")])
def test_a_named_package_goes_back_for_another_only_where_all_then_agree(index, team, other, lib, app):
    for version in "12":
        index.add("lib", version)
        index.add("other", version)
        index.add("app", version, f"lib>={version}")
    targets = pick(ci={"packages": ["app", "other==2"]}, laptop={"packages": ["lib<2", f"other=={other}"]})
    result = team(targets=targets)
    assert (versions(result, "lib"), versions(result, "app")) == ({"ci": lib, "laptop": "1"}, {"ci": app})


def test_the_libraries_of_a_build_are_its_own(index, team):
    for variant, version in (("cu126", "12.6.4.1"), ("cu128", "12.8.4.1")):
        index.add_torch(f"2.8.0+{variant}", f"nvidia-cublas-cu12=={version}", tag=ANY)
        index.add("nvidia-cublas-cu12", version)
    result = team(targets={"old": {"gpu": "GTX 1080 Ti"}, "new": {"gpu": "H100"}})
    assert versions(result, "torch") == {"old": "2.8.0+cu126", "new": "2.8.0+cu128"}
    assert "split" not in result.codes


def test_no_source_is_built_for_the_sake_of_one_version(index, team):
    publish(index, "lib", {"1": (MAC,), "2": (ANY,)})
    index.add_source("lib", "1")
    result = team(packages=["lib"], targets=pick("ci", laptop={"packages": ["lib<2"]}))
    assert versions(result, "lib") == {"ci": "2", "laptop": "1"}


@pytest.mark.parametrize(("day", "taken"), [("2023-06-01", "1"), ("2019-01-01", "2")])
def test_a_dependency_is_not_escaped_through_an_ancient_release(index, team, day, taken):
    publish(index, "lib", {"1": (MAC,), "2": (ANY,)})
    index.add("app", "1", uploaded=f"{day}T00:00:00.000000Z")
    index.add("app", "2", "lib")
    assert versions(team(packages=["app"], targets=pick("ci", "laptop")), "app") == {"ci": taken, "laptop": taken}


def test_a_search_that_is_stopped_says_so(index, team, monkeypatch):
    monkeypatch.setattr("resolver.plan.agreement.MOST_CUTS", 1)
    publish(index, "lib", {"1": (ANY, MAC), "2": (ANY,), "3": (MAC,), "4": (ANY,)})
    assert "was stopped" in team(packages=["lib"], targets=pick("ci", "laptop")).finding("split")


def test_a_solve_that_is_given_up_says_so(index, team, monkeypatch):
    monkeypatch.setattr("resolver.plan.solving._SPARE_STEPS", 1)
    publish(index, "lib", {"1": (MAC,), "2": (ANY,)})
    for version in range(1, 30):
        index.add("app", str(version), "lib")
    assert "was stopped" in team(packages=["app"], targets=pick("ci", "laptop")).finding("split")


def test_adding_a_target_moves_no_pin_that_can_stay(index, team, run):
    index.add("app", "1", "lib", "pure")
    index.add("pure", "1")
    publish(index, "lib", {"1": (ANY,)})
    keys = {"torch": ">=2.8.0,<=2.9.1", "packages": ["app"]}
    assert team(targets=pick("cluster", "ci"), **keys).code == 0
    publish_torch(index, "2.9.1")
    index.add("app", "2", "lib", "pure")
    index.add("pure", "2")
    publish(index, "lib", {"2": (ANY, MAC)})
    result = team(targets=pick("cluster", "ci", "laptop"), **keys)
    assert {each.partition("+")[0] for each in versions(result, "torch").values()} == {"2.8.0"}
    assert {*versions(result, "app").values(), *versions(result, "pure").values()} == {"1"}
    moved = [{"name": "lib", "old": "1", "new": "2"}]
    assert {name: own["changes"] for name, own in result.json["targets"].items()} == {
        "cluster": moved,
        "ci": moved,
        "laptop": [],
    }


def test_a_pin_does_not_stay_at_the_cost_of_the_package_that_needs_it(index, team):
    index.add("app", "1")
    index.add("app", "2", "lib")
    publish(index, "lib", {"1": (ANY, MAC), "2": (ANY,)})
    assert team(packages=["app"], targets=pick("ci")).code == 0
    result = team(packages=["app"], targets=pick("ci", "laptop"))
    assert result.json["targets"]["ci"]["changes"] == [{"name": "lib", "old": "2", "new": "1"}]


def test_a_new_targets_own_package_gives_way_to_a_pin(index, team):
    index.add("lib", "1")
    assert team(packages=["lib"], targets=pick("ci")).code == 0
    index.add("lib", "2")
    index.add("app", "1", "lib")
    index.add("app", "2", "lib>=2")
    result = team(packages=["lib"], targets=pick("ci", laptop={"packages": ["app"]}))
    assert (result.json["targets"]["ci"]["changes"], versions(result, "app")) == ([], {"laptop": "1"})


def test_a_plain_spec_keeps_its_pins_when_it_gets_targets(index, team, lock):
    index.add("app", "1")
    assert lock(gpu=["A100", "H100"], packages=["app"], python="3.11").code == 0
    index.add("app", "2")
    result = team(packages=["app"], python="3.11")
    assert versions(result, "app") == dict.fromkeys(TARGETS, "1")
    assert "no longer kept up to date" in result.finding("old-output")


def test_an_upgrade_moves_all_targets_and_what_it_needs(index, team):
    index.add("app", "1", "lib")
    index.add("lib", "1")
    keys = {"packages": ["lib"], "targets": pick("laptop", ci={"packages": ["app"]})}
    assert team(**keys).code == 0
    index.add("app", "2", "lib>=2")
    index.add("lib", "2")
    result = team("-P", "app", **keys)
    assert (versions(result, "app"), versions(result, "lib")) == ({"ci": "2"}, {"laptop": "2", "ci": "2"})


def test_pip_and_conda_targets_agree(index, forge, team):
    for version in "123":
        index.add("tqdm", version)
    for version in "124":
        forge.add_for_python("tqdm", version)
    index.add("app", "1", "tqdm")
    forge.add_for_python("app", "1", "tqdm")
    result = team(python="3.11", packages=["app"], targets=pick("laptop", cluster={"prefer": "conda", "driver": 580}))
    assert versions(result, "tqdm") == {"laptop": "2", "cluster": "2"}
    assert result.json["written"] == ["spec.lock.json", "requirements-laptop.txt", "env-cluster.yml"]


def test_the_order_of_the_targets_changes_no_byte_and_no_page_is_fetched_twice(index, team):
    publish(index, "lib", {"1": (ANY, WINDOWS, MAC), "2": (ANY,)})
    assert team(packages=["lib"]).code == 0
    pages = [path for _, path, _ in index.log if path.endswith("/")]
    assert len(pages) == len(set(pages))
    first = Path("spec.lock.json").read_bytes()
    Path("spec.lock.json").unlink()
    assert team(packages=["lib"], targets=dict(reversed(TARGETS.items()))).code == 0
    assert Path("spec.lock.json").read_bytes() == first
    assert json.loads(first)["version"] == 2


def make_world(rng):
    """Each release has wheels for some systems, and needs that may hold on one system alone."""
    names = "abcd"[: rng.randint(2, 4)]

    def make_need():
        low = rng.randint(1, 4)
        limit = rng.choice(["", "", f">={low}", f"<={low}", f"!={low}", f"=={low}"])
        marker = f"; sys_platform == '{rng.choice(['linux', 'win32', 'darwin'])}'" if rng.random() < 0.4 else ""
        return f"{rng.choice(names)}{limit}{marker}"

    def make_release():
        needs = [make_need() for _ in range(rng.choice([0, 1, 1, 2]))]
        if rng.random() < 0.2:
            needs.append(f"torch{rng.choice(['<', '>='])}2.8; sys_platform == '{rng.choice(['linux', 'darwin'])}'")
        return [name for name in SYSTEMS if rng.random() < 0.75], needs

    packages = {name: {str(version): make_release() for version in range(1, 5)} for name in names}
    roots = {target: [rng.choice(names) for _ in range(rng.randint(0, 1))] for target in SYSTEMS}
    return packages, rng.sample(names, rng.randint(1, 2)), roots


def list_reached(packages, pins, roots, target):
    """Return what a target installs of these pins, or None if they do not serve it."""
    pending, reached = list(map(Requirement, [*roots, "torch"])), {}
    for need in pending:
        if need.marker and not need.marker.evaluate({"sys_platform": SYSTEMS[target][1]}):
            continue
        if need.name not in pins or pins[need.name] not in need.specifier:
            return None
        if need.name not in reached:
            reached[need.name] = pins[need.name]
            served, needs = (SYSTEMS, []) if need.name == "torch" else packages[need.name][pins[need.name]]
            if target not in served:
                return None
            pending += map(Requirement, needs)
    return reached


def check_world(index, team, seed):
    packages, shared, own = make_world(random.Random(seed))
    for name in "abcd":
        index.pages.pop(f"/simple/{name}/", None)
    for name, releases in packages.items():
        for version, (served, needs) in releases.items():
            for target in served:
                index.add(name, version, *needs, tag=SYSTEMS[target][0], sidecar="advertised")
    targets = pick(**{name: {"packages": roots} for name, roots in own.items()})
    targets["desk"]["gpu"] = "cpu"
    keys = {"torch": ">=2.7.1,<=2.8.0", "packages": shared}
    if seed % 2:
        # The last target is added to a lock of the others.
        team("--out", str(seed), targets={name: targets[name] for name in ("ci", "desk")}, **keys)
    result = team("--out", str(seed), targets=targets, **keys)

    choices = {**packages, "torch": ["2.7.1", "2.8.0"]}
    sets = [dict(zip(choices, each, strict=True)) for each in itertools.product(*choices.values())]
    served = [{name for name in SYSTEMS if list_reached(packages, pins, shared + own[name], name)} for pins in sets]
    if unserved := set(SYSTEMS).difference(*served):
        assert result.code == 1, seed
        assert all(name in result.out for name in unserved), seed
        return "refused"
    assert result.code == 0, (seed, result.out)
    locked = {}
    for name, target in result.json["targets"].items():
        pins = {pin["name"]: pin["version"].partition("+")[0] for pin in target["packages"]}
        assert list_reached(packages, pins, shared + own[name], name) == pins, seed
        for package, version in pins.items():
            locked.setdefault(package, set()).add(version)
    split = [package for package, found in locked.items() if len(found) > 1]
    assert bool(split) == (set(SYSTEMS) not in served), seed
    for package in split:
        assert f"a split of {package}:" in result.finding("split"), seed
    return "split" if split else "held" if "shared-version" in result.codes else "alike"


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(COUNT // BATCH))
def test_wherever_brute_force_finds_one_set_of_versions_so_does_lock(index, team, monkeypatch, batch):
    publish_torch(index, "2.7.1")
    if batch % 6:
        # Most of the time would go to prefetching torch's usual libraries, which these indexes lack.
        monkeypatch.setattr("resolver.index.client.CONNECTIONS", 0)
    kinds = [check_world(index, team, seed) for seed in range(batch * BATCH, (batch + 1) * BATCH)]
    assert set(kinds) - {"refused", "alike"}
