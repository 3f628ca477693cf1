"""The file that `lock` writes beside the lock."""

from __future__ import annotations

import re

from resolver.lock import Lock
from resolver.writers import env, requirements
from resolver.writers.shells import Shell


def render_output(lock: Lock) -> str:
    return env.render(lock) if lock.conda else requirements.render(lock)


def modernize_output(text: str) -> str:
    """Return an output as it is written today, where an earlier release had `nodefaults`, or a command for cmd.exe."""

    def translate(match: re.Match[str]) -> str:
        variables = dict(re.findall(r'set "(\w+)=([^"]*)" && ', match[2]))
        return match[1] + Shell.POWERSHELL.add_variables(variables, match[3])

    text = text.replace("\n  - nodefaults\ndependencies:\n", "\ndependencies:\n")
    return re.sub(r'^(# [^"\n]* with: )((?:set "\w+=[^"\n]*" && )+)(.*)', translate, text, flags=re.MULTILINE)
