"""Dockerfiles and definition files, built and run by buildah and Apptainer as root, with no engine.

The stock images are stood in for by ones that debootstrap makes, with this machine's uv and micromamba.
"""

import base64
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from environments import ANY, folder
from loopback import Index, Upload, source_tree
from uv import find_uv_bin

from resolver.matrix.images import load_image_data
from resolver.probe import probe

pytestmark = [
    pytest.mark.slow,
    pytest.mark.image,
    pytest.mark.skipif(
        not all(map(shutil.which, ("buildah", "debootstrap", "micromamba"))) or os.geteuid() != 0,
        reason="needs root, buildah, debootstrap and micromamba",
    ),
]
TORCH = "2.13.0"
BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
ODD = """a "b" 'c' $HOME `id` {{ d }} \\ %test"""
PASSWORD = "s3cret-" + "of-the-index"


class Builder:
    def __init__(self, folder):
        self._command = ["buildah", "--root", folder / "storage", "--runroot", folder / "run"]

    def attempt(self, *words):
        env = {**os.environ, "BUILDAH_ISOLATION": "chroot", "STORAGE_DRIVER": "vfs"}
        command = [*self._command, *words]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=1800, check=False)

    def __call__(self, *words):
        done = self.attempt(*words)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout.strip()

    def stock(self, name, source, to="/", *settings):
        container = self("from", "scratch")
        self("copy", container, source, to)
        self("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", *settings, container)
        self("commit", "--rm", container, f"localhost/{name}")

    def build(self, context="."):
        Path(context).mkdir(exist_ok=True)
        Path("netrc").write_text(f"machine 127.0.0.1 login me password {PASSWORD}\n")
        Path("pip.conf").write_text(f"[global]\ncert = {BUNDLE}\n")
        secrets = [f"--secret=id={name},src={name}" for name in ("netrc", "pip.conf")]
        return self.attempt("build", "--pull-never", *secrets, "-t", "built", "-f", "Dockerfile", context)

    def start(self, context="."):
        """Build the Dockerfile, and return what runs a command in it as `docker run` does."""
        done = self.build(context)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        described = self("inspect", "--type", "image", "built")
        config, container = json.loads(described)["OCIv1"]["config"], self("from", "--pull-never", "built")
        root = self("mount", container)
        self.labels = config["Labels"]
        found = subprocess.run(["grep", "-rlF", PASSWORD, root], capture_output=True, text=True, check=False)
        assert (found.stdout, PASSWORD in described) == ("", False)
        return lambda *words: self.attempt(
            "run", container, "--", *config.get("Entrypoint", ()), *words or config["Cmd"]
        )


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    """Debian 12, which trusts the certificates that this machine does."""
    root = tmp_path_factory.mktemp("system") / "root"
    subprocess.run(["debootstrap", "--variant=minbase", "bookworm", root], check=True, capture_output=True)
    shutil.copytree("/usr/local/share/ca-certificates", root / "usr/local/share/ca-certificates")
    yield root
    shutil.rmtree(root)


@pytest.fixture
def builder(system, tmp_path):
    made = Builder(tmp_path)
    made.stock("library/debian:12-slim", system)
    for name, program in (("uv", find_uv_bin()), ("micromamba", shutil.which("micromamba"))):
        row = load_image_data()["tools"][name]
        made.stock(row["image"].removeprefix("ghcr.io/"), os.path.realpath(program), row["path"])
    yield made
    made("rm", "--all")
    made("rmi", "--all", "--force")


@pytest.fixture
def python_image(builder):
    container = builder("from", "--pull-never", "localhost/library/debian:12-slim")
    install = "apt-get update && apt-get install -y --no-install-recommends python3-venv python3-dev"
    builder("run", container, "sh", "-c", install)
    builder("commit", "--rm", container, "localhost/library/python:3.11-slim-bookworm")


@pytest.fixture
def torch_index(tmp_path, monkeypatch):
    """A real CPU wheel of torch, behind a password."""
    download = ["download", "-q", "--no-deps", "--only-binary=:all:", "--python-version=3.11", "-d", tmp_path / "wheel"]
    subprocess.run([sys.executable, "-m", "pip", *download, f"torch=={TORCH}+cpu"], check=False)
    wheel = next(tmp_path.glob("wheel/*.whl"), None)
    if wheel is None:
        pytest.skip(f"pip finds no torch {TORCH}+cpu; name a folder with it in PIP_FIND_LINKS")
    index, login = Index(), "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()
    index.upload = Upload("torch", wheel.name, f"/whl/cpu/{wheel.name}", wheel.read_bytes())
    index.pages["/whl/cpu/torch/"], index.files[index.upload.path] = [index.upload], index.upload
    index.fault = lambda handler: handler.headers.get("Authorization") != login and handler.answer(401)
    monkeypatch.setenv("ENVRESOLVE_TORCH_INDEX_URL", index.url.replace("//", f"//me:{PASSWORD}@") + "/whl")
    yield index
    index.close()


def write(lock, run, *flags, **keys):
    locked = lock(**{"torch": TORCH, "gpu": "cpu", **keys})
    assert locked.code == 0, locked.out
    assert run("dockerfile", "spec.yaml", "--registry", "localhost", "-o", "Dockerfile", *flags).code == 0
    return locked


def make_application():
    Path("my src").mkdir()
    code = "import json, os, sys, torch; print(json.dumps([sys.argv[1], os.environ['MODE'], os.getcwd()]))"
    Path("my src/train.py").write_text(code)
    return ["--copy", "my src", "--cmd", shlex.join(["python", "my src/train.py", ODD])]


def passes(inside, *words):
    done = inside(*words)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "convolution" in done.stdout
    assert inside("id", "-u").stdout == "1000\n"


def test_a_pip_image(builder, python_image, torch_index, lock, run):
    flags = make_application()
    pins = write(lock, run, *flags, packages=["numpy"], system=["rsync"], env={"MODE": ODD}).pins
    inside = builder.start()
    passes(inside, "envresolve-verify")
    assert json.loads(inside().stdout) == [ODD, ODD, "/workspace"]
    assert builder.labels["org.opencontainers.image.description"].startswith(f"torch {TORCH}+cpu for ")
    assert inside("rsync", "--version").returncode == 0
    assert inside("envresolve-verify", "--compile").returncode == 0
    listing = json.loads(inside("pip", "list", "--format=json").stdout)
    assert {
        each["name"].lower().replace("_", "-"): each["version"] for each in listing if each["name"] != "pip"
    } == pins

    torch_index.upload.content, torch_index.upload.hashed = torch_index.upload.content + b"\0", False
    assert "DO NOT MATCH THE HASHES" in builder.build().stderr


def test_a_base_without_python(builder, system, torch_index, lock, run, tmp_path):
    """uv is pointed at a Python on loopback. The Dockerfile is the printed one, and has no context."""
    create = ["micromamba", "create", "-qy", "--no-rc", "-r", tmp_path / "mamba", "-c", "conda-forge", "--always-copy"]
    subprocess.run([*create, "-p", tmp_path / "python", "python=3.11"], check=True)
    archive = Path(shutil.make_archive(tmp_path / "standalone", "gztar", tmp_path, "python")).read_bytes()
    patch = int(next(tmp_path.glob("python/conda-meta/python-3*")).name.split("-")[1].split(".")[2])
    server = Index()
    entry = {
        **{"name": "cpython", "arch": {"family": "x86_64", "variant": None}, "os": "linux", "libc": "gnu"},
        **{"major": 3, "minor": 11, "patch": patch, "prerelease": "", "variant": None},
        **{"url": f"{server.url}/python.tar.gz", "sha256": hashlib.sha256(archive).hexdigest()},
    }
    listing = json.dumps({f"cpython-3.11.{patch}-linux-x86_64-gnu": entry}).encode()
    server.fault = lambda handler: handler.answer(200, listing if handler.path.endswith(".json") else archive)
    builder.stock("team/base:1", system, "/", "--env", f"UV_PYTHON_DOWNLOADS_JSON_URL={server.url}/all.json", "-u", "9")
    write(lock, run, "--base", "localhost/team/base:1")
    Path("Dockerfile").write_text(run("dockerfile", "--registry", "localhost", "--base", "localhost/team/base:1").out)
    inside = builder.start("empty")
    server.close()
    passes(inside)
    assert inside("readlink", "-f", "/opt/env/bin/python").stdout.startswith("/opt/python/")


def test_a_conda_image(builder, lock, run):
    write(lock, run, torch="latest", prefer="conda", python="3.12", packages=["tqdm"], pip=["cowsay"])
    inside = builder.start()
    passes(inside)
    assert inside("python", "-c", "import tqdm, cowsay").returncode == 0

    path = Path("envresolve-image/torch-conda.txt")
    sha256 = next(row for row in json.loads(Path("spec.lock.json").read_text())["packages"] if row["name"] == "python")
    path.write_text(path.read_text().replace(sha256["sha256"], "0" * 64))
    refused = builder.build()
    assert refused.returncode and "sha256" in refused.stderr.lower()


@pytest.fixture
def compiling(builder, python_image, index):
    """torch is a toy here, and the toolkit is a file that only the devel image has."""
    container = builder("from", "--pull-never", "localhost/library/python:3.11-slim-bookworm")
    builder("run", container, "touch", "/usr/local/bin/nvcc")
    builder("commit", "--rm", container, "localhost/nvidia/cuda:12.8.1-devel-ubuntu22.04")
    index.add_torch("2.8.0+cu128", tag=ANY)
    for name in ("setuptools", "wheel", "ninja"):
        index.add(name, "80")
    index.add_source("plain", "1")
    backend = source_tree("kernels", "1")["backend.py"] + "os.stat('/usr/local/bin/nvcc')"
    index.add_source("kernels", "1", files={"backend.py": backend, "setup.py": "CUDAExtension"})
    folder("mine", "mine", "1")
    Path("mine/secret.txt").write_text(PASSWORD)

    return {"torch": "2.8.0", "gpu": "H100", "packages": ["plain", "kernels", "-e ./mine"], "compile": ["kernels"]}


def test_a_devel_stage_and_sources(builder, compiling, lock, run):
    write(lock, run, **compiling)
    has_what_was_compiled(builder.start())


def has_what_was_compiled(inside):
    saw = inside("cat", "/opt/env/lib/python3.11/site-packages/kernels/saw.json").stdout
    assert json.loads(saw) == {"torch": True, "archs": "9.0"}
    assert inside("python", "-c", "import plain, mine").returncode == 0
    assert inside("test", "-e", "/usr/local/bin/nvcc").returncode == 1


@pytest.fixture
def apptainer(builder, run, tmp_path):
    """Return what builds the lock's definition file, from a loopback registry that serves buildah's images."""
    if not shutil.which("apptainer"):
        pytest.skip("apptainer is not on the PATH")
    registry, layout = Index(), tmp_path / "oci"
    env = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    env["APPTAINER_CACHEDIR"] = str(tmp_path / "apptainer")

    def serve(handler):
        match = re.fullmatch(r"/v2/(.+)/(manifests|blobs)/(.+)", handler.path)
        if not match:
            return handler.answer(200, b"{}")
        digest, kind = match[3], "application/vnd.oci.image.manifest.v1+json"
        if not digest.startswith("sha256:"):
            builder("push", f"localhost/{match[1]}:{digest}", f"oci:{layout}:image")
            digest = json.loads((layout / "index.json").read_text())["manifests"][-1]["digest"]
        return handler.answer(200, (layout / "blobs" / digest.replace(":", "/")).read_bytes(), Content_Type=kind)

    def call(*words):
        return subprocess.run(["apptainer", *words], env=env, capture_output=True, text=True, timeout=1800, check=False)

    def build(*flags, test=True):
        host = registry.url.removeprefix("http://")
        assert run("export", "--format", "apptainer", "--registry", host, "-o", "image.def", *flags).code == 0
        (tmp_path / "secrets").mkdir()
        (tmp_path / "secrets/netrc").write_text(f"machine 127.0.0.1 login me password {PASSWORD}\n")
        (tmp_path / "secrets/pip.conf").write_text(f"[global]\ncert = {BUNDLE}\n")
        options = ["--no-https", "--bind", f"{tmp_path}/secrets:/mnt", *["--notest"] * (not test)]
        done = call("build", "--arch", "amd64", *options, tmp_path / "image.sif", "image.def")
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        assert ("convolution" in done.stdout) == test
        return lambda *words, verb="exec": call(verb, "--unsquash", tmp_path / "image.sif", *words)

    registry.fault = serve
    yield build
    registry.close()


def test_apptainer_with_pip(python_image, torch_index, apptainer, lock):
    assert lock(torch=TORCH, gpu="cpu", packages=["numpy"], env={"MODE": ODD}).code == 0
    inside = apptainer(*make_application())
    assert json.loads(inside(verb="run").stdout) == [ODD, ODD, "/workspace"]
    assert "convolution" in inside(verb="test").stdout
    assert inside("cat", "/opt/envresolve/verify/resolver/probe/probe.py").stdout == Path(probe.__file__).read_text()
    assert inside("grep", "-rlF", PASSWORD, "/opt", "/etc", "/.singularity.d", "/mnt").stdout == ""


def test_apptainer_with_conda(apptainer, lock):
    assert lock(torch="latest", gpu="cpu", prefer="conda", python="3.12", pip=["cowsay"]).code == 0
    inside = apptainer()
    code = "import cowsay, os, shutil, torch; print(os.environ['CONDA_PREFIX'], shutil.which('micromamba'))"
    assert inside("python", "-c", code).stdout == "/opt/env None\n"


def test_apptainer_with_a_devel_stage_and_sources(compiling, apptainer, lock):
    assert lock(**compiling).code == 0
    inside = apptainer(test=False)
    has_what_was_compiled(inside)
    assert inside("grep", "-rlF", PASSWORD, "/opt").stdout == ""
