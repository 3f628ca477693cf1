"""What `lock` and `lock --check` do with a Dockerfile or a definition file."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from environments import tree

pytestmark = pytest.mark.slow


@pytest.fixture
def relock(basic, lock):
    for version in ("1", "2"):
        basic.add("app", version)
    basic.add("tester", "1")
    lock(packages=["app==1"], groups={"dev": ["tester"]})
    return lambda *flags, **keys: lock(*flags, **{"packages": ["app==2"], "groups": {"dev": ["tester"]}, **keys})


def check(run):
    return run("lock", "--check", "--json")


@pytest.mark.parametrize(
    "words",
    [
        ["dockerfile", "-o", "Dockerfile"],
        ["dockerfile", "-o", "Dockerfile", "--standalone", "--group", "dev"],
        ["dockerfile", "-o", "deploy/gpu", "--base", "ubuntu:24.04", "--copy", "spec.yaml", "--cmd", "a '{{ b }}'"],
        ["dockerfile", "-o", "../elsewhere/Containerfile", "--copy", "."],
        ["export", "--format", "apptainer", "-o", "image.def", "--cmd", "a '{{ b }}'"],
    ],
    ids=" ".join,
)
def test_lock_writes_it_again_with_the_same_options(relock, run, words):
    path = Path(words[words.index("-o") + 1])
    assert run(*words).code == 0
    old = path.read_text()
    assert (check(run).code, relock(packages=["app==1"]).json["written"]) == (0, [])
    assert (str(path) in relock("--dry-run").json["stale"], path.read_text()) == (True, old)
    assert str(path) in relock().json["written"]
    renewed = tree(path.parent)
    assert (run(*words).code, tree(path.parent), check(run).code) == (0, renewed, 0)

    path.write_text(old)
    assert (check(run).code, "Run `envresolve lock" in check(run).finding("stale-image")) == (1, True)
    assert (relock().json["written"], check(run).code) == ([str(path)], 0)


def test_a_list_that_is_lost_changed_or_no_longer_needed(relock, run):
    run("dockerfile", "-o", "Dockerfile")
    listed = Path("envresolve-image/requirements.txt")
    listed.write_text(re.sub(r"sha256:\w{4}", "sha256:0000", listed.read_text()))
    assert check(run).codes == ["stale-image"]
    listed.unlink()
    assert check(run).codes == ["stale-image"]
    assert (relock(packages=["app==1"]).json["written"], check(run).code) == ([str(listed)], 0)
    relock(packages=[])
    assert (listed.exists(), check(run).code) == (False, 0)


@pytest.mark.parametrize("how", ["edited", "printed"])
def test_one_that_is_not_locks_to_write_stays_and_fails_the_check(relock, run, how):
    run("dockerfile", "-o", "Dockerfile")
    text = run("dockerfile").out if how == "printed" else Path("Dockerfile").read_text() + "EXPOSE 8000\n"
    Path("Dockerfile").write_text(text)
    assert check(run).code == 0
    assert "is left as it is" in relock().finding("stale-image")
    assert (Path("Dockerfile").read_text(), check(run).codes) == (text, ["stale-image"])


def test_other_line_ends_are_no_edit(relock, run):
    run("dockerfile", "-o", "Dockerfile")
    for path in (Path("Dockerfile"), *Path("envresolve-image").glob("*.txt")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (check(run).code, relock().codes, check(run).code) == (0, [], 0)


def test_its_group_is_gone(relock, run):
    run("dockerfile", "-o", "Dockerfile", "--group", "dev")
    assert "no longer has its target or its groups" in relock(groups=None).finding("stale-image")


def test_another_specs_dockerfile_is_not_this_ones(relock, run):
    Path("sub").mkdir()
    shutil.copy("spec.yaml", "sub")
    assert (run("lock", "sub/spec.yaml").code, run("dockerfile", "sub/spec.yaml", "-o", "Dockerfile").code) == (0, 0)
    before = Path("Dockerfile").read_text()
    assert (relock().codes, check(run).code, Path("Dockerfile").read_text()) == ([], 0, before)


def test_each_target_has_its_own(team, index, run):
    index.add("app", "1")
    team()
    for name in ("cluster", "ci"):
        assert run("dockerfile", "--target", name, "-o", f"Dockerfile.{name}").code == 0
    written = team(packages=["app"]).json["written"]
    assert {"Dockerfile.ci", "envresolve-image-cluster/requirements.txt"} <= set(written)
    assert ("+cpu" in Path("envresolve-image-ci/torch.txt").read_text(), check(run).code) == (True, 0)


def test_a_dockerfile_of_the_first_release(run):
    """The stored file has only the last line of its packed probe."""
    shutil.copytree(ROOT / "tests/version1", ".", dirs_exist_ok=True)
    assert check(run).code == 0
    path = Path("Dockerfile")
    path.write_text(re.sub(r"sha256:\w{4}", "sha256:0000", path.read_text(), count=1))
    assert check(run).codes == ["stale-image"]
    assert (run("dockerfile", "-o", "Dockerfile").code, check(run).code) == (0, 0)


def test_no_two_names_share_a_folder(team, run):
    team()
    for target, name in (("cluster", "Dockerfile.train"), ("ci", "train.Dockerfile")):
        assert run("dockerfile", "--target", target, "-o", name).code == 0
    assert (len(list(Path().glob("envresolve-image*"))), check(run).code) == (2, 0)


@pytest.mark.parametrize("how", ["moved", "renamed"])
def test_it_is_followed_when_it_or_its_spec_moves(relock, run, how):
    run("dockerfile", "-o", "docker/Dockerfile" if how == "moved" else "Dockerfile")
    spec = Path("spec.yaml" if how == "moved" else "train.yaml")
    for path in list(Path().glob("docker/*")):
        path.rename(path.name)
    Path("spec.yaml").rename(spec)
    Path("spec.lock.json").rename(spec.with_suffix(".lock.json"))
    Path("requirements.txt").unlink()
    spec.write_text(spec.read_text().replace("app==1", "app==2"))
    assert run("lock", str(spec)).code == 0
    assert "app==2" in Path("envresolve-image/requirements.txt").read_text()


@pytest.mark.parametrize("name", ["requirements.txt", "verify/brief.json"])
def test_a_line_added_to_a_list_or_a_lost_probe(relock, run, name):
    run("dockerfile", "-o", "Dockerfile")
    path = Path("envresolve-image", name)
    text = path.read_text()
    path.write_text(text + "extra==1\n")
    if path.suffix == ".json":
        path.unlink()
    assert check(run).codes == ["stale-image"]
    assert (relock(packages=["app==1"]).json["written"], path.read_text()) == ([str(path)], text)


def test_backups_and_links_are_no_recipes(relock, run):
    run("dockerfile", "-o", "Dockerfile")
    old = Path(shutil.copy("Dockerfile", "Dockerfile.bak")).read_text()
    Path("Containerfile").symlink_to("Dockerfile")
    assert (relock().codes, check(run).code, Path("Dockerfile.bak").read_text()) == ([], 0, old)
    assert list(Path().glob("envresolve-image*")) == [Path("envresolve-image")]


def test_writing_over_an_edit_says_so(relock, run):
    assert run("dockerfile", "-o", "Dockerfile", "--json").codes == []
    Path("Dockerfile").write_text(Path("Dockerfile").read_text() + "EXPOSE 8000\n")
    assert run("dockerfile", "-o", "Dockerfile", "--json").codes == ["edited-output"]
