"""`matrix update`, the maintainers' script, and a team's own matrix file."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from described import add_companion, add_described
from hypothesis import given
from hypothesis import strategies as st

from resolver import folders
from resolver.commands.matrix.update import MARK
from resolver.matrix import user_files
from resolver.matrix.loading import DATA, load_knowledge
from resolver.target import Platform

pytestmark = pytest.mark.slow

TEAM = re.findall(r"```yml\n(.*?)```", (ROOT / "docs/reference/matrix.md").read_text(), re.DOTALL)[0]
BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.fixture
def released(index):
    cudnn, day = "nvidia-cudnn-cu13==9.30.0.1", "2031-05-06T07:00:00Z"
    add_described(index, "9.0.0+cu138", "sm_90 compute_120", cudnn, on_pypi=True, uploaded=day)
    add_described(index, "9.0.0+cu126", "sm_60 sm_70")
    add_described(index, "9.0.0+rocm7.2", "gfx942")
    add_companion(index, "torchvision", "7.0.0+cu126", "torch==9.0.0")
    add_companion(index, "torchcodec", "7.0.0+cpu", on_pypi=True)
    return index


def chosen(run, *flags):
    build = run("explain", "--json", *flags).json["chosen"]
    return f"{build['torch']}+{build['variant']}"


def test_update_prints_the_difference_and_offline_commands_then_know_it(released, run):
    result = run("matrix", "update")
    assert result.out.splitlines() == [
        "+ torch 9.0.0+cu126 (linux-64, pytorch): Python 3.11; sm_60 sm_70",
        "+ torch 9.0.0+cu138 (linux-64, pypi): Python 3.11; sm_90 compute_120; cuDNN 9.30.0.1",
        "+ torch 9.0.0+rocm7.2 (linux-64, pytorch): Python 3.11; gfx942",
        "+ torchcodec 7.0.0: its torch is unknown",
        "+ torchvision 7.0.0: for torch==9.0.0",
        f"Wrote {user_files.locate_updated_matrix()}: the matrix is now of 2031-05-06.",
    ]
    assert "note[unknown-cuda]" in result.err
    assert "warning[unpaired] torchcodec 7.0.0" in result.err
    assert [chosen(run, "--gpu", gpu) for gpu in ("V100", "H100", "MI300X")] == [
        "9.0.0+cu126", "9.0.0+cu138", "9.0.0+rocm7.2"
    ]  # fmt: skip
    assert run("matrix", "update").out == "Nothing is new since the matrix of 2031-05-06.\n"

    add_described(released, "9.0.0+cu126", "sm_60", tag="cp311-cp311-win_amd64")
    assert [each["platform"] for each in run("matrix", "update", "--json").json["builds"]] == ["win-64"]
    assert chosen(run, "--gpu", "V100") == "9.0.0+cu126"


def test_a_release_known_from_pypi_alone_is_still_taken_from_the_index(released, run, lock):
    assert run("matrix", "update", "--wheels", "pypi").code == 0
    assert not [path for _, path, _ in released.log if path.startswith("/whl")]
    add_described(released, "9.0.0+cu138", "sm_90")
    assert lock(torch="9.0.0").json["build"]["source"] == "pytorch"


def test_a_failed_update_leaves_the_good_file(released, run):
    assert run("matrix", "update").code == 0
    good = user_files.locate_updated_matrix().read_bytes()
    add_described(released, "9.1.0+cu126", "sm_60")
    add_described(released, "9.2.0+cu126", "sm_60").content = b"no zip" * 99
    assert run("matrix", "update").code == 3
    assert user_files.locate_updated_matrix().read_bytes() == good


def test_an_unreachable_torch_index_leaves_pypis_rows(released, run, closed_port):
    result = run("matrix", "update", "--json", "--torch-index-url", closed_port)
    assert [each["source"] for each in result.json["builds"]] == ["pypi"]
    assert "only PyPI's builds" in result.finding("not-asked")


def test_an_index_without_torch_is_not_taken_for_one_without_news(index, run):
    assert run("matrix", "update").code == 3
    index.add_torch("2.8.0")
    assert "has no recent torch" in run("matrix", "update", "--json").finding("not-asked")


@pytest.mark.parametrize("damage", [b"", b"pypi_builds: [", b"\xff\xfe\xfd", b"format: 2", b"- a list"])
def test_a_damaged_file_is_named_and_update_mends_it(released, run, damage):
    assert run("matrix", "update").code == 0
    assert run("explain", "--gpu", "T4").code == 0
    user_files.locate_updated_matrix().write_bytes(damage)
    result = run("explain", "--gpu", "T4")
    assert result.code == 2
    assert str(user_files.locate_updated_matrix()) in result.err
    assert "envresolve matrix update" in result.err
    assert "bad-data" in run("matrix", "update", "--json").codes
    assert chosen(run, "--gpu", "V100") == "9.0.0+cu126"


@pytest.mark.parametrize(("date", "archs"), [("2020-01-01", "sm_70"), ("2099-01-01", "sm_90")])
def test_the_later_of_the_shipped_and_the_updated_rows_count(run, date, archs):
    wheels = "{linux-64: {variant: cu128, python: 3.11, sm: 90}}"
    folders.locate_data_folder().mkdir()
    user_files.locate_updated_matrix().write_text(
        f"format: 1\ndate: {date}\npypi_builds: [{{torch: 2.8.0, evidence: wheel, wheels: {wheels}}}]"
    )
    assert run("explain", "--json", "--gpu", "H100", "--torch", "2.8.0").json["chosen"]["archs"][0] == archs


def test_the_script_adds_rows_below_the_mark_and_changes_nothing_else(released, tmp_path):
    path = Path(shutil.copytree(DATA, tmp_path / "data")) / "compat_matrix.yaml"
    old = path.read_text()
    subprocess.run([sys.executable, ROOT / "scripts/update_matrix.py", path], check=True, timeout=60)
    new = path.read_text()
    assert new.partition(MARK)[0] == old.partition(MARK)[0]
    remaining = iter(new.splitlines())
    assert all(line in remaining for line in old.splitlines() if not re.match(r"date:|index_\w+: [\[{]", line))
    assert [str(build) for build in load_knowledge(path.parent).matrix.list_builds(Platform.LINUX)[:3]] == [
        "9.0.0+cu126", "9.0.0+cu138", "9.0.0+rocm7.2"
    ]  # fmt: skip


def test_a_teams_file_adds_a_build_a_gpu_and_an_issue(index, lock, run):
    Path(user_files.TEAM_FILE).write_text(TEAM)
    index.add("torch", "2.8.0+cu128", folder="acme/cu128", tag="cp311-cp311-linux_x86_64")
    result = lock(gpu="lab-box")
    assert "/whl/acme/cu128/" in result.json["packages"][0]["url"]
    assert result.json["build"]["archs"] == ["sm_61", "sm_90"]
    assert "ACME-12" in run("explain", "--gpu", "H100", "--torch", "2.9.1+cu130").err


def test_pypis_wheel_never_stands_in_for_a_teams_build(index, lock, closed_port):
    Path(user_files.TEAM_FILE).write_text(TEAM)
    index.add_torch("2.8.0")
    assert lock("--torch-index-url", closed_port).code == 3


def test_a_teams_row_comes_before_pypis_wheel(run):
    row = "{variants: [cu128], sm: 80, evidence: documented, source: [us]}"
    Path(user_files.TEAM_FILE).write_text(f"format: 1\nsources: {{us: Our build}}\nindex_archs: [{row}]")
    assert run("explain", "--gpu", "H100", "--torch", "2.8.0+cu128", "--wheels", "pytorch").code == 1


def test_where_a_teams_file_is_found(run, monkeypatch, tmp_path):
    def knows():
        return run("explain", "--gpu", "lab-box").code == 0

    (tmp_path / user_files.TEAM_FILE).write_text(TEAM)
    assert not knows()
    (tmp_path / ".git").mkdir()
    assert knows()
    monkeypatch.setenv("ENVRESOLVE_MATRIX", "")
    assert not knows()
    monkeypatch.setenv("ENVRESOLVE_MATRIX", "gone.yaml")
    assert "gone.yaml: error[unreadable]" in run("explain", "--gpu", "T4").err


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("cards:", "crads:", "crads"),
        ("capability: 6.1", "capability: 6.9", "capability 6.9 is in no row"),
        ("python: 3.11-3.12", "python: 3.12-3.11", "holds no Python"),
        ("under: acme", "under: ../acme", "index_builds.0.under"),
        ("effect: exclude", "effect: constrain", "neither `constraints`"),
        ("lab-box: Acme P1", "lab-box: Acme P2", "`Acme P2`"),
        ("sm: 61 90", "sm: [61 90", "is not YAML"),
        ("torch: [2.8.0]", "torch: [2.8]", "`2.8` is not a release in full"),
        ("capabilities: [9.0]", "capabilities: [9]", "such as 9.0"),
        ("capabilities: [9.0]", "capabilities: [9.9]", "capability 9.9, which is in no row"),
        ("capabilities: [9.0]", "gfx: [gfx942 gfx90a]", "when.gfx.0"),
        ('torch: "==2.9.*"', "torch: !=2.9.0 ", "put it in quotes"),
        ('torch: "==2.9.*"', "torch: ", "is not a range"),
        ("names: [Acme P1]", 'names: [Acme P1, "A\\nevil"]', "a name on one line"),
        ("effect: exclude", "effect: exclude\n    effect: warn", "`effect` is given twice"),
        ("format: 1", "format: &a [*a]", "nested deeper than the limit"),
        pytest.param("format: 1", f"format: 1\n{BOMB}", "more than the limit of 200000 values", id="aliases"),
        pytest.param("format: 1", "#" * (1 << 20), "larger than the limit", id="size"),
    ],
)
def test_a_teams_damaged_file_is_refused_even_after_a_good_one(run, old, new, phrase):
    Path(user_files.TEAM_FILE).write_text(TEAM)
    assert run("explain", "--gpu", "T4").code == 0
    Path(user_files.TEAM_FILE).write_text(TEAM.replace(old, new))
    result = run("explain", "--gpu", "T4")
    assert (result.code, user_files.TEAM_FILE in result.err, phrase in result.err) == (2, True, True)


def test_layers_are_parsed_once(released, run):
    Path(user_files.TEAM_FILE).write_text(TEAM)
    assert run("matrix", "update").code == run("explain", "--gpu", "lab-box").code == 0
    code = "import sys; from resolver.matrix.loading import load_knowledge; load_knowledge(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pydantic", "ruamel.yaml"}.isdisjoint(loaded)


def test_an_issues_package_is_matched_however_it_is_spelt(run):
    Path(user_files.TEAM_FILE).write_text(TEAM.replace("capabilities: [9.0]", "package: Flash_Attn"))
    Path("spec.yaml").write_text("torch: 2.9.1+cu130\ngpu: H100\npackages: [flash-attn]")
    assert "ACME-12" in run("explain", "spec.yaml").err


@given(st.data())
def test_no_edit_of_a_teams_file_ends_in_a_traceback(run, data):
    words = re.split(r"([\s,:\[\]{}]+)", TEAM)
    odd = st.sampled_from(["", "0", "9", "1.2.3.4", "[]", "{}", "*a", "&a", "!x", "?", '"\\ud800"', *words])
    words[data.draw(st.integers(0, len(words) - 1))] = data.draw(odd)
    Path(user_files.TEAM_FILE).write_text("".join(words))
    result = run("explain", "--gpu", "H100", "--torch", "2.8.0")
    assert result.code in (0, 1) or f"{user_files.TEAM_FILE}" in result.err


def test_a_matrix_without_the_later_tables_opens_and_is_updated(released, tmp_path):
    path = Path(shutil.copytree(DATA, tmp_path / "data")) / "compat_matrix.yaml"
    first = re.sub(r"(?m)^index_(listed_to|gfx|wheels|companions):.*\n( .*\n)*", "", path.read_text())
    path.write_text(first.replace("read from the wheels by", "read from PyPI's wheels by"))
    done = subprocess.run([sys.executable, ROOT / "scripts/update_matrix.py", path], capture_output=True, check=True)
    assert b"bad-data" not in done.stderr
    assert str(load_knowledge(path.parent).matrix.releases[-1]) == "9.0.0"


def test_no_credential_reaches_the_output_the_update_or_the_cache(released, run, tmp_path):
    secret = released.url.replace("://", "://me:hunter2@")
    results = [
        run("matrix", "update", "--index-url", f"{secret}/{main}", "--torch-index-url", f"{secret}/{torch}")
        for main, torch in (("none", "none"), ("simple", "none"), ("simple", "whl"))
    ]
    assert [each.code for each in results] == [3, 0, 0]
    assert not any("hunter2" in each.out + each.err for each in results)
    assert not any(b"hunter2" in each.read_bytes() for each in tmp_path.rglob("*") if each.is_file())


def test_a_marker_that_cannot_be_evaluated_pins_nothing(index, run):
    add_described(index, "9.0.0+cu132", "sm_90", "triton==9; os_name ~= '1.0'", "nvidia-nccl-cu13==9")
    assert run("matrix", "update", "--json").json["builds"][0]["pins"] == ["nvidia-nccl-cu13==9"]
