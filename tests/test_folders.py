"""Where the user's data and cache lie."""

import platformdirs
import pytest

from resolver import folders


@pytest.mark.parametrize("home", ["", " ", "/somewhere/else"])
def test_the_cache_folder_is_the_systems(monkeypatch, home):
    monkeypatch.delenv("ENVRESOLVE_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", home)
    assert folders.locate_cache_folder() == platformdirs.user_cache_path("torch-envresolve", appauthor=False)


def test_a_relative_xdg_folder_is_ignored(monkeypatch):
    for kind in ("CACHE", "DATA"):
        monkeypatch.delenv(f"ENVRESOLVE_{kind}_DIR")
        monkeypatch.setenv(f"XDG_{kind}_HOME", "here")
    assert folders.locate_cache_folder().is_absolute()
    assert folders.locate_data_folder().is_absolute()


def test_the_data_folder_is_the_systems(monkeypatch):
    monkeypatch.delenv("ENVRESOLVE_DATA_DIR")
    assert folders.locate_data_folder() == platformdirs.user_data_path("torch-envresolve", appauthor=False)
