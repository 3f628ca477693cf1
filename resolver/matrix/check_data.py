"""The facts that simulating an install needs, and a few that the rules share, from data/check.yaml."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from resolver.matrix.loading import DATA, read_data

if TYPE_CHECKING:
    from resolver.matrix.schema.check import CheckFile


@cache
def load_check_data() -> CheckFile:
    document: CheckFile = read_data(DATA / "check.yaml")
    return document


def is_usual_companion(name: str) -> bool:
    return name in load_check_data()["usual_companions"]["packages"]
