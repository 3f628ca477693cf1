"""conda channels on a loopback index, with real, tiny packages. They are served under /conda/<name>/."""

import hashlib
import io
import json
import tarfile
from datetime import UTC, datetime

from loopback import Upload


def make_archive(index, files):
    paths = [
        {
            "_path": path,
            "path_type": "hardlink",
            "sha256": hashlib.sha256(text.encode()).hexdigest(),
            "size_in_bytes": len(text.encode()),
        }
        for path, text in files.items()
    ]
    members = {
        "info/index.json": json.dumps(index),
        "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}),
        "info/files": "".join(f"{path}\n" for path in files),
        **files,
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
        for path, text in members.items():
            member = tarfile.TarInfo(path)
            member.size, member.mode = len(text.encode()), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


class Channel:
    def __init__(self, index, name="conda-forge"):
        self.url = f"{index.url}/conda/{name}"
        self._index, self._root = index, f"/conda/{name}"
        self.records = {}
        self.publish()

    def add(self, name, version, build="h0_0", *depends, subdir="linux-64", files=None, day="2024-01-01", **more):
        """`files` maps paths in the environment to their text; `more` goes into the record."""
        stamp = {"timestamp": int(datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp() * 1000)} if day else {}
        number = build.rpartition("_")[2]
        index = {
            "name": name,
            "version": version,
            "build": build,
            "build_number": int(number) if number.isdecimal() else 0,
            "depends": list(depends),
            "subdir": subdir,
            **stamp,
        }
        content = make_archive(index, files or {f"share/{name}.txt": f"{version} {build}"})
        filename = f"{name}-{version}-{build}.tar.bz2"
        hashes = {"sha256": hashlib.sha256(content).hexdigest(), "md5": hashlib.md5(content).hexdigest()}
        self.records[subdir, filename] = {**index, **hashes, "size": len(content), **more}
        self._serve(f"{subdir}/{filename}", content)
        self.publish()

    def add_python(self, *versions, subdir="linux-64"):
        for version in versions:
            series = version.rpartition(".")[0]
            self.add("python", version, "h0_0_cpython", subdir=subdir)
            self.add("python_abi", series, f"5_cp{series.replace('.', '')}", subdir=subdir)
        self.add("pip", "25.0", "pyh0_0", "python", subdir="noarch")

    def add_for_python(self, name, version, *depends, build="pyh0_0", **more):
        self.add(name, version, build, "python", *depends, **more)

    def add_torch(self, version, flavour, *depends, python="3.11", name="pytorch", number=None, **more):
        """As conda-forge does. `flavour` is `cpu` or such as `cuda126`; a CPU build gets the higher number."""
        number = number if number is not None else 900 if flavour == "cpu" else 300
        needs = [f"python {python}.*", *depends]
        if flavour != "cpu":
            major, minor = int(flavour[4:-1]), flavour[-1]
            needs += ["__cuda", f"cuda-version >={major}.{minor},<{major + 1}"]
            self.add("cuda-version", f"{major}.{minor}", "h0_3", subdir="noarch", constrains=[f"__cuda >={major}"])
        if name == "pytorch":
            self.add("libtorch", version, f"{flavour}_mkl_h0_{number}", **more)
            needs.append(f"libtorch {version}.*")
        self.add(name, version, f"{flavour}_mkl_py{python.replace('.', '')}_h0_{number}", *needs, **more)

    def publish(self):
        for subdir in {"noarch", *(subdir for subdir, _ in self.records)}:
            packages = {filename: record for (place, filename), record in self.records.items() if place == subdir}
            document = {"info": {"subdir": subdir}, "packages": packages, "packages.conda": {}}
            self._serve(f"{subdir}/repodata.json", json.dumps(document).encode())

    def _serve(self, path, content):
        self._index.files[f"{self._root}/{path}"] = Upload("", path, f"{self._root}/{path}", content)
