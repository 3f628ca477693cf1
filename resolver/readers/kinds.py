"""Which reader a file needs. Its content decides; its name only where the content does not, as in a broken file."""

from __future__ import annotations

import re
from pathlib import PurePath

#: A spec is no list of packages, so `resolver.spec` reads it.
SPEC = "spec"

#: A line that runs pip, uv or conda to install. The installer may be named by a variable.
INSTALL_COMMAND = re.compile(
    r"(?:\b(?:pip[0-9.]*|uv|conda|(?:micro)?mamba|poetry|pdm|pixi)|\$\{?\w*(?i:pip|conda|mamba)\w*)\b"
    r".{0,200}?\b(?:install|uninstall|sync|create|update|add)\b"
)

_NAMES = {
    "requirements": r"(.*[._-])?(requirements|constraints)([._-].*)?\.(txt|in)",
    "conda_env": r"environment\.ya?ml",
    "pyproject": r"pyproject\.toml",
    "pixi": r"pixi\.toml",
    "pylock": r"pylock(\..+)?\.toml",
    "conda_lock": r"(.+\.)?conda-lock\.ya?ml",
    SPEC: r"spec\.ya?ml",
    "dockerfile": r"(.*\.)?(docker|container)file",
    "uv_lock": r"uv\.lock",
    "poetry_lock": r"poetry\.lock",
    "pixi_lock": r"pixi\.lock",
    "setup_py": r"setup\.py",
    "setup_cfg": r"setup\.cfg",
    "notebook": r".*\.ipynb",
    "markdown": r".*\.(md|markdown)",
    "script": r".*\.(sh|bash|zsh|slurm|sbatch|job|pbs)",
    "workflow": r"\.gitlab-ci\.ya?ml",
}
#: The names of the files that a folder is searched for, and that the hook is given.
CANDIDATES = (
    r"(?i)(\.(txt|in|ya?ml|toml|lock|lock\.json|ipynb|md|markdown|sh|bash|zsh|slurm|sbatch|job|pbs)"
    r"|(docker|container)file[^/]*|(^|/)setup\.(py|cfg))$"
)
#: These may hold any text, so their name decides. Most such files have nothing to do with an environment.
GENERAL = ("notebook", "markdown", "script", "workflow", "setup_py", "setup_cfg")
_OWN_SPEC_KEYS = {"gpu", "torch", "prefer", "driver", "packages", "wheels", "glibc", "exclude-newer"}
_SPEC_KEYS = {*_OWN_SPEC_KEYS, "python", "platform", "cuda", "pip", "channels", "system", "allow", "name", "output"}
_SPEC_KEYS |= {
    "targets",
    "groups",
    "conda",
    "env",
    "constraints",
    "overrides",
    "compile",
    "indexes",
    "find-links",
    "rocm",
}
_NAMES_A_GPU = r"gpu:[\s\[\"'-]*(?!true|false|null|none|yes|no|cuda)[a-z]"
_REQUIREMENT = r"--?[a-z]|[\w.-]+(\[[\w, .-]*\])?\s*($|[<>=!~]=|[<>;@#(\\])|[a-z+]+://\S+|\.{0,2}/\S*$"
_PIN = r"--?[a-z].*://|-[rc] ?\S+$|[\w.-]+(\[.*\])?\s*([<>=!~]=\s*[0-9]|[<>][0-9]|@ )|\S+\.whl\b"
_CONDA_ONLY = r"(?m)^(_\w|\w+::|(python|cudatoolkit|pytorch-cuda) ?[=<>]|pytorch ?=[0-9])"
_CONDA_ROW = r"[\w.-]+(=[^=\s]+=[^=\s]+|\s+[0-9]\S*\s+\w\S*(\s+\S+)?)$"


def detect_by_name(file: str) -> str | None:
    name = PurePath(file).name.lower()
    return next((kind for kind, pattern in _NAMES.items() if re.fullmatch(pattern, name)), None)


def detect_kind(file: str, text: str) -> str | None:
    """Return the name of the module that reads this text, or None for a template or any other kind of file."""
    named = detect_by_name(file)
    if named in (*GENERAL, "uv_lock", "poetry_lock", "pixi_lock"):
        return named
    if found := _detect_by_signature(text):
        return found
    stripped = (line.strip() for line in text.split("\n"))
    lines = [line for line in stripped if line and not line.startswith("#")]
    if not lines:
        return named if named != SPEC else None
    if '"spec_file":' in text or (file.endswith(".lock.json") and '"archs":' in text):
        return "own_lock" if lines[0].startswith("{") or file.endswith(".lock.json") else None
    if lines[0].startswith("{"):
        return _detect_json(text)
    if named == "dockerfile" or _is_dockerfile(text, lines[0]):
        return None if any(line.startswith(("{{", "{%")) for line in lines) else "dockerfile"
    if not PurePath(file).suffix and (found := _detect_by_commands(text)):
        return found
    # A project's TOML may hold templates for other tools, but only inside its strings.
    outside = (re.sub(r"""(["']).*\1""", "", line) for line in lines if "{{" in line or "{%" in line)
    is_toml = lines[0].startswith("[") or re.match(r"""[\w"-]+\s*=\s*["'\[{]|version = [0-9]+$""", lines[0])
    if not (is_toml and '"""' in text) and any(
        re.search(r"(?<!\$)\{\{|\{%", line.partition("#")[0]) for line in outside
    ):
        return None
    if is_toml:
        return _detect_toml(text) or named
    keys = set(re.findall(r"""(?m)^["']?([\w-]+)["']?\s*:(?:\s|$)""", text)) if ":" in text else set()
    if keys and (found := _detect_yaml(text, keys, named)):
        return found
    return None if keys and named != "requirements" else _detect_list(text, lines, named)


def _detect_by_signature(text: str) -> str | None:
    """Return the kind of a lock, a notebook, a script or a workflow by its first lines and its keys."""
    head = text[:4096]

    def has(pattern: str) -> bool:
        return bool(re.search(pattern, head, re.MULTILINE))

    if "[[package]]" in text and has(r"^(\[\[package\]\]|requires-python = )"):
        return "poetry_lock" if "python-versions" in text else "uv_lock" if "\nsource = {" in text else None
    if has(r"^version: [0-9]") and has("^(environments|platforms):") and re.search(r"- (conda|pypi): ", text):
        return "pixi_lock"
    if head.lstrip().startswith("{"):
        return "notebook" if '"cell_type"' in text and '"nbformat"' in text else None
    if re.match(r"#!.*\b(ba|z|da|k)?sh\b", head) or has("^#SBATCH"):
        return "script"
    if re.search(r"(?m)^(jobs|runs):", text) and re.search(r"(?m)^ +(runs-on|steps|uses):", text):
        return "workflow"
    return None


def _detect_by_commands(text: str) -> str | None:
    """Return the kind of a text that nothing else marks, such as one from stdin."""
    if re.search(r"(?m)^(from|import) (setuptools|distutils)", text) and "setup(" in text:
        return "setup_py"
    if re.search(r"(?m)^\[options(\.extras_require)?\]", text):
        return "setup_cfg"
    if re.search(r"(?m)^```", text) and INSTALL_COMMAND.search(text):
        return "markdown"
    return "script" if re.search(r"(?m)^(python3? -m |uv )?(pip3?|conda|mamba) (install|create) ", text) else None


def _is_dockerfile(text: str, first: str) -> bool:
    if first[:4].upper() not in ("FROM", "ARG "):
        return False
    return bool(re.search(r"(?im)^\s*FROM\s+(--\S+\s+)*[\w$]\S*(\s+as\s+\S+)?\s*\\?$", text))


def _detect_json(text: str) -> str | None:
    """Return `conda_env` for conda's file written as JSON, which conda reads as the YAML that it is."""
    return "conda_env" if '"channels"' in text and re.search(r'"dependencies"\s*:\s*\[', text) else None


def _detect_toml(text: str) -> str | None:
    tables = set(re.findall(r"(?m)^\s*\[+\s*([\w-]+(?:\.[\w-]+)?)", text))
    if re.search(r"(?m)^lock-version\s*=", text) and "package" not in tables:
        return "pylock"
    if tables & {"workspace", "project"} and re.search(r"(?m)^\s*channels\s*=", text) and "tool.pixi" not in tables:
        return "pixi"
    own = {
        "project",
        "tool.poetry",
        "tool.uv",
        "tool.pixi",
        "tool.envresolve",
        "dependency-groups",
        "project.optional-dependencies",
    }
    return "pyproject" if tables & own else None


def _detect_yaml(text: str, keys: set[str], named: str | None) -> str | None:
    if named == "conda_lock" or ({"metadata", "package"} <= keys and re.search(r"content_hash|manager:", text)):
        return "conda_lock"
    if "dependencies" in keys:
        # Helm's charts and Dart's packages have `dependencies` too, with mappings in it.
        has_mappings = re.search(r"(?m)^dependencies:\s*(#.*\s*)*(- +)?(?!pip:)[\w-]+:\s", text)
        return "conda_env" if "channels" in keys or not has_mappings else None
    if (named == "conda_env" or "channels" in keys) and any(key.lower().startswith("depe") for key in keys):
        return "conda_env"
    if "targets" in keys and (named == SPEC or (keys <= _SPEC_KEYS and re.search(rf"(?i)\b{_NAMES_A_GPU}", text))):
        return SPEC
    if len(keys & _SPEC_KEYS) * 2 > len(keys) and keys & {"gpu", "torch"}:
        # A training run's settings may have `gpu: 0` and a `name`.
        names_a_gpu = re.search(f"(?im)^{_NAMES_A_GPU}", text)
        if named == SPEC or (names_a_gpu and keys <= _SPEC_KEYS) or len(keys & _OWN_SPEC_KEYS) > 1:
            return SPEC
    return None


def _detect_list(text: str, lines: list[str], named: str | None) -> str | None:
    def share(pattern: str) -> float:
        matches = re.compile(pattern).match
        return sum(bool(matches(line)) for line in lines) / len(lines)

    if "@EXPLICIT" in lines or re.search(r"(?m)^# (platform: \w+-\w+|Name\s+Version\s+Build)|^List of pack", text):
        return "conda_list"
    if "==" not in text and share(_CONDA_ROW) > 1 / 2:
        return "conda_list" if named or "torch" in text else None
    if re.search(_CONDA_ONLY, text) and share(r"[\w:.-]+\s*($|[=<>#])") == 1:
        return "conda_list"
    if named == "requirements":
        return named
    # A list of words has the form of one of packages, so a pin must show, or torch and nothing out of form.
    fitting = share(_REQUIREMENT)
    is_list = (fitting >= 1 / 2 and share(_PIN) > 0) or (fitting == 1 and "torch" in lines)
    if is_list:
        return "requirements"
    return named if named != SPEC else None
