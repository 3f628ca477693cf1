"""`api.explain` returns this type, which programs import from here."""

from __future__ import annotations

from resolver.commands.explain import Explanation

__all__ = ["Explanation"]
