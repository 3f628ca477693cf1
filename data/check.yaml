# yaml-language-server: $schema=schemas/check.json
#
# What `check` needs to know beyond the matrix. `names` are regular expressions for whole, normalised names.
format: 1

sources:
  python: "What's New In Python 3.12, on venv"
  test-infra: pytorch/test-infra at 61a77570, s3_management/manage_v2.py and update_dependencies.py
  torchtitan: pytorch/torchtitan, README.md
  pypi: The projects' file lists and metadata on PyPI, 2026-12-25
  builder: pytorch/builder, conda/
  apt: Debian 12's package list
  stable-page: pytorch/pytorch#133128 and pytorch/pytorch#136939
  flash-attn: Dao-AILab/flash-attention#1762, Eyeline-Labs/FlashDepth#12 and dstackai/dstack#2807
  exports: Environment files, Dockerfiles and users' reports in public places

# What a variant's folder on PyTorch's index is kept stocked with: PyTorch's projects and their vendors' libraries.
on_torch_index:
  names: "torch(vision|audio|codec|text|data|ao|tune|titan|rec|metrics|-tensorrt)?|executorch|fbgemm-gpu|xformers|flash-attn-3|(pytorch-)?triton(-rocm|-xpu)?|nvidia-.*|cuda-(bindings|toolkit|pathfinder)|rocm(-sdk-.*)?|intel-.*|onemkl-.*|mkl|tbb"
  evidence: documented
  source: [test-infra, torchtitan]

# What those need of PyPI's. The copies are old, and nothing should rely on them.
copied_to_torch_index:
  names: "numpy|pillow|sympy|mpmath|networkx|jinja2|markupsafe|filelock|fsspec|typing-extensions|setuptools|requests|certifi|charset-normalizer|idna|urllib3|cmake|lit|packaging|tqdm|colorama"
  evidence: documented
  source: [test-infra]

# Projects of which no release has a wheel for a platform, or a source archive.
unavailable:
  - {platforms: [win-64], only: Linux, names: "triton|nvidia-(nccl|cufile|nvshmem)(-cu[0-9]+)?", evidence: wheel, source: [pypi]}
  - {platforms: [linux-64, linux-aarch64, osx-arm64], only: Windows, names: pywin32, evidence: wheel, source: [pypi]}
  - {platforms: [osx-arm64], only: Linux, names: "triton|nvidia-(nccl|cufile|nvshmem)(-cu[0-9]+)?|nvidia-(cublas|cudnn|cusparselt)-cu[0-9]+", evidence: wheel, source: [pypi]}

# Packages that show on which platform a file was exported or frozen.
exported_on:
  - {platform: linux-aarch64, packages: [ld_impl_linux-aarch64], evidence: reported, source: [exports]}
  - {platform: linux-64, packages: [ld_impl_linux-64, _libgcc_mutex, libgcc-ng], evidence: reported, source: [exports]}
  - {platform: win-64, packages: [vs2015_runtime, vc14_runtime, ucrt, pywin32, pywinpty, triton-windows], evidence: reported, source: [exports]}
  - {platform: osx, packages: [libcxx, appnope, pyobjc-core], evidence: reported, source: [exports]}

# The python3 that apt installs, by a distribution's family and glibc.
system_pythons:
  - {system: ubuntu, pythons: {2.27: "3.6", 2.31: "3.8", 2.35: "3.10", 2.39: "3.12"}, evidence: reported, source: [exports]}
  - {system: debian, pythons: {2.36: "3.11"}, evidence: documented, source: [apt]}

# The package that selects a CUDA build on the pytorch channel.
conda_selectors:
  cuda:
    - {torch: "<1.13", package: cudatoolkit}
    - {torch: ">=1.13", package: pytorch-cuda}
  evidence: documented
  source: [builder]

# Anaconda's own channels have pytorch too, and the matrix does not know their builds.
other_suppliers: {names: "defaults|default|main|anaconda|pytorch-(lts|test)", evidence: reported, source: [exports]}

# How much it matters where a file does not keep to a known issue's constraint: `pinned` where it allows no
# release that does, `open` where it allows others too. `brought_by` installs the package where no line names it.
constrained:
  - {package: numpy, pinned: error, open: warning, brought_by: [torchvision], first_python: "3.9", evidence: wheel, source: [pypi]}
  - {package: mkl, pinned: warning, open: warning, brought_by: [pytorch], platforms: [linux-64], evidence: reported, source: [exports]}
  - {package: setuptools, pinned: note, evidence: reported, source: [exports]}
  - {package: cudnn, pinned: warning, open: warning, brought_by: [pytorch], evidence: reported, source: [exports]}
  - {package: flash-attn, pinned: warning, open: warning, evidence: reported, source: [exports]}

# The companions that usually go with torch, from the same index or in the same image.
usual_companions: {packages: [torchvision, torchaudio], evidence: documented, source: [test-infra]}

# What torch brings, besides the libraries that conda.yaml lists.
brought_by_torch:
  names: "(torch|pytorch-)?triton(-rocm|-xpu)?|cuda-(bindings|pathfinder)|nccl"
  evidence: documented
  source: [pypi, builder]

# What a new virtual environment holds, and the first Python on which it does not.
seeded: {packages: {setuptools: "3.12"}, evidence: documented, source: [python]}

# The releases of a package that a known issue about it does not touch, beside these releases of torch.
spared:
  - {issue: flash-attn-glibc, package: flash-attn, versions: "<2.8", torch: "<2.7", evidence: reported, source: [flash-attn]}

# The page of all variants' files at the top of PyTorch's index, and the releases that it has.
stable_page: {name: torch_stable.html, torch: "<2.4", evidence: documented, source: [stable-page]}
