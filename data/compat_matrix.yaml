# yaml-language-server: $schema=schemas/compat_matrix.json
#
# What package metadata does not say about torch: which builds exist, which GPUs and drivers each
# runs on, and what is known to break. docs/reference/matrix.md describes the format.
#
# Every value is read as text, so 2.10 is not 2.1. `source` names entries of `sources`; `evidence` is
#   wheel       read from the wheel itself
#   documented  stated by PyTorch or NVIDIA, or by their build scripts
#   reported    seen only at third parties, or deduced from documented facts
format: 1

sources:
  index: PyTorch's wheel index, page of 2025-07-09, as saved in replicate/cog at 6110c912
  test-infra: pytorch/test-infra at 61a77570 and its release branches, tools/scripts/generate_binary_build_matrix.py
  index-scripts: pytorch/test-infra at 61a77570, s3_management/
  builder: pytorch/builder, branches lts/release/1.8 to release/2.5, manywheel/ and windows/
  build-cuda: pytorch/pytorch, .ci/manywheel/build_cuda.sh at 00c7a380 and d2555942
  build-cuda-copy: Third-party excerpts of .ci/manywheel/build_cuda.sh at tags v2.6.0 to v2.11.0
  windows-scripts: pytorch/pytorch, .ci/pytorch/windows/cuda*.bat at 0bfabb88, 6772ab63 and 14159896 (no release tags)
  arm-script: pytorch/pytorch, .ci/aarch64_linux/aarch64_ci_build.sh at 04c5727d, and a copy of the 2.7 period (no release tags)
  build-matrix: Copies of pytorch/pytorch's .github/scripts/generate_binary_build_matrix.py, 2.3 to 2.13 (no release tags)
  release-md: pytorch/pytorch, RELEASE.md of the 2.14 period
  torch-cuda: pytorch/pytorch, torch/cuda/__init__.py of the CUDA 13.4 period
  previous: pytorch/pytorch.github.io, _get_started/previous-versions.md at 02c567a7
  pypi: Deduced from PyPI's wheels, which are the index's own builds repacked
  users: Index listings and architecture lists that users have printed
  cuda-notes: NVIDIA, CUDA Toolkit 13.2 Update 2 Release Notes
  cuda-129: "CUDA 12.9's release notes, as quoted in cupy/cupy#9124"
  cuda-compat: NVIDIA, CUDA Compatibility
  drivers: NVIDIA, CUDA Toolkit, Driver, and Architecture Matrix
  cudnn: NVIDIA, cuDNN Support Matrix for 7.6.0, 8.0.3, 8.2.2, 8.4.0, 8.5.0, 8.9.6, 9.0.0, 9.5.1 and 9.10.2
  cudnn-911: pytorch/pytorch#162574 and immich-app/immich#23110
  uv: astral-sh/uv at 26a9dd4b, crates/uv-torch/src/backend.rs
  rocm-script: pytorch/pytorch, .ci/docker/manywheel/build.sh at 06599682, of release 2.5
  rocm-script-copy: Third-party copies and excerpts of that script, one of them of the branch release/2.13
  rocm-changes: "The dates of pytorch/pytorch#141394, #147761, #148562 and #167299, which add gfx targets to the wheels"
  audio: pytorch/audio, notes of release v2.11.1
  torchcodec: The compatibility table in the metadata of torchcodec 1.0.0

# ------------------------------------------------------------------------------------------------
# CUDA and drivers
# ------------------------------------------------------------------------------------------------

# Each toolkit's own driver: the oldest that supports all of it, and that can compile its PTX.
# NVIDIA gives no Windows number from CUDA 13 on, so the Linux driver's branch stands in.
toolkits:
  - {cuda: 9.2,  linux: 396.26,    windows: 397.44, evidence: documented, source: [cuda-notes]}
  - {cuda: 10.0, linux: 410.48,    windows: 411.31, evidence: documented, source: [cuda-notes]}
  - {cuda: 10.1, linux: 418.39,    windows: 418.96, evidence: documented, source: [cuda-notes]}
  - {cuda: 10.2, linux: 440.33,    windows: 441.22, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.0, linux: 450.51.05, windows: 451.48, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.1, linux: 455.23,    windows: 456.38, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.2, linux: 460.27.03, windows: 460.82, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.3, linux: 465.19.01, windows: 465.89, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.4, linux: 470.42.01, windows: 471.11, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.5, linux: 495.29.05, windows: 496.04, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.6, linux: 510.39.01, windows: 511.23, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.7, linux: 515.43.04, windows: 516.01, evidence: documented, source: [cuda-notes]}
  - {cuda: 11.8, linux: 520.61.05, windows: 520.06, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.0, linux: 525.60.13, windows: 527.41, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.1, linux: 530.30.02, windows: 531.14, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.2, linux: 535.54.03, windows: 536.25, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.3, linux: 545.23.06, windows: 545.84, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.4, linux: 550.54.14, windows: 551.61, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.5, linux: 555.42.02, windows: 555.85, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.6, linux: 560.28.03, windows: 560.76, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.8, linux: 570.26,    windows: 570.65, evidence: documented, source: [cuda-notes]}
  - {cuda: 12.9, linux: 575.51.03, windows: 576.02, evidence: documented, source: [cuda-notes]}
  - {cuda: 13.0, linux: 580.65.06, windows: 580,    evidence: documented, source: [cuda-notes]}
  - {cuda: 13.1, linux: 590.44.01, windows: 590,    evidence: documented, source: [cuda-notes]}
  - {cuda: 13.2, linux: 595.45.04, windows: 595,    evidence: documented, source: [cuda-notes]}
  - {cuda: 13.3, linux: 610.43.02, windows: 610,    evidence: reported,   source: [users]}
  - {cuda: 13.4, linux: 615,       windows: 615,    evidence: reported,   source: [users]}
  - {cuda: 13.5, linux: 620,       windows: 620,    evidence: reported,   source: [users]}

# The oldest driver under minor version compatibility; the first matching row counts.
# CUDA 10 and older have no such mode: their floor is the toolkit's own driver.
driver_floors:
  - {cuda: "==11.0", linux: 450.36.06, windows: 451.22, evidence: documented, source: [cuda-compat]}
  - {cuda: "==11.*", linux: 450.80.02, windows: 452.39, evidence: documented, source: [cuda-compat]}
  # cuDNN's matrix says 527.41 for Windows and uv says 528.33; the higher is safe.
  - {cuda: "==12.*", linux: 525.60.13, windows: 528.33, evidence: documented, source: [cudnn, uv]}
  - {cuda: "==13.*", linux: 580,       windows: 580,    evidence: documented, source: [cuda-compat, cuda-notes]}

# `first_driver` is the branch that came with `first_cuda`; a card launched later may need a later one.
# `last_cuda` and `last_driver` are left out while NVIDIA still supports the generation.
# A `jetson` takes its driver from JetPack. `exact_until` is the CUDA version before which only code
# built for its very capability runs on it.
generations:
  - {name: Kepler,    capabilities: [3.0, 3.2], first_cuda: 6.0, last_cuda: 10, last_driver: 470, evidence: documented, source: [drivers]}
  - {name: Kepler,    capabilities: [3.5, 3.7], first_cuda: 6.0, last_cuda: 11, last_driver: 470, evidence: documented, source: [drivers]}
  - {name: Maxwell,   capabilities: [5.0, 5.2], first_cuda: 6.5, last_cuda: 12, last_driver: 580, evidence: documented, source: [drivers]}
  - {name: Pascal,    capabilities: [6.0, 6.1], first_cuda: 8.0, first_driver: 367, last_cuda: 12, last_driver: 580, evidence: documented, source: [drivers]}
  - {name: Volta,     capabilities: [7.0], first_cuda: 9.0, first_driver: 384, last_cuda: 12, last_driver: 580, evidence: documented, source: [drivers]}
  - {name: Turing,    capabilities: [7.5], first_cuda: 10.0, first_driver: 410, evidence: documented, source: [drivers]}
  - {name: Ampere,    capabilities: [8.0], first_cuda: 11.0, first_driver: 450, evidence: documented, source: [drivers]}
  - {name: Ampere,    capabilities: [8.6], first_cuda: 11.1, first_driver: 455, evidence: documented, source: [drivers, builder]}
  - {name: Ada,       capabilities: [8.9], first_cuda: 11.8, first_driver: 520, evidence: documented, source: [drivers]}
  - {name: Hopper,    capabilities: [9.0], first_cuda: 11.8, first_driver: 520, evidence: documented, source: [drivers]}
  - {name: Blackwell, capabilities: [10.0, 12.0], first_cuda: 12.8, first_driver: 570, evidence: documented, source: [drivers]}
  # CUDA 12.9 added the later Blackwells. That their first driver is its own is deduced.
  - {name: Blackwell, capabilities: [10.3], first_cuda: 12.9, first_driver: 575, evidence: reported, source: [cuda-129]}
  - {name: Blackwell, capabilities: [12.1], first_cuda: 12.9, first_driver: 575, platform: linux-aarch64, evidence: reported, source: [cuda-129]}
  - {name: Rubin,     capabilities: [10.7], first_cuda: 13.4, first_driver: 615, evidence: reported, source: [users]}
  - {name: Maxwell,   capabilities: [5.3], first_cuda: 6.5, last_cuda: 12, jetson: true, exact_until: 13.2, platform: linux-aarch64, evidence: documented, source: [drivers, torch-cuda]}
  - {name: Pascal,    capabilities: [6.2], first_cuda: 8.0, last_cuda: 12, jetson: true, exact_until: 13.2, platform: linux-aarch64, evidence: documented, source: [drivers, torch-cuda]}
  - {name: Volta,     capabilities: [7.2], first_cuda: 9.0, last_cuda: 12, jetson: true, exact_until: 13.2, platform: linux-aarch64, evidence: documented, source: [drivers, torch-cuda]}
  - {name: Ampere,    capabilities: [8.7], first_cuda: 11.0, jetson: true, exact_until: 13.2, platform: linux-aarch64, evidence: documented, source: [drivers, torch-cuda]}
  # Thor: NVIDIA renamed capability 10.1 to 11.0, and code for either runs on it.
  - {name: Blackwell, capabilities: [11.0], formerly: 10.1, first_cuda: 12.8, jetson: true, platform: linux-aarch64, evidence: documented, source: [torch-cuda]}

# The GPUs that each cuDNN supports. `highest` only limits GPUs that a build reaches through PTX.
cudnn:
  - {version: "==7.6.*",      lowest: 3.0, highest: 7.5,  evidence: documented, source: [cudnn]}
  # Kepler is in 8.5 and gone from 8.9; which release dropped it is not known. None is taken to reach past 8.9's highest.
  - {version: ">=8,<8.9",     lowest: 3.5, highest: 9.0,  evidence: reported,   source: [cudnn]}
  - {version: ">=8.9,<9.6",   lowest: 5.0, highest: 9.0,  evidence: documented, source: [cudnn]}
  - {version: ">=9.6,<9.11",  lowest: 5.0, highest: 12.0, evidence: documented, source: [cudnn]}
  - {version: ">=9.11",       lowest: 7.5,                evidence: documented, source: [cudnn-911]}

# ------------------------------------------------------------------------------------------------
# Builds on PyTorch's index
# ------------------------------------------------------------------------------------------------

# The last release whose rows come from a listing of the index. A later one may have builds that they lack.
index_listed_to: 2.7.1

# Which builds exist. `python` lists series; 3.9-3.12 is each from the first to the last, and t is free-threaded.
# `glibc` is left out where the wheel's tag is a plain linux_*, which names none.
index_builds:
  - {torch: [1.7.0], platforms: [linux-64], variants: [cpu, cu92, cu101, cu102, cu110], python: 3.6-3.8, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.7.0], platforms: [win-64], variants: [cpu, cu101, cu102, cu110], python: 3.6-3.8, evidence: documented, source: [index]}
  - {torch: [1.7.1], platforms: [linux-64], variants: [cpu, cu92, cu101, cu102, cu110], python: 3.6-3.9, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.7.1], platforms: [win-64], variants: [cpu, cu101, cu102, cu110], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.7.1], platforms: [linux-aarch64], variants: [cpu], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.8.0, 1.8.1], platforms: [linux-64], variants: [cpu, cu101, cu102, cu111], python: 3.6-3.9, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.8.0, 1.8.1], platforms: [win-64], variants: [cpu, cu101, cu102, cu111], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.8.0, 1.8.1], platforms: [linux-aarch64], variants: [cpu], python: 3.6-3.9, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.8.0, 1.8.1], platforms: [osx-arm64], variants: [cpu], python: 3.8, evidence: documented, source: [index]}
  - {torch: [1.8.2], platforms: [linux-64, win-64], variants: [cpu, cu102, cu111], python: 3.6-3.8, under: lts/1.8, evidence: documented, source: [previous]}
  - {torch: [1.9.0], platforms: [linux-64], variants: [cpu, cu102, cu111], python: 3.6-3.9, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.9.0], platforms: [win-64], variants: [cpu, cu102, cu111], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.9.0], platforms: [linux-aarch64], variants: [cpu], python: 3.6-3.9, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.9.0], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.9, evidence: documented, source: [index]}
  - {torch: [1.9.1], platforms: [linux-64], variants: [cpu, cu102, cu111], python: 3.6-3.9, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.9.1], platforms: [win-64], variants: [cpu, cu102, cu111], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.9.1], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.9, evidence: documented, source: [index]}
  - {torch: [1.10.0, 1.10.1], platforms: [linux-64], variants: [cpu, cu102, cu111, cu113], python: 3.6-3.9, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.10.0, 1.10.1], platforms: [win-64], variants: [cpu, cu102, cu111, cu113], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.10.0, 1.10.1], platforms: [linux-aarch64], variants: [cpu], python: 3.6-3.9, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.10.0, 1.10.1], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.9, evidence: documented, source: [index]}
  - {torch: [1.10.2], platforms: [linux-64], variants: [cpu, cu102, cu111, cu113], python: 3.6-3.9, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.10.2], platforms: [win-64], variants: [cpu, cu102, cu111, cu113], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.10.2], platforms: [linux-aarch64], variants: [cpu], python: 3.6-3.10, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.10.2], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.9, evidence: documented, source: [index]}
  - {torch: [1.11.0], platforms: [linux-64], variants: [cpu, cu102, cu113, cu115], python: 3.7-3.10, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.11.0], platforms: [win-64], variants: [cpu, cu113, cu115], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [1.11.0], platforms: [linux-aarch64], variants: [cpu], python: 3.7-3.10, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.11.0], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.10, evidence: documented, source: [index]}
  - {torch: [1.12.0, 1.12.1], platforms: [linux-64], variants: [cpu, cu102, cu113, cu116], python: 3.7-3.10, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.12.0, 1.12.1], platforms: [win-64], variants: [cpu, cu113, cu116], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [1.12.0, 1.12.1], platforms: [linux-aarch64], variants: [cpu], python: 3.7-3.10, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.12.0, 1.12.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [1.13.0, 1.13.1], platforms: [linux-64], variants: [cpu, cu116, cu117], python: 3.7-3.11, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [1.13.0, 1.13.1], platforms: [win-64], variants: [cpu, cu116, cu117], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [1.13.0, 1.13.1], platforms: [linux-aarch64], variants: [cpu], python: 3.7-3.10, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [1.13.0, 1.13.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [2.0.0, 2.0.1], platforms: [linux-64], variants: [cpu, cu117, cu118], python: 3.8-3.11, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [2.0.0, 2.0.1], platforms: [win-64], variants: [cpu, cu117, cu118], python: 3.8-3.11, evidence: documented, source: [index]}
  - {torch: [2.0.0, 2.0.1], platforms: [linux-aarch64], variants: [cpu], python: 3.8-3.11, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [2.0.0, 2.0.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.11, evidence: documented, source: [index]}
  - {torch: [2.1.0, 2.1.1, 2.1.2], platforms: [linux-64], variants: [cpu, cu118, cu121], python: 3.8-3.11, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [2.1.0, 2.1.1, 2.1.2], platforms: [win-64], variants: [cpu, cu118, cu121], python: 3.8-3.11, evidence: documented, source: [index]}
  - {torch: [2.1.0, 2.1.1, 2.1.2], platforms: [linux-aarch64], variants: [cpu], python: 3.8-3.11, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [2.1.0, 2.1.1, 2.1.2], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.11, evidence: documented, source: [index]}
  - {torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1], platforms: [linux-64], variants: [cpu, cu118, cu121], python: 3.8-3.12, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1], platforms: [win-64], variants: [cpu, cu118, cu121], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1], platforms: [linux-aarch64], variants: [cpu], python: 3.8-3.12, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.4.0, 2.4.1], platforms: [linux-64], variants: [cpu, cu118, cu121, cu124], python: 3.8-3.12, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [2.4.0, 2.4.1], platforms: [win-64], variants: [cpu, cu118, cu121, cu124], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.4.0, 2.4.1], platforms: [linux-aarch64], variants: [cpu], python: 3.8-3.12, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [2.4.0, 2.4.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.4.0, 2.4.1], platforms: [linux-aarch64], variants: [cu124], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.5.0, 2.5.1], platforms: [linux-64], variants: [cpu, cu118, cu121, cu124], python: 3.9-3.13, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [2.5.0, 2.5.1], platforms: [win-64], variants: [cpu, cu118, cu121, cu124], python: 3.9-3.12, evidence: documented, source: [index]}
  - {torch: [2.5.0, 2.5.1], platforms: [linux-aarch64], variants: [cpu], python: 3.9-3.12, glibc: 2.17, evidence: documented, source: [index]}
  - {torch: [2.5.0, 2.5.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.9-3.12, evidence: documented, source: [index]}
  - {torch: [2.5.0, 2.5.1], platforms: [linux-aarch64], variants: [cu124], python: 3.9-3.12, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [linux-64], variants: [cpu, cu118, cu124], python: 3.9-3.13 3.13t, cxx11_abi: false, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [linux-64], variants: [cu126], python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [linux-aarch64], variants: [cpu], python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [linux-aarch64], variants: [cu126], python: 3.9-3.13 3.13t, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [win-64], variants: [cpu, cu118, cu124, cu126], python: 3.9-3.13, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.9-3.13, evidence: documented, source: [index]}
  - {torch: [2.7.0, 2.7.1], platforms: [linux-64], variants: [cpu, cu118, cu126, cu128], python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [index]}
  - {torch: [2.7.0, 2.7.1], platforms: [linux-aarch64], variants: [cpu, cu128], python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [index]}
  - {torch: [2.7.0, 2.7.1], platforms: [win-64], variants: [cpu, cu118, cu126, cu128], python: 3.9-3.13 3.13t, evidence: documented, source: [index]}
  - {torch: [2.7.0, 2.7.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.9-3.13 3.13t, evidence: documented, source: [index]}
  - {torch: [2.8.0], platforms: [linux-64], variants: [cpu, cu126, cu128, cu129], python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.8.0], platforms: [linux-aarch64], variants: [cpu, cu129], python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.8.0], platforms: [win-64], variants: [cpu, cu126, cu128, cu129], python: 3.9-3.13 3.13t, evidence: documented, source: [test-infra]}
  - {torch: [2.8.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.9-3.13 3.13t, evidence: documented, source: [test-infra]}
  - {torch: [2.9.0, 2.9.1, 2.10.0, 2.11.0], platforms: [linux-64, linux-aarch64], variants: [cpu, cu126, cu128, cu129, cu130], python: 3.10-3.14 3.13t 3.14t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.9.0, 2.9.1, 2.10.0, 2.11.0], platforms: [win-64], variants: [cpu, cu126, cu128, cu130], python: 3.10-3.14 3.13t 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.9.0, 2.9.1, 2.10.0, 2.11.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.14 3.13t 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.12.0], platforms: [linux-64, linux-aarch64], variants: [cpu, cu126, cu130, cu132], python: 3.10-3.14 3.14t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.12.0], platforms: [win-64], variants: [cpu, cu126, cu130, cu132], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.12.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.12.1], platforms: [linux-64, linux-aarch64], variants: [cpu, cu126, cu129, cu130, cu132], python: 3.10-3.14 3.14t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.12.1], platforms: [win-64], variants: [cpu, cu126, cu130, cu132], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.12.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.13.0], platforms: [linux-64, linux-aarch64], variants: [cpu, cu126, cu129, cu130, cu132], python: 3.10-3.15 3.14t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.13.0], platforms: [win-64], variants: [cpu, cu126, cu130, cu132], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.13.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.14.0, 2.14.1], platforms: [linux-64, linux-aarch64], variants: [cpu, cu126, cu130, cu132], python: 3.10-3.15 3.14t 3.15t, glibc: 2.28, cxx11_abi: true, evidence: documented, source: [test-infra]}
  - {torch: [2.14.0, 2.14.1], platforms: [win-64], variants: [cpu, cu126, cu130, cu132], python: 3.10-3.15 3.14t 3.15t, evidence: documented, source: [test-infra]}
  - {torch: [2.14.0, 2.14.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.15 3.14t 3.15t, evidence: documented, source: [test-infra]}
  - {torch: [2.15.0], platforms: [linux-64], variants: [cpu, cu132, cu134], python: 3.11-3.15 3.14t 3.15t, glibc: 2.28, cxx11_abi: true, evidence: reported, source: [users, pypi]}
  - {torch: [2.15.0], platforms: [linux-aarch64], variants: [cpu, cu132], python: 3.11-3.15 3.14t 3.15t, glibc: 2.28, cxx11_abi: true, evidence: reported, source: [users, pypi]}
  - {torch: [2.15.0], platforms: [win-64], variants: [cpu, cu132, cu134], python: 3.11-3.15 3.14t 3.15t, evidence: reported, source: [users, pypi]}
  - {torch: [2.15.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.11-3.15 3.14t 3.15t, evidence: reported, source: [users, pypi]}
  # No listing of 2.16 has been seen. These are the builds that PyPI's wheels were repacked from, and Linux's cpu one.
  - {torch: [2.16.0], platforms: [linux-64, linux-aarch64], variants: [cpu, cu132], python: 3.11-3.15 3.14t 3.15t, glibc: 2.28, cxx11_abi: true, evidence: reported, source: [pypi]}
  - {torch: [2.16.0], platforms: [win-64], variants: [cpu], python: 3.11-3.15 3.14t 3.15t, evidence: reported, source: [pypi]}
  - {torch: [2.16.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.11-3.15 3.14t 3.15t, evidence: reported, source: [pypi]}

  # ROCm.
  - {torch: [1.7.1], platforms: [linux-64], variants: [rocm3.7, rocm3.8], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.8.0, 1.8.1], platforms: [linux-64], variants: [rocm3.10, rocm4.0.1], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.9.0, 1.9.1, 1.10.0, 1.10.1, 1.10.2], platforms: [linux-64], variants: [rocm4.0.1, rocm4.1, rocm4.2], python: 3.6-3.9, evidence: documented, source: [index]}
  - {torch: [1.11.0], platforms: [linux-64], variants: [rocm4.3.1, rocm4.5.2], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [1.12.0, 1.12.1], platforms: [linux-64], variants: [rocm5.0, rocm5.1.1], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [1.13.0, 1.13.1], platforms: [linux-64], variants: [rocm5.1.1, rocm5.2], python: 3.7-3.10, evidence: documented, source: [index]}
  - {torch: [2.0.0], platforms: [linux-64], variants: [rocm5.3, rocm5.4.2], python: 3.8-3.10, evidence: documented, source: [index]}
  - {torch: [2.0.1], platforms: [linux-64], variants: [rocm5.3, rocm5.4.2], python: 3.8-3.11, evidence: documented, source: [index]}
  - {torch: [2.1.0, 2.1.1, 2.1.2], platforms: [linux-64], variants: [rocm5.5, rocm5.6], python: 3.8-3.11, evidence: documented, source: [index]}
  - {torch: [2.2.0, 2.2.1, 2.2.2], platforms: [linux-64], variants: [rocm5.6, rocm5.7], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.3.0, 2.3.1], platforms: [linux-64], variants: [rocm5.7, rocm6.0], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.4.0, 2.4.1], platforms: [linux-64], variants: [rocm6.0, rocm6.1], python: 3.8-3.12, evidence: documented, source: [index]}
  - {torch: [2.5.0, 2.5.1], platforms: [linux-64], variants: [rocm6.1, rocm6.2], python: 3.9-3.12, evidence: documented, source: [index]}
  - {torch: [2.6.0], platforms: [linux-64], variants: [rocm6.1, rocm6.2.4], python: 3.9-3.13 3.13t, glibc: 2.28, evidence: documented, source: [index]}
  - {torch: [2.7.0, 2.7.1], platforms: [linux-64], variants: [rocm6.2.4, rocm6.3], python: 3.9-3.13 3.13t, glibc: 2.28, evidence: documented, source: [index]}
  - {torch: [2.8.0], platforms: [linux-64], variants: [rocm6.3, rocm6.4], python: 3.9-3.13 3.13t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.9.0, 2.9.1], platforms: [linux-64], variants: [rocm6.3, rocm6.4], python: 3.10-3.14 3.13t 3.14t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.10.0], platforms: [linux-64], variants: [rocm7.0, rocm7.1], python: 3.10-3.14 3.13t 3.14t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.11.0], platforms: [linux-64], variants: [rocm7.1, rocm7.2], python: 3.10-3.14 3.13t 3.14t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.12.0, 2.12.1], platforms: [linux-64], variants: [rocm7.1, rocm7.2], python: 3.10-3.14 3.14t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.13.0], platforms: [linux-64], variants: [rocm7.1, rocm7.2], python: 3.10-3.15 3.14t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.14.0, 2.14.1], platforms: [linux-64], variants: [rocm7.2, rocm7.14], python: 3.10-3.15 3.14t 3.15t, glibc: 2.28, evidence: documented, source: [test-infra]}
  - {torch: [2.15.0], platforms: [linux-64], variants: [rocm10.0], python: 3.11-3.15 3.14t 3.15t, glibc: 2.28, evidence: reported, source: [users]}

  # Intel XPU.
  - {torch: [2.6.0], platforms: [linux-64, win-64], variants: [xpu], python: 3.9-3.13, evidence: documented, source: [index]}
  - {torch: [2.7.0, 2.7.1], platforms: [linux-64, win-64], variants: [xpu], python: 3.9-3.13 3.13t, evidence: documented, source: [index]}
  - {torch: [2.8.0], platforms: [linux-64, win-64], variants: [xpu], python: 3.9-3.13 3.13t, evidence: documented, source: [test-infra]}
  - {torch: [2.9.0, 2.9.1, 2.10.0, 2.11.0], platforms: [linux-64, win-64], variants: [xpu], python: 3.10-3.14 3.13t 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.12.0, 2.12.1, 2.13.0], platforms: [linux-64, win-64], variants: [xpu], python: 3.10-3.14 3.14t, evidence: documented, source: [test-infra]}
  - {torch: [2.14.0, 2.14.1], platforms: [linux-64, win-64], variants: [xpu], python: 3.10-3.15 3.14t 3.15t, evidence: documented, source: [test-infra]}
  - {torch: [2.15.0], platforms: [linux-64, win-64], variants: [xpu], python: 3.11-3.15 3.14t 3.15t, evidence: reported, source: [users]}

# The four tables below describe the index's CUDA and ROCm builds; the first matching row counts, and a build
# that matches none has that fact unknown. Where PyPI carries the same release and variant, what was
# read from its wheel comes first.

# 86 is machine code for sm_86; `ptx` lists the compute_XX code that a driver can compile for later GPUs.
index_archs:
  - {platform: linux-64, variants: [cu92], sm: 37 50 60 70, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu101, cu102], torch: "==1.7.*", sm: 37 50 60 70 75, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu101, cu102], sm: 37 50 60 70, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu110], sm: 37 50 60 70 75 80, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu111, cu113, cu115, cu116, cu117], sm: 37 50 60 70 75 80 86, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu118], torch: "<2.6", sm: 37 50 60 70 75 80 86 90, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu118], torch: "==2.6.*", sm: 37 50 60 70 75 80 86 90, evidence: reported, source: [build-cuda-copy]}
  - {platform: linux-64, variants: [cu121, cu124], sm: 50 60 70 75 80 86 90, evidence: documented, source: [builder]}
  - {platform: linux-64, variants: [cu126], torch: "==2.6.*", sm: 50 60 70 75 80 86 90, evidence: reported, source: [build-cuda-copy]}
  - {platform: linux-64, variants: [cu126], torch: ">=2.7,<2.15", sm: 50 60 70 75 80 86 90, evidence: documented, source: [build-cuda, release-md, torch-cuda]}
  - {platform: linux-64, variants: [cu128], torch: "==2.7.*", sm: 75 80 86 90 100 120, ptx: 120, evidence: reported, source: [users, build-cuda-copy]}
  - {platform: linux-64, variants: [cu128], torch: ">=2.8,<2.11", sm: 70 75 80 86 90 100 120, evidence: documented, source: [build-cuda, release-md]}
  - {platform: linux-64, variants: [cu128], torch: "==2.11.*", sm: 75 80 86 90 100 120, evidence: documented, source: [release-md]}
  - {platform: linux-64, variants: [cu129], torch: ">=2.8,<2.11", sm: 70 75 80 86 90 100 120, ptx: 120, evidence: documented, source: [build-cuda, release-md]}
  - {platform: linux-64, variants: [cu129], torch: ">=2.11,<2.14", sm: 75 80 86 90 100 120, evidence: reported, source: [users, build-cuda-copy]}
  - {platform: linux-64, variants: [cu130], torch: ">=2.9,<2.11", sm: 75 80 86 90 100 120, ptx: 120, evidence: documented, source: [build-cuda, release-md]}
  # RELEASE.md claims PTX from 2.11 on, but PyPI's wheels of those releases have none.
  - {platform: linux-64, variants: [cu130, cu132, cu134], torch: ">=2.11,<2.16", sm: 75 80 86 90 100 120, evidence: documented, source: [release-md, torch-cuda]}

  - {platform: win-64, variants: [cu101, cu102], sm: 37 50 60 61 70 75, ptx: 37, evidence: documented, source: [builder]}
  - {platform: win-64, variants: [cu110], sm: 37 50 60 61 70 75 80, ptx: 37, evidence: documented, source: [builder]}
  - {platform: win-64, variants: [cu111, cu113, cu115, cu116, cu117], sm: 37 50 60 61 70 75 80 86, ptx: 37, evidence: documented, source: [builder]}
  - {platform: win-64, variants: [cu118], torch: "<2.6", sm: 37 50 60 61 70 75 80 86 90, ptx: 37, evidence: documented, source: [builder]}
  - {platform: win-64, variants: [cu118], torch: ">=2.6,<2.8", sm: 37 50 60 61 70 75 80 86 90, ptx: 37, evidence: reported, source: [windows-scripts]}
  - {platform: win-64, variants: [cu121, cu124], torch: "<2.6", sm: 50 60 61 70 75 80 86 90, evidence: documented, source: [builder]}
  - {platform: win-64, variants: [cu124, cu126], torch: ">=2.6,<2.15", sm: 50 60 61 70 75 80 86 90, evidence: reported, source: [windows-scripts, release-md]}
  - {platform: win-64, variants: [cu128], torch: ">=2.9,<2.11", sm: 70 75 80 86 90 100 120, evidence: documented, source: [release-md]}
  - {platform: win-64, variants: [cu128], torch: "==2.11.*", sm: 75 80 86 90 100 120, evidence: documented, source: [release-md]}
  - {platform: win-64, variants: [cu130, cu132], torch: ">=2.9,<2.15", sm: 75 80 86 90 100 120, evidence: documented, source: [release-md]}
  - {platform: win-64, variants: [cu132, cu134], torch: "==2.15.*", sm: 75 80 86 90 100 120, evidence: reported, source: [torch-cuda]}

  - {platform: linux-aarch64, variants: [cu124], sm: 90, evidence: documented, source: [builder]}
  - {platform: linux-aarch64, variants: [cu126], torch: "==2.6.*", sm: 90, evidence: reported, source: [build-cuda-copy]}
  - {platform: linux-aarch64, variants: [cu128], torch: "==2.7.*", sm: 90 100 120, evidence: reported, source: [arm-script]}
  # The script that was read also lists 110 and 121, which 2.9's cu129 lacks, so they are not counted on.
  - {platform: linux-aarch64, variants: [cu129], torch: "==2.8.*", sm: 80 90 100 120, evidence: reported, source: [arm-script]}
  - {platform: linux-aarch64, variants: [cu126], torch: ">=2.9,<2.15", sm: 80 90, evidence: documented, source: [build-cuda, torch-cuda]}
  - {platform: linux-aarch64, variants: [cu128, cu129], torch: ">=2.9,<2.14", sm: 80 90 100 120, evidence: documented, source: [build-cuda, torch-cuda]}
  - {platform: linux-aarch64, variants: [cu130, cu132], torch: ">=2.9,<2.16", sm: 80 90 100 110 120, evidence: documented, source: [build-cuda, torch-cuda]}

# The targets of each ROCm build.
index_gfx:
  # What the scripts of 1.11 build for a ROCm before 4.3. Those of the releases themselves name no list.
  - {variants: [rocm3.7, rocm3.8, rocm3.10, rocm4.0.1, rocm4.1, rocm4.2], gfx: gfx900 gfx906 gfx908, evidence: reported, source: [builder]}
  - {variants: [rocm4.3.1, rocm4.5.2, rocm5.0, rocm5.1.1, rocm5.2, rocm5.3, rocm5.4.2], gfx: gfx900 gfx906 gfx908 gfx90a gfx1030, evidence: documented, source: [builder]}
  - {variants: [rocm5.5, rocm5.6, rocm5.7], gfx: gfx900 gfx906 gfx908 gfx90a gfx1030 gfx1100, evidence: documented, source: [builder]}
  - {variants: [rocm6.0, rocm6.1, rocm6.2], torch: "<2.6", gfx: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100, evidence: documented, source: [builder, rocm-script]}
  # The targets go by torch's release, not ROCm's: 2.6 came out before gfx1102 and gfx12 were added.
  - {variants: [rocm6.1, rocm6.2.4], torch: "<2.7", gfx: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101, evidence: reported, source: [uv, rocm-changes]}
  - {variants: [rocm6.2.4, rocm6.3, rocm6.4], gfx: gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101 gfx1102 gfx1200 gfx1201, evidence: reported, source: [uv]}
  - {variants: [rocm7.0, rocm7.1, rocm7.2], torch: "<2.13", gfx: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1150 gfx1151 gfx1200 gfx1201, evidence: reported, source: [uv, rocm-changes]}
  - {variants: [rocm7.1, rocm7.2], gfx: gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1200 gfx1201, evidence: reported, source: [rocm-script-copy]}
  # These take ROCm from packages. The list is of the device packages that the index has for 7.14.
  - variants: [rocm7.14, rocm10.0]
    gfx: >-
      gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1011 gfx1012 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036
      gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201 gfx1250
    evidence: reported
    source: [index-scripts]

# The cuDNN that each build ships or pins. The sources speak of Linux; Windows builds are taken to match.
index_cudnn:
  - {variants: [cu92, cu101], version: 7.6.3, evidence: documented, source: [builder]}
  - {variants: [cu102], version: 7.6.5, evidence: documented, source: [builder]}
  - {variants: [cu110], version: 8.0, evidence: documented, source: [builder]}
  - {variants: [cu111], version: 8.0.5.39, evidence: documented, source: [builder]}
  - {variants: [cu113], torch: "<1.12", version: 8.2.0.53, evidence: documented, source: [builder]}
  - {variants: [cu113, cu115, cu116], version: 8.3.2.44, evidence: documented, source: [builder, release-md]}
  - {variants: [cu117], version: 8.5.0.96, evidence: documented, source: [builder, release-md]}
  - {variants: [cu118], torch: "<2.4", version: 8.7.0.84, evidence: documented, source: [builder, release-md]}
  - {variants: [cu121], torch: "<2.4", version: 8.9.2.26, evidence: documented, source: [builder, release-md]}
  - {variants: [cu118, cu121, cu124], version: 9.1.0.70, evidence: documented, source: [builder, release-md]}
  - {variants: [cu126], torch: "<2.8", version: 9.5.1.17, evidence: documented, source: [release-md]}
  - {variants: [cu126], torch: ">=2.8,<2.15", version: 9.10.2.21, evidence: documented, source: [release-md]}
  - {variants: [cu128], torch: "==2.7.*", version: 9.7.1.26, evidence: documented, source: [release-md]}
  - {variants: [cu128], torch: ">=2.8,<2.11", version: 9.10.2.21, evidence: documented, source: [release-md]}
  - {variants: [cu128], torch: "==2.11.*", version: 9.19.0.56, evidence: reported, source: [users]}
  - {variants: [cu129], torch: "==2.8.*", version: 9.10.2.21, evidence: documented, source: [release-md]}
  - {variants: [cu130], torch: "==2.9.*", version: 9.13.0.50, evidence: documented, source: [release-md]}
  - {variants: [cu130], torch: "==2.10.*", version: 9.15.1.9, evidence: documented, source: [release-md]}
  - {variants: [cu130], torch: "==2.11.*", version: 9.19.0.56, evidence: reported, source: [pypi]}
  - {variants: [cu130, cu132], torch: ">=2.12,<2.14", version: 9.20.0.48, evidence: documented, source: [release-md]}
  - {variants: [cu130, cu132], torch: "==2.14.*", version: 9.24.0.43, evidence: documented, source: [release-md]}
  - {variants: [cu132], torch: "==2.15.*", version: 9.26.0.51, evidence: reported, source: [pypi]}

# The toolkit libraries that a Linux build requires. NCCL and Triton move with each release and are not
# listed. `lock` never installs from this table: it reads the chosen wheel's own metadata.
index_pins:
  # These builds carry their libraries inside the wheel, even where PyPI's copy requires packages.
  - {variants: [cu92, cu101, cu102, cu110, cu111, cu113, cu115, cu116, cu117, cu118, cu121], torch: "<2.2", pins: "", evidence: reported, source: [builder]}
  - platform: linux-64
    variants: [cu118]
    pins: >-
      nvidia-cublas-cu11==11.11.3.6 nvidia-cuda-cupti-cu11==11.8.87 nvidia-cuda-nvrtc-cu11==11.8.89
      nvidia-cuda-runtime-cu11==11.8.89 nvidia-cufft-cu11==10.9.0.58 nvidia-curand-cu11==10.3.0.86
      nvidia-cusolver-cu11==11.4.1.48 nvidia-cusparse-cu11==11.7.5.86 nvidia-nvtx-cu11==11.8.86
    evidence: reported
    source: [build-matrix]
  - platform: linux-64
    variants: [cu121]
    pins: >-
      nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
      nvidia-cuda-runtime-cu12==12.1.105 nvidia-cufft-cu12==11.0.2.54 nvidia-curand-cu12==10.3.2.106
      nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106 nvidia-nvtx-cu12==12.1.105
    evidence: reported
    source: [pypi]
  - platform: linux-64
    variants: [cu126]
    torch: ">=2.8,<2.11"
    pins: >-
      nvidia-cublas-cu12==12.6.4.1 nvidia-cuda-cupti-cu12==12.6.80 nvidia-cuda-nvrtc-cu12==12.6.77
      nvidia-cuda-runtime-cu12==12.6.77 nvidia-cufft-cu12==11.3.0.4 nvidia-cufile-cu12==1.11.1.6
      nvidia-curand-cu12==10.3.7.77 nvidia-cusolver-cu12==11.7.1.2 nvidia-cusparse-cu12==12.5.4.2
      nvidia-nvjitlink-cu12==12.6.85 nvidia-nvtx-cu12==12.6.77
    evidence: reported
    source: [pypi, release-md]
  - {variants: [cu126], torch: ">=2.11,<2.15", pins: cuda-toolkit==12.6.3, evidence: reported, source: [build-matrix]}
  - platform: linux-64
    variants: [cu129]
    torch: "==2.10.*"
    pins: >-
      nvidia-cublas-cu12==12.9.1.4 nvidia-cuda-cupti-cu12==12.9.79 nvidia-cuda-nvrtc-cu12==12.9.86
      nvidia-cuda-runtime-cu12==12.9.79 nvidia-cufft-cu12==11.4.1.4 nvidia-cufile-cu12==1.14.1.1
      nvidia-curand-cu12==10.3.10.19 nvidia-cusolver-cu12==11.7.5.82 nvidia-cusparse-cu12==12.5.10.65
      nvidia-nvjitlink-cu12==12.9.86 nvidia-nvtx-cu12==12.9.79
    evidence: reported
    source: [build-matrix]
  - {variants: [cu132], torch: "==2.13.*", pins: cuda-toolkit==13.2.1, evidence: reported, source: [build-matrix]}

# Dependencies of torch that only its own index has, with * for any ending. PyPI's projects of these names are not the real ones.
index_only: [pytorch-triton, pytorch-triton-rocm, pytorch-triton-xpu, triton-rocm, triton-xpu, rocm, "rocm-sdk-*"]

# ------------------------------------------------------------------------------------------------
# Companions
# ------------------------------------------------------------------------------------------------

# A release that requires a torch in its own metadata is paired by that (pypi_companions, below).
# `pairs` covers the rest. `cpu_wheel_fits` names the releases whose CPU wheel is right beside any variant.
# At import, the releases in `checks_major` compare only the major of their CUDA with torch's, and those in
# `checks_minor` the minor too. Both were read from `_check_cuda_version` in the wheels; torchcodec 1.0 was run.
companions:
  torchvision:
    checks_major: ">=0.16"
    checks_minor: ">=0.13,<0.16"
    pairs:
      - {version: "==0.9.2", torch: "==1.8.2", evidence: documented, source: [previous]}
  torchaudio:
    cpu_wheel_fits: "<0.10"
    checks_major: ">=2.11.1"
    checks_minor: ">=0.13,<2.11.1"
    pairs:
      - {version: "==0.8.2", torch: "==1.8.2", evidence: documented, source: [previous]}
      - {version: "==2.11.0", torch: ">=2.11", evidence: documented, source: [test-infra, audio]}
  torchcodec:
    cpu_wheel_fits: ">=0"
    checks_major: ">=1"
    pairs:
      - {version: "==0.0.3", torch: "==2.4.*", evidence: documented, source: [torchcodec]}
      - {version: "==0.1.*", torch: "==2.5.*", evidence: documented, source: [torchcodec]}
      - {version: "==0.2.*", torch: "==2.6.*", evidence: documented, source: [torchcodec]}
      - {version: ">=0.3,<0.6", torch: "==2.7.*", evidence: documented, source: [torchcodec]}
      - {version: ">=0.6,<0.8", torch: "==2.8.*", evidence: documented, source: [torchcodec]}
      - {version: ">=0.8,<0.10", torch: "==2.9.*", evidence: documented, source: [torchcodec]}
      - {version: "==0.10.*", torch: "==2.10.*", evidence: documented, source: [torchcodec]}
      - {version: "==0.11.*", torch: "==2.11.*", evidence: documented, source: [torchcodec]}
      - {version: ">=0.12,<0.18", torch: ">=2.11", evidence: documented, source: [torchcodec]}
      # The table stops short of 1.0. It loads beside 2.14.0, and its true floor may be lower.
      - {version: "==1.0.*", torch: ">=2.14", evidence: reported, source: [pypi]}

# ------------------------------------------------------------------------------------------------
# Known issues
# ------------------------------------------------------------------------------------------------

# An issue applies where all of its `when` holds. Its effect is one of
#   exclude    the build is ruled out, unless the spec's `allow` names the id
#   warn       the build ranks below those with no warning; with `only_if`, a circumstance that no
#              spec shows, it is a note and ranks as any other
#   constrain  `constraints` limit the solve, and at most one package of `one_of` may be in the lock
#   solver     a rule that the solver always keeps
# `way_out_on_dropped_gpu` replaces `way_out` where the driver of `driver_below` no longer supports one of the GPUs.
# A bare #N is an issue of pytorch/pytorch.
issues:
  - id: cu111-pascal-cublas
    effect: exclude
    when: {torch: "==1.8.*", variants: [cu111], sources: [pytorch], capabilities: [6.0, 6.1]}
    symptom: on Pascal, matmul fails in cuBLAS or silently gives zeros, and cuDNN errors follow
    way_out: Use the cu102 build, or torch 1.10.1 or later.
    references: ["#56747", "#57347", "#65416", "#70162", "#54975"]
    evidence: documented
  - id: cu111-pascal-cublas-unconfirmed
    effect: warn
    when: {torch: ">=1.9,<1.10.1", variants: [cu111], sources: [pytorch], capabilities: [6.0, 6.1]}
    symptom: on Pascal, matmul silently gave zeros in 1.8's cu111 build, and the first release known to be sound is 1.10.1
    way_out: Use the cu102 build, or torch 1.10.1 or later.
    references: ["#56747"]
    evidence: reported
  - id: cu102-turing-cudnn
    effect: exclude
    when: {torch: "==1.8.0", variants: [cu102], sources: [pypi, pytorch], capabilities: [7.5]}
    symptom: on Turing, convolutions fail with CUDNN_STATUS_NOT_INITIALIZED and mm with cuBLAS errors
    way_out: Use torch 1.8.1.
    references: ["#53336", "#53896", "#53720"]
    evidence: documented
  # Deduced: 1.8.0's cu101 build has the same architectures and the same cuDNN series as its cu102 one.
  - id: cu101-turing-cudnn
    effect: warn
    when: {torch: "==1.8.0", variants: [cu101], sources: [pytorch], platforms: [linux-64], capabilities: [7.5]}
    symptom: on Turing it may fail as the cu102 build does, with CUDNN_STATUS_NOT_INITIALIZED
    way_out: Use torch 1.8.1.
    references: ["#53336", "#53896"]
    evidence: reported
  - id: cu102-volta-cudnn
    effect: warn
    when: {torch: "==1.8.0", variants: [cu102], sources: [pypi, pytorch], capabilities: [7.0]}
    symptom: CUDNN_STATUS_NOT_INITIALIZED, which is certain on Turing, has also been reported on Volta
    way_out: Use torch 1.8.1.
    references: ["#53336", "#53896", "#53720"]
    evidence: reported
  - id: conda-cu110-pascal-bmm
    effect: warn
    when: {torch: "==1.7.1", variants: [cu110], sources: [conda-pytorch], capabilities: [6.1]}
    symptom: bmm gave zeros or NaN on a TITAN Xp
    way_out: Use the CUDA 10.2 build.
    references: ["#52515"]
    evidence: reported
  - id: cu110-sm86-nvrtc
    effect: warn
    when: {torch: "==1.7.*", variants: [cu110], capabilities: [8.6]}
    symptom: NVRTC rejects this GPU's architecture, so JIT-compiled code fails
    way_out: Use a build with CUDA 11.1 or later (torch 1.8 on).
    references: ["#47658"]
    evidence: documented
  - id: ada-nvrtc
    effect: warn
    when: {torch: "<1.13", cuda: ">=0", capabilities: [8.9]}
    symptom: NVRTC rejects Ada's architecture, even in prod()
    way_out: Use a cu118 build (torch 2.0 on).
    references: ["#87595", "#87611"]
    evidence: documented
  - id: cu117-ada-cufft
    effect: warn
    when: {variants: [cu117], capabilities: [8.9]}
    symptom: on Ada, FFTs fail with CUFFT_INTERNAL_ERROR
    way_out: Use a cu118 build (torch 2.0 on).
    references: ["#88038"]
    evidence: documented
  - id: numpy2
    effect: constrain
    when: {torch: "<2.3"}
    constraints: ["numpy<2"]
    symptom: beside NumPy 2, tensor.numpy() fails with "Numpy is not available"
    way_out: Use torch 2.3.0 or later (2.4.1 on Windows) for NumPy 2.
    references: ["#107302"]
    evidence: documented
  - id: numpy2-windows
    effect: constrain
    when: {torch: ">=2.3,<2.4.1", platforms: [win-64]}
    constraints: ["numpy<2"]
    symptom: on Windows beside NumPy 2, tensor.numpy() fails with "Numpy is not available"
    way_out: Use torch 2.4.1 or later for NumPy 2.
    references: ["#131668"]
    evidence: reported
  - id: numpy2-jetpack
    effect: constrain
    when: {sources: [link], capabilities: [7.2, 8.7], cuda: "<=12.6"}
    constraints: ["numpy<2"]
    symptom: wheels for JetPack 5 and 6 are mostly compiled against NumPy 1, and then tensor.numpy() fails beside NumPy 2
    way_out: "If this one was compiled against NumPy 2, add `allow: [numpy2-jetpack]`."
    references: ["dusty-nv/jetson-containers#1537", "dusty-nv/jetson-containers#561"]
    evidence: reported
  - id: mkl-2024
    effect: constrain
    when: {sources: [conda-pytorch]}
    constraints: ["mkl<2024.1"]
    symptom: beside mkl 2024.1 or later, import fails on the undefined symbol iJIT_NotifyEvent
    way_out: Use conda-forge's build for a newer mkl.
    references: ["#123097"]
    evidence: reported
  - id: nvjitlink-shadowed
    effect: warn
    only_if: LD_LIBRARY_PATH leads to another libnvJitLink.so.12
    when: {cuda: "==12.*", sources: [pypi, pytorch], platforms: [linux-64, linux-aarch64]}
    symptom: import fails on an undefined __nvJitLink symbol
    way_out: Take that folder off the path, or put the environment's own copy first.
    references: ["#111469", "#134929", "#140797", "#152783"]
    evidence: documented
  - id: metadata-differs-by-wheel
    effect: solver
    when: {torch: ">=1.13.0,<=2.1.0", sources: [pypi]}
    symptom: wheels of one release list different dependencies, so a lock made from another platform's wheel lacks the NVIDIA packages
    way_out: Read the metadata of the very wheel that is locked.
    references: ["#100974", "#104259", "python-poetry/poetry#6939"]
    evidence: documented
  - id: metadata-differs-by-variant
    effect: solver
    when: {torch: "==2.6.0", variants: [cu126], platforms: [linux-64]}
    symptom: its metadata lacks the NVIDIA requirements that +cu124 has
    way_out: Never copy dependencies between builds.
    references: ["#146679"]
    evidence: documented
  - id: setuptools-distutils
    effect: constrain
    when: {torch: ">=1.9,<1.11"}
    constraints: ["setuptools<=59.5.0"]
    symptom: beside setuptools 59.6 or later, torch.utils.tensorboard fails because distutils has no `version`
    way_out: Use torch 1.11 or later for a newer setuptools.
    references: ["#69894"]
    evidence: reported
  - id: setuptools-packaging
    effect: constrain
    when: {torch: ">=1.8,<2.2"}
    constraints: ["setuptools<70"]
    symptom: beside setuptools 70 or later, torch.utils.cpp_extension cannot import `packaging`
    way_out: Use torch 2.2 or later for a newer setuptools.
    references: ["#113023", "ROCm/pytorch#1424", "geopavlakos/hamer#139"]
    evidence: documented
  - id: glibc-228
    effect: exclude
    when: {torch: ">=2.7", sources: [pypi, pytorch], glibc: "<2.28"}
    symptom: no wheel installs on a glibc older than 2.28
    way_out: Use a newer base image, or torch 2.6.0+cu124.
    references: ["#123649", "#126551"]
    evidence: documented
  - id: glibc-228-cu126
    effect: exclude
    when: {torch: "==2.6.0", variants: [cu126], sources: [pytorch], glibc: "<2.28"}
    symptom: it is built on glibc 2.28 and does not run on an older one
    way_out: Use a newer base image, or torch 2.6.0+cu124.
    references: ["#123649", "#126551"]
    evidence: documented
  - id: executable-stack
    effect: warn
    when: {torch: "==2.5.1", sources: [conda-forge], glibc: ">=2.41"}
    symptom: files built before 2025-02 fail to import with "cannot enable executable stack"
    way_out: Use a later rebuild, or an older base image.
    references: ["conda-forge/pytorch-cpu-feedstock#350", "conda-forge/pytorch-cpu-feedstock#355"]
    evidence: documented
  # Read from PyPI's wheels. The index's builds of these releases are taken to be the same.
  - id: executable-stack-wheels
    effect: warn
    when: {torch: ">=1.10,<1.13", sources: [pypi, pytorch], platforms: [linux-64], glibc: ">=2.41"}
    symptom: import fails with "cannot enable executable stack", which libtorch_cpu.so asks for
    way_out: Use torch 1.13 or later or an older base image, or set GLIBC_TUNABLES=glibc.rtld.execstack=2.
    references: ["conda-forge/pytorch-cpu-feedstock#350"]
    evidence: wheel
  - id: two-nccl
    effect: constrain
    when: {cuda: ">=11", sources: [pypi, pytorch], platforms: [linux-64, linux-aarch64]}
    one_of: [nvidia-nccl-cu11, nvidia-nccl-cu12, nvidia-nccl-cu13]
    symptom: NCCL packages of different CUDA majors write the same file, and import then fails on an undefined nccl symbol
    way_out: Choose releases of these packages, or a `cuda`, that agree on one CUDA major.
    references: ["#119072", "#186591", "rwth-i6/returnn#1802", "rapidsai/cugraph#4465"]
    evidence: documented
  # Seen with the Triton of torch 2.2. Later Tritons also bring their own ptxas, whatever torch's variant.
  - id: triton-ptxas-driver
    effect: warn
    when: {torch: ">=2.2", variants: [cu118], platforms: [linux-64], driver_below: 525}
    symptom: eager code runs, but torch.compile can fail with "device kernel image is invalid", as Triton brings a CUDA 12 ptxas
    way_out: Use driver 525 or later, or point TRITON_PTXAS_PATH at a CUDA 11.8 ptxas.
    way_out_on_dropped_gpu: Run eagerly, as no driver that is new enough supports Kepler.
    references: ["#119054", "triton-lang/triton#3001"]
    evidence: reported
  - id: triton-old-gpus
    effect: warn
    only_if: you use torch.compile
    when: {torch: ">=2", cuda: ">=0", capabilities: [3.7, 5.0, 5.2, 6.0, 6.1]}
    symptom: it fails with GPUTooOldForTriton, as Triton needs capability 7.0
    way_out: Run eagerly on this GPU.
    references: ["torch's inductor backend"]
    evidence: documented
  - id: triton-volta-turing
    effect: warn
    only_if: you use torch.compile
    when: {torch: ">=2", cuda: ">=0", capabilities: [7.0, 7.5]}
    symptom: it may fail, as Triton supports only capability 8.0 and later
    way_out: Run eagerly where it does.
    references: ["triton-lang/triton's README"]
    evidence: documented
  - id: cudnn-911-old-gpus
    effect: constrain
    when: {cuda: "==12.*", sources: [conda-forge], capabilities: [5.0, 5.2, 6.0, 6.1, 7.0]}
    constraints: ["cudnn<9.11", "libcudnn<9.11"]
    symptom: cuDNN 9.11 and later have no code for GPUs below 7.5, and fail with obscure errors
    way_out: Keep cuDNN below 9.11.
    references: ["#162574"]
    evidence: reported
  - id: bf16-conv3d
    effect: warn
    when: {torch: "==2.9.*", cuda: ">=0"}
    symptom: Conv3d in bfloat16 is far slower, and takes far more memory, than in 2.8
    way_out: If you use it, take torch 2.8, or install cuDNN 9.15 or later over the one that 2.9.1 pins.
    references: ["#166643", "#168167"]
    evidence: documented
  - id: triton-35-ptxas
    effect: warn
    when: {torch: "==2.9.*", cuda: ">=0", platforms: [linux-aarch64], capabilities: [11.0, 12.1]}
    symptom: torch.compile fails, as the ptxas in Triton 3.5 knows neither sm_121a nor sm_110a
    way_out: Point TRITON_PTXAS_PATH at a CUDA 13 ptxas.
    references: ["triton-lang/triton#8539", "triton-inference-server/server#8632"]
    evidence: documented
  - id: cublas-concurrent-streams
    effect: warn
    when: {torch: "<2.12", cuda: ">=12.8,<=13.0", capabilities: [10.0, 10.3, 10.7, 11.0]}
    symptom: with concurrent streams, one matmul algorithm of cuBLAS 12.8 to 13.0.2 silently gives wrong results
    way_out: Use torch 2.12+cu130 or later, which can have cuBLAS 13.1.1.3.
    references: ["#178333", "#179758"]
    evidence: documented
  - id: cublas-concurrent-streams-212
    effect: constrain
    when: {torch: "==2.12.*", variants: [cu130], sources: [pypi, pytorch], capabilities: [10.0, 10.3, 10.7, 11.0]}
    constraints: ["nvidia-cublas>=13.1.1.3"]
    symptom: with concurrent streams, one matmul algorithm of cuBLAS before 13.1.1.3 silently gives wrong results
    way_out: Keep cuBLAS at 13.1.1.3, the newest that this torch allows.
    references: ["#178333", "#179758"]
    evidence: documented
  - id: cublas-concurrent-streams-conda
    effect: warn
    when: {torch: "==2.12.*", variants: [cu130], sources: [conda-forge], capabilities: [10.0, 10.3, 10.7, 11.0]}
    symptom: with concurrent streams, one matmul algorithm of cuBLAS before 13.1.1.3 silently gives wrong results
    way_out: Use torch 2.13+cu130 or later, which has cuBLAS 13.1.1.3.
    references: ["#178333", "#179758"]
    evidence: documented
  # That these two builds have CUDA 13.2.1 is deduced.
  - id: cublas-nvfp4-scale
    effect: warn
    when: {torch: ">=2.13,<2.14.1", variants: [cu132], capabilities: [10.0, 10.3, 10.7, 11.0, 12.0, 12.1]}
    only_if: you multiply matrices in NVFP4
    symptom: the cuBLAS of CUDA 13.2.1 can ignore the scale, and silently give wrong results
    way_out: Use torch 2.14.1 or later, which has CUDA 13.2.2.
    references: ["#196351"]
    evidence: documented
  - id: cu128-later-blackwell
    effect: warn
    when: {variants: [cu128], capabilities: [10.3, 12.1]}
    symptom: its own kernels run, but CUDA 12.8's run-time compiler does not know this GPU, so what is compiled at run time fails
    way_out: Use a build for CUDA 12.9 or later.
    references: ["cupy/cupy#9124"]
    evidence: reported
  - id: cublas-concurrent-streams-cu129
    effect: warn
    when: {torch: ">=2.12", variants: [cu129], capabilities: [10.0, 10.3, 10.7, 11.0]}
    symptom: with concurrent streams, one matmul algorithm of CUDA 12.9's cuBLAS silently gives wrong results
    way_out: Use the cu130 build, which has cuBLAS 13.1.1.3.
    references: ["#178333", "#179758"]
    evidence: documented
  - id: windows-libomp
    effect: warn
    when: {torch: "==2.4.0", sources: [pypi, pytorch], platforms: [win-64]}
    symptom: import fails with WinError 126 where libomp140.x86_64.dll, which fbgemm.dll needs, is missing
    way_out: Use torch 2.4.1.
    references: ["#131662"]
    evidence: reported
  - id: flash-attn-28-abi
    effect: constrain
    when: {torch: "==2.6.0", variants: [cu124], package: flash-attn}
    constraints: ["flash-attn<2.8"]
    symptom: flash-attn 2.8's torch2.6cxx11abiFALSE wheels fail on an undefined c10::Error symbol
    way_out: Use flash-attn 2.7.4.post1.
    references: ["Dao-AILab/flash-attention#1783", "Dao-AILab/flash-attention#1717"]
    evidence: documented
  - id: flash-attn-glibc
    effect: warn
    when: {package: flash-attn, glibc: "<2.32"}
    symptom: flash-attn's wheels since mid-2025 need GLIBC_2.32, which their tag does not show
    way_out: Use a newer base image, or build flash-attn from source.
    references: ["Dao-AILab/flash-attention#1762", "Dao-AILab/flash-attention#2225"]
    evidence: documented
  - id: rocm-source-package
    effect: warn
    when: {rocm: ">=7.14", sources: [pytorch]}
    symptom: it takes ROCm from AMD's packages, one of which, `rocm`, has no wheel and is built at each install
    way_out: For wheels alone, use a build for ROCm 7.2 or earlier, which carries its libraries.
    references: ["users' listings of AMD's index, which have only rocm-7.14.0.tar.gz"]
    evidence: reported
  - id: rocm72-cpu-compile
    effect: warn
    only_if: no GPU is present
    when: {torch: "==2.13.0", variants: [rocm7.2]}
    symptom: torch.compile fails on the CPU
    way_out: Use the cpu build there, or torch 2.12.1.
    references: ["#189194"]
    evidence: documented

# The projects whose wheels are read from PyPI, each with its oldest release that counts.
pypi_since: {torch: 1.7.0, torchvision: 0.8.0, torchaudio: 0.7.0, torchcodec: 0.0.3}

# ==== Everything below is read from the wheels by scripts/update_matrix.py. Do not edit it. ====

# The day of the newest release here.
date: 2026-12-17

pypi_builds:
  - torch: 1.7.0
    released: 2020-10-27
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.8
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70 75
        pins: ""
      win-64: {variant: cpu, python: 3.6-3.7}
  - torch: 1.7.1
    released: 2020-12-10
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70 75
        pins: ""
      win-64: {variant: cpu, python: 3.6-3.9}
  - torch: 1.8.0
    released: 2021-03-04
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.6-3.9, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.6-3.9}
      osx-arm64: {variant: cpu, python: 3.8}
  - torch: 1.8.1
    released: 2021-03-25
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.6-3.9, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.6-3.9}
  - torch: 1.9.0
    released: 2021-06-15
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.6-3.9, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.6-3.9}
      osx-arm64: {variant: cpu, python: 3.8-3.9}
  - torch: 1.9.1
    released: 2021-09-20
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      win-64: {variant: cpu, python: 3.6-3.9}
  - torch: 1.10.0
    released: 2021-10-21
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.6-3.9, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.6-3.9}
      osx-arm64: {variant: cpu, python: 3.8-3.9}
  - torch: 1.10.1
    released: 2021-12-15
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.6-3.9, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.6-3.9}
      osx-arm64: {variant: cpu, python: 3.8-3.9}
  - torch: 1.10.2
    released: 2022-01-27
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.6-3.9
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.6-3.10, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.6-3.9}
      osx-arm64: {variant: cpu, python: 3.8-3.9}
  - torch: 1.11.0
    released: 2022-03-10
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.7-3.10
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.7-3.10, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.7-3.10}
      osx-arm64: {variant: cpu, python: 3.8-3.10}
  - torch: 1.12.0
    released: 2022-06-28
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.7-3.10
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.7-3.10, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.7-3.10}
      osx-arm64: {variant: cpu, python: 3.7-3.10, mps: true}
  - torch: 1.12.1
    released: 2022-08-05
    evidence: wheel
    wheels:
      linux-64:
        variant: cu102
        python: 3.7-3.10
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70
        cudnn: 7.6.5
        pins: ""
      linux-aarch64: {variant: cpu, python: 3.7-3.10, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.7-3.10}
      osx-arm64: {variant: cpu, python: 3.7-3.10, mps: true}
  - torch: 1.13.0
    released: 2022-10-28
    evidence: wheel
    wheels:
      linux-64:
        variant: cu117
        python: 3.7-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70 75 80 86
        cudnn: 8.5.0.96
        pins: >-
          nvidia-cublas-cu11==11.10.3.66 nvidia-cuda-nvrtc-cu11==11.7.99 nvidia-cuda-runtime-cu11==11.7.99
          nvidia-cudnn-cu11==8.5.0.96
      linux-aarch64: {variant: cpu, python: 3.7-3.10, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.7-3.10}
      osx-arm64: {variant: cpu, python: 3.7-3.10, mps: true}
  - torch: 1.13.1
    released: 2022-12-15
    evidence: wheel
    wheels:
      linux-64:
        variant: cu117
        python: 3.7-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70 75 80 86
        cudnn: 8.5.0.96
        pins: >-
          nvidia-cublas-cu11==11.10.3.66 nvidia-cuda-nvrtc-cu11==11.7.99 nvidia-cuda-runtime-cu11==11.7.99
          nvidia-cudnn-cu11==8.5.0.96
      linux-aarch64: {variant: cpu, python: 3.7-3.10, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.7-3.10}
      osx-arm64: {variant: cpu, python: 3.7-3.10, mps: true}
  - torch: 2.0.0
    released: 2023-03-15
    evidence: wheel
    wheels:
      linux-64:
        variant: cu117
        python: 3.8-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70 75 80 86
        cudnn: 8.5.0.96
        pins: >-
          nvidia-cublas-cu11==11.10.3.66 nvidia-cuda-cupti-cu11==11.7.101 nvidia-cuda-nvrtc-cu11==11.7.99
          nvidia-cuda-runtime-cu11==11.7.99 nvidia-cudnn-cu11==8.5.0.96 nvidia-cufft-cu11==10.9.0.58
          nvidia-curand-cu11==10.2.10.91 nvidia-cusolver-cu11==11.4.0.1 nvidia-cusparse-cu11==11.7.4.91
          nvidia-nccl-cu11==2.14.3 nvidia-nvtx-cu11==11.7.91 triton==2.0.0
      linux-aarch64: {variant: cpu, python: 3.8-3.11, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.11}
      osx-arm64: {variant: cpu, python: 3.8-3.11, mps: true}
  - torch: 2.0.1
    released: 2023-05-08
    evidence: wheel
    wheels:
      linux-64:
        variant: cu117
        python: 3.8-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 37 50 60 70 75 80 86
        cudnn: 8.5.0.96
        pins: >-
          nvidia-cublas-cu11==11.10.3.66 nvidia-cuda-cupti-cu11==11.7.101 nvidia-cuda-nvrtc-cu11==11.7.99
          nvidia-cuda-runtime-cu11==11.7.99 nvidia-cudnn-cu11==8.5.0.96 nvidia-cufft-cu11==10.9.0.58
          nvidia-curand-cu11==10.2.10.91 nvidia-cusolver-cu11==11.4.0.1 nvidia-cusparse-cu11==11.7.4.91
          nvidia-nccl-cu11==2.14.3 nvidia-nvtx-cu11==11.7.91 triton==2.0.0
      linux-aarch64: {variant: cpu, python: 3.8-3.11, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.11}
      osx-arm64: {variant: cpu, python: 3.8-3.11, mps: true}
  - torch: 2.1.0
    released: 2023-10-04
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.18.1 nvidia-nvtx-cu12==12.1.105 triton==2.1.0
      linux-aarch64: {variant: cpu, python: 3.8-3.11, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.11}
      osx-arm64: {variant: cpu, python: 3.8-3.11, mps: true}
  - torch: 2.1.1
    released: 2023-11-15
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.18.1 nvidia-nvtx-cu12==12.1.105 triton==2.1.0
      linux-aarch64: {variant: cpu, python: 3.8-3.11, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.11}
      osx-arm64: {variant: cpu, python: 3.8-3.11, mps: true}
  - torch: 2.1.2
    released: 2023-12-14
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.11
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.18.1 nvidia-nvtx-cu12==12.1.105 triton==2.1.0
      linux-aarch64: {variant: cpu, python: 3.8-3.11, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.11}
      osx-arm64: {variant: cpu, python: 3.8-3.11, mps: true}
  - torch: 2.2.0
    released: 2024-01-30
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.19.3 nvidia-nvtx-cu12==12.1.105 triton==2.2.0
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.2.1
    released: 2024-02-22
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.19.3 nvidia-nvtx-cu12==12.1.105 triton==2.2.0
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.2.2
    released: 2024-03-27
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.19.3 nvidia-nvtx-cu12==12.1.105 triton==2.2.0
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.3.0
    released: 2024-04-24
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.20.5 nvidia-nvtx-cu12==12.1.105 triton==2.3.0
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.3.1
    released: 2024-06-05
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 8.9.2.26
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==8.9.2.26 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.20.5 nvidia-nvtx-cu12==12.1.105 triton==2.3.1
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.4.0
    released: 2024-07-24
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 9.1.0.70
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==9.1.0.70 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.20.5 nvidia-nvtx-cu12==12.1.105 triton==3.0.0
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.4.1
    released: 2024-09-04
    evidence: wheel
    wheels:
      linux-64:
        variant: cu121
        python: 3.8-3.12
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 9.1.0.70
        pins: >-
          nvidia-cublas-cu12==12.1.3.1 nvidia-cuda-cupti-cu12==12.1.105 nvidia-cuda-nvrtc-cu12==12.1.105
          nvidia-cuda-runtime-cu12==12.1.105 nvidia-cudnn-cu12==9.1.0.70 nvidia-cufft-cu12==11.0.2.54
          nvidia-curand-cu12==10.3.2.106 nvidia-cusolver-cu12==11.4.5.107 nvidia-cusparse-cu12==12.1.0.106
          nvidia-nccl-cu12==2.20.5 nvidia-nvtx-cu12==12.1.105 triton==3.0.0
      linux-aarch64: {variant: cpu, python: 3.8-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.8-3.12}
      osx-arm64: {variant: cpu, python: 3.8-3.12, mps: true}
  - torch: 2.5.0
    released: 2024-10-17
    evidence: wheel
    wheels:
      linux-64:
        variant: cu124
        python: 3.9-3.13
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 9.1.0.70
        pins: >-
          nvidia-cublas-cu12==12.4.5.8 nvidia-cuda-cupti-cu12==12.4.127 nvidia-cuda-nvrtc-cu12==12.4.127
          nvidia-cuda-runtime-cu12==12.4.127 nvidia-cudnn-cu12==9.1.0.70 nvidia-cufft-cu12==11.2.1.3
          nvidia-curand-cu12==10.3.5.147 nvidia-cusolver-cu12==11.6.1.9 nvidia-cusparse-cu12==12.3.1.170
          nvidia-nccl-cu12==2.21.5 nvidia-nvjitlink-cu12==12.4.127 nvidia-nvtx-cu12==12.4.127 triton==3.1.0
      linux-aarch64: {variant: cpu, python: 3.9-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.9-3.12}
      osx-arm64: {variant: cpu, python: 3.9-3.12, mps: true}
  - torch: 2.5.1
    released: 2024-10-29
    evidence: wheel
    wheels:
      linux-64:
        variant: cu124
        python: 3.9-3.13
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 9.1.0.70
        pins: >-
          nvidia-cublas-cu12==12.4.5.8 nvidia-cuda-cupti-cu12==12.4.127 nvidia-cuda-nvrtc-cu12==12.4.127
          nvidia-cuda-runtime-cu12==12.4.127 nvidia-cudnn-cu12==9.1.0.70 nvidia-cufft-cu12==11.2.1.3
          nvidia-curand-cu12==10.3.5.147 nvidia-cusolver-cu12==11.6.1.9 nvidia-cusparse-cu12==12.3.1.170
          nvidia-nccl-cu12==2.21.5 nvidia-nvjitlink-cu12==12.4.127 nvidia-nvtx-cu12==12.4.127 triton==3.1.0
      linux-aarch64: {variant: cpu, python: 3.9-3.12, glibc: 2.17, cxx11_abi: false}
      win-64: {variant: cpu, python: 3.9-3.12}
      osx-arm64: {variant: cpu, python: 3.9-3.12, mps: true}
  - torch: 2.6.0
    released: 2025-01-29
    evidence: wheel
    wheels:
      linux-64:
        variant: cu124
        python: 3.9-3.13
        glibc: 2.5
        cxx11_abi: false
        sm: 50 60 70 75 80 86 90
        cudnn: 9.1.0.70
        pins: >-
          nvidia-cublas-cu12==12.4.5.8 nvidia-cuda-cupti-cu12==12.4.127 nvidia-cuda-nvrtc-cu12==12.4.127
          nvidia-cuda-runtime-cu12==12.4.127 nvidia-cudnn-cu12==9.1.0.70 nvidia-cufft-cu12==11.2.1.3
          nvidia-curand-cu12==10.3.5.147 nvidia-cusolver-cu12==11.6.1.9 nvidia-cusparse-cu12==12.3.1.170
          nvidia-cusparselt-cu12==0.6.2 nvidia-nccl-cu12==2.21.5 nvidia-nvjitlink-cu12==12.4.127
          nvidia-nvtx-cu12==12.4.127 triton==3.2.0
      linux-aarch64: {variant: cpu, python: 3.9-3.13, glibc: 2.28, cxx11_abi: true}
      win-64: {variant: cpu, python: 3.9-3.13}
      osx-arm64: {variant: cpu, python: 3.9-3.13, mps: true}
  - torch: 2.7.0
    released: 2025-04-23
    evidence: wheel
    wheels:
      linux-64:
        variant: cu126
        python: 3.9-3.13 3.13t
        glibc: 2.28
        cxx11_abi: true
        sm: 50 60 70 75 80 86 90
        cudnn: 9.5.1.17
        pins: >-
          nvidia-cublas-cu12==12.6.4.1 nvidia-cuda-cupti-cu12==12.6.80 nvidia-cuda-nvrtc-cu12==12.6.77
          nvidia-cuda-runtime-cu12==12.6.77 nvidia-cudnn-cu12==9.5.1.17 nvidia-cufft-cu12==11.3.0.4
          nvidia-cufile-cu12==1.11.1.6 nvidia-curand-cu12==10.3.7.77 nvidia-cusolver-cu12==11.7.1.2
          nvidia-cusparse-cu12==12.5.4.2 nvidia-cusparselt-cu12==0.6.3 nvidia-nccl-cu12==2.26.2
          nvidia-nvjitlink-cu12==12.6.85 nvidia-nvtx-cu12==12.6.77 triton==3.3.0
      linux-aarch64: {variant: cpu, python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true}
      win-64: {variant: cpu, python: 3.9-3.13 3.13t}
      osx-arm64: {variant: cpu, python: 3.9-3.13 3.13t, mps: true}
  - torch: 2.7.1
    released: 2025-06-04
    evidence: wheel
    wheels:
      linux-64:
        variant: cu126
        python: 3.9-3.13 3.13t
        glibc: 2.28
        cxx11_abi: true
        sm: 50 60 70 75 80 86 90
        cudnn: 9.5.1.17
        pins: >-
          nvidia-cublas-cu12==12.6.4.1 nvidia-cuda-cupti-cu12==12.6.80 nvidia-cuda-nvrtc-cu12==12.6.77
          nvidia-cuda-runtime-cu12==12.6.77 nvidia-cudnn-cu12==9.5.1.17 nvidia-cufft-cu12==11.3.0.4
          nvidia-cufile-cu12==1.11.1.6 nvidia-curand-cu12==10.3.7.77 nvidia-cusolver-cu12==11.7.1.2
          nvidia-cusparse-cu12==12.5.4.2 nvidia-cusparselt-cu12==0.6.3 nvidia-nccl-cu12==2.26.2
          nvidia-nvjitlink-cu12==12.6.85 nvidia-nvtx-cu12==12.6.77 triton==3.3.1
      linux-aarch64: {variant: cpu, python: 3.9-3.13 3.13t, glibc: 2.28, cxx11_abi: true}
      win-64: {variant: cpu, python: 3.9-3.13 3.13t}
      osx-arm64: {variant: cpu, python: 3.9-3.13 3.13t, mps: true}
  - torch: 2.8.0
    released: 2025-08-06
    evidence: wheel
    wheels:
      linux-64:
        variant: cu128
        python: 3.9-3.13 3.13t
        glibc: 2.28
        sm: 70 75 80 86 90 100 120
        cudnn: 9.10.2.21
        pins: >-
          nvidia-cublas-cu12==12.8.4.1 nvidia-cuda-cupti-cu12==12.8.90 nvidia-cuda-nvrtc-cu12==12.8.93
          nvidia-cuda-runtime-cu12==12.8.90 nvidia-cudnn-cu12==9.10.2.21 nvidia-cufft-cu12==11.3.3.83
          nvidia-cufile-cu12==1.13.1.3 nvidia-curand-cu12==10.3.9.90 nvidia-cusolver-cu12==11.7.3.90
          nvidia-cusparse-cu12==12.5.8.93 nvidia-cusparselt-cu12==0.7.1 nvidia-nccl-cu12==2.27.3
          nvidia-nvjitlink-cu12==12.8.93 nvidia-nvtx-cu12==12.8.90 triton==3.4.0
      linux-aarch64: {variant: cpu, python: 3.9-3.13 3.13t, glibc: 2.28}
      win-64: {variant: cpu, python: 3.9-3.13 3.13t}
      osx-arm64: {variant: cpu, python: 3.9-3.13 3.13t, mps: true}
  - torch: 2.9.0
    released: 2025-10-15
    evidence: wheel
    wheels:
      linux-64:
        variant: cu128
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 70 75 80 86 90 100 120
        cudnn: 9.10.2.21
        pins: >-
          nvidia-cublas-cu12==12.8.4.1 nvidia-cuda-cupti-cu12==12.8.90 nvidia-cuda-nvrtc-cu12==12.8.93
          nvidia-cuda-runtime-cu12==12.8.90 nvidia-cudnn-cu12==9.10.2.21 nvidia-cufft-cu12==11.3.3.83
          nvidia-cufile-cu12==1.13.1.3 nvidia-curand-cu12==10.3.9.90 nvidia-cusolver-cu12==11.7.3.90
          nvidia-cusparse-cu12==12.5.8.93 nvidia-cusparselt-cu12==0.7.1 nvidia-nccl-cu12==2.27.5
          nvidia-nvjitlink-cu12==12.8.93 nvidia-nvshmem-cu12==3.3.20 nvidia-nvtx-cu12==12.8.90 triton==3.5.0
      linux-aarch64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, glibc: 2.28}
      win-64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, mps: true}
  - torch: 2.9.1
    released: 2025-11-12
    evidence: wheel
    wheels:
      linux-64:
        variant: cu128
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 70 75 80 86 90 100 120
        cudnn: 9.10.2.21
        pins: >-
          nvidia-cublas-cu12==12.8.4.1 nvidia-cuda-cupti-cu12==12.8.90 nvidia-cuda-nvrtc-cu12==12.8.93
          nvidia-cuda-runtime-cu12==12.8.90 nvidia-cudnn-cu12==9.10.2.21 nvidia-cufft-cu12==11.3.3.83
          nvidia-cufile-cu12==1.13.1.3 nvidia-curand-cu12==10.3.9.90 nvidia-cusolver-cu12==11.7.3.90
          nvidia-cusparse-cu12==12.5.8.93 nvidia-cusparselt-cu12==0.7.1 nvidia-nccl-cu12==2.27.5
          nvidia-nvjitlink-cu12==12.8.93 nvidia-nvshmem-cu12==3.3.20 nvidia-nvtx-cu12==12.8.90 triton==3.5.1
      linux-aarch64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, glibc: 2.28}
      win-64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, mps: true}
  - torch: 2.10.0
    released: 2026-01-21
    evidence: wheel
    wheels:
      linux-64:
        variant: cu128
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 70 75 80 86 90 100 120
        cudnn: 9.10.2.21
        pins: >-
          cuda-bindings==12.9.4 nvidia-cublas-cu12==12.8.4.1 nvidia-cuda-cupti-cu12==12.8.90
          nvidia-cuda-nvrtc-cu12==12.8.93 nvidia-cuda-runtime-cu12==12.8.90 nvidia-cudnn-cu12==9.10.2.21
          nvidia-cufft-cu12==11.3.3.83 nvidia-cufile-cu12==1.13.1.3 nvidia-curand-cu12==10.3.9.90
          nvidia-cusolver-cu12==11.7.3.90 nvidia-cusparse-cu12==12.5.8.93 nvidia-cusparselt-cu12==0.7.1
          nvidia-nccl-cu12==2.27.5 nvidia-nvjitlink-cu12==12.8.93 nvidia-nvshmem-cu12==3.4.5 nvidia-nvtx-cu12==12.8.90
          triton==3.6.0
      linux-aarch64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, glibc: 2.28}
      win-64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, mps: true}
  - torch: 2.11.0
    released: 2026-03-23
    evidence: wheel
    wheels:
      linux-64:
        variant: cu130
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.19.0.56
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.2 nvidia-cudnn-cu13==9.19.0.56 nvidia-cusparselt-cu13==0.8.0
          nvidia-nccl-cu13==2.28.9 nvidia-nvshmem-cu13==3.4.5 triton==3.6.0
      linux-aarch64:
        variant: cu130
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.19.0.56
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.2 nvidia-cudnn-cu13==9.19.0.56 nvidia-cusparselt-cu13==0.8.0
          nvidia-nccl-cu13==2.28.9 nvidia-nvshmem-cu13==3.4.5 triton==3.6.0
      win-64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, mps: true}
  - torch: 2.12.0
    released: 2026-05-13
    evidence: wheel
    wheels:
      linux-64:
        variant: cu130
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.20.0.48
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.2 nvidia-cublas<=13.1.1.3,>=13.1.0.3
          nvidia-cudnn-cu13==9.20.0.48 nvidia-cusparselt-cu13==0.8.1 nvidia-nccl-cu13==2.29.7
          nvidia-nvshmem-cu13==3.4.5 triton==3.7.0
      linux-aarch64:
        variant: cu130
        python: 3.10-3.14 3.13t 3.14t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.20.0.48
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.2 nvidia-cublas<=13.1.1.3,>=13.1.0.3
          nvidia-cudnn-cu13==9.20.0.48 nvidia-cusparselt-cu13==0.8.1 nvidia-nccl-cu13==2.29.7
          nvidia-nvshmem-cu13==3.4.5 triton==3.7.0
      win-64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.13t 3.14t, mps: true}
  - torch: 2.12.1
    released: 2026-06-17
    evidence: wheel
    wheels:
      linux-64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.20.0.48
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.2 nvidia-cublas<=13.1.1.3,>=13.1.0.3
          nvidia-cudnn-cu13==9.20.0.48 nvidia-cusparselt-cu13==0.8.1 nvidia-nccl-cu13==2.29.7
          nvidia-nvshmem-cu13==3.4.5 triton==3.7.1
      linux-aarch64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.20.0.48
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.2 nvidia-cublas<=13.1.1.3,>=13.1.0.3
          nvidia-cudnn-cu13==9.20.0.48 nvidia-cusparselt-cu13==0.8.1 nvidia-nccl-cu13==2.29.7
          nvidia-nvshmem-cu13==3.4.5 triton==3.7.1
      win-64: {variant: cpu, python: 3.10-3.14 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.14t, mps: true}
  - torch: 2.13.0
    released: 2026-07-08
    evidence: wheel
    wheels:
      linux-64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.20.0.48
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.3 nvidia-cudnn-cu13==9.20.0.48 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.29.7 nvidia-nvshmem-cu13==3.4.5 triton==3.7.1
      linux-aarch64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.20.0.48
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.3 nvidia-cudnn-cu13==9.20.0.48 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.29.7 nvidia-nvshmem-cu13==3.4.5 triton==3.7.1
      win-64: {variant: cpu, python: 3.10-3.14 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.14t, mps: true}
  - torch: 2.14.0
    released: 2026-09-02
    evidence: wheel
    wheels:
      linux-64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.24.0.43
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.3 nvidia-cudnn-cu13==9.24.0.43 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.30.7 nvidia-nvshmem-cu13==3.4.5 triton~=3.8.0
      linux-aarch64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.24.0.43
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.3 nvidia-cudnn-cu13==9.24.0.43 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.30.7 nvidia-nvshmem-cu13==3.4.5 triton~=3.8.0
      win-64: {variant: cpu, python: 3.10-3.14 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.14t, mps: true}
  - torch: 2.14.1
    released: 2026-09-30
    evidence: wheel
    wheels:
      linux-64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.24.0.43
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.3 nvidia-cudnn-cu13==9.24.0.43 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.30.7 nvidia-nvshmem-cu13==3.4.5 triton~=3.8.0
      linux-aarch64:
        variant: cu130
        python: 3.10-3.14 3.14t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.24.0.43
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.0.3 nvidia-cudnn-cu13==9.24.0.43 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.30.7 nvidia-nvshmem-cu13==3.4.5 triton~=3.8.0
      win-64: {variant: cpu, python: 3.10-3.14 3.14t}
      osx-arm64: {variant: cpu, python: 3.10-3.14 3.14t, mps: true}
  - torch: 2.15.0
    released: 2026-10-28
    evidence: wheel
    wheels:
      linux-64:
        variant: cu132
        python: 3.11-3.15 3.14t 3.15t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.26.0.51
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.2.2 nvidia-cudnn-cu13==9.26.0.51 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.30.7 nvidia-nvshmem-cu13==3.7.2 triton~=3.9.0
      linux-aarch64:
        variant: cu132
        python: 3.11-3.15 3.14t 3.15t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.26.0.51
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.2.2 nvidia-cudnn-cu13==9.26.0.51 nvidia-cusparselt-cu13==0.8.1
          nvidia-nccl-cu13==2.30.7 nvidia-nvshmem-cu13==3.7.2 triton~=3.9.0
      win-64: {variant: cpu, python: 3.11-3.15 3.14t 3.15t}
      osx-arm64: {variant: cpu, python: 3.11-3.15 3.14t 3.15t, mps: true}
  - torch: 2.16.0
    released: 2026-12-17
    evidence: wheel
    wheels:
      linux-64:
        variant: cu132
        python: 3.11-3.15 3.14t 3.15t
        glibc: 2.28
        sm: 75 80 86 90 100 120
        cudnn: 9.28.1.4
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.2.2 nvidia-cublas==13.4.3.11 nvidia-cudnn-cu13==9.28.1.4
          nvidia-cusolver==12.2.0.11 nvidia-cusparselt-cu13==0.8.1.post1 nvidia-nccl-cu13==2.32.3
          nvidia-nvshmem-cu13==3.8.0 triton~=3.9.0
      linux-aarch64:
        variant: cu132
        python: 3.11-3.15 3.14t 3.15t
        glibc: 2.28
        sm: 80 90 100 110 120
        cudnn: 9.28.1.4
        pins: >-
          cuda-bindings<14,>=13.0.3 cuda-toolkit==13.2.2 nvidia-cublas==13.4.3.11 nvidia-cudnn-cu13==9.28.1.4
          nvidia-cusolver==12.2.0.11 nvidia-cusparselt-cu13==0.8.1.post1 nvidia-nccl-cu13==2.32.3
          nvidia-nvshmem-cu13==3.8.0 triton~=3.9.0
      win-64: {variant: cpu, python: 3.11-3.15 3.14t 3.15t}
      osx-arm64: {variant: cpu, python: 3.11-3.15 3.14t 3.15t, mps: true}

pypi_companions:
  torchvision:
    - {version: 0.8.0, released: 2020-10-27, torch: "==1.7.0", variants: {linux-64: cpu}, evidence: wheel}
    - {version: 0.8.1, released: 2020-10-27, torch: "==1.7.0", variants: {linux-64: cu102}, evidence: wheel}
    - {version: 0.8.2, released: 2020-12-10, torch: "==1.7.1", variants: {linux-64: cu102}, evidence: wheel}
    - {version: 0.9.0, released: 2021-03-04, torch: "==1.8.0", variants: {linux-64: cu102, win-64: cpu}, evidence: wheel}
    - {version: 0.9.1, released: 2021-03-25, torch: "==1.8.1", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu}, evidence: wheel}
    - {version: 0.10.0, released: 2021-06-15, torch: "==1.9.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.10.1, released: 2021-09-20, torch: "==1.9.1", variants: {linux-64: cu102, win-64: cpu}, evidence: wheel}
    - {version: 0.11.0, released: 2021-10-21, torch: "==1.10.0", variants: {linux-64: cu102, win-64: cpu}, evidence: wheel}
    - {version: 0.11.1, released: 2021-10-21, torch: "==1.10.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu}, evidence: wheel}
    - {version: 0.11.2, released: 2021-12-15, torch: "==1.10.1", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.11.3, released: 2022-01-27, torch: "==1.10.2", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.12.0, released: 2022-03-10, torch: "==1.11.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.13.0, released: 2022-06-28, torch: "==1.12.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.13.1, released: 2022-08-05, torch: "==1.12.1", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.14.0, released: 2022-10-28, torch: "==1.13.0", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.14.1, released: 2022-12-15, torch: "==1.13.1", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.15.0, released: 2023-03-15, torch: "==2.0.0", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.15.1, released: 2023-03-15, torch: "==2.0.0", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.15.2, released: 2023-05-08, torch: "==2.0.1", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.16.0, released: 2023-10-04, torch: "==2.1.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.16.1, released: 2023-11-15, torch: "==2.1.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.16.2, released: 2023-12-14, torch: "==2.1.2", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.17.0, released: 2024-01-30, torch: "==2.2.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.17.1, released: 2024-02-22, torch: "==2.2.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.17.2, released: 2024-03-27, torch: "==2.2.2", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.18.0, released: 2024-04-24, torch: "==2.3.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.18.1, released: 2024-06-05, torch: "==2.3.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.19.0, released: 2024-07-24, torch: "==2.4.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.19.1, released: 2024-09-04, torch: "==2.4.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.20.0, released: 2024-10-17, torch: "==2.5.0", variants: {linux-64: cu124, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.20.1, released: 2024-10-29, torch: "==2.5.1", variants: {linux-64: cu124, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.21.0, released: 2025-01-29, torch: "==2.6.0", variants: {linux-64: cu124, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.22.0, released: 2025-04-23, torch: "==2.7.0", variants: {linux-64: cu126, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.22.1, released: 2025-06-04, torch: "==2.7.1", variants: {linux-64: cu126, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.23.0, released: 2025-08-06, torch: "==2.8.0", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.24.0, released: 2025-10-15, torch: "==2.9.0", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.24.1, released: 2025-11-12, torch: "==2.9.1", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.25.0, released: 2026-01-21, torch: "==2.10.0", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.26.0, released: 2026-03-23, torch: "==2.11.0", variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.27.0, released: 2026-05-13, torch: "==2.12.0", variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.27.1, released: 2026-06-17, torch: "==2.12.1", variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.28.0, released: 2026-07-08, torch: "==2.13.0", variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.29.0, released: 2026-09-02, torch: "==2.14.0", variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.29.1, released: 2026-09-30, torch: ">=2.14.0", variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.29.2, released: 2026-10-28, torch: ">=2.14.0", variants: {linux-64: cu132, linux-aarch64: cu132, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
  torchaudio:
    - {version: 0.7.0, released: 2020-10-27, torch: "==1.7.0", variants: {linux-64: cpu}, evidence: wheel}
    - {version: 0.7.2, released: 2020-12-10, torch: "==1.7.1", variants: {linux-64: cpu}, evidence: wheel}
    - {version: 0.8.0, released: 2021-03-04, torch: "==1.8.0", variants: {linux-64: cpu, win-64: cpu}, evidence: wheel}
    - {version: 0.8.1, released: 2021-03-25, torch: "==1.8.1", variants: {linux-64: cpu, win-64: cpu}, evidence: wheel}
    - {version: 0.9.0, released: 2021-06-15, torch: "==1.9.0", variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.9.1, released: 2021-09-20, torch: "==1.9.1", variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.10.0, released: 2021-10-21, torch: "==1.10.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu}, evidence: wheel}
    - {version: 0.10.1, released: 2021-12-15, torch: "==1.10.1", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.10.2, released: 2022-01-27, torch: "==1.10.2", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.11.0, released: 2022-03-10, torch: "==1.11.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.12.0, released: 2022-06-28, torch: "==1.12.0", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.12.1, released: 2022-08-05, torch: "==1.12.1", variants: {linux-64: cu102, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.13.0, released: 2022-10-28, torch: "==1.13.0", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.13.1, released: 2022-12-15, torch: "==1.13.1", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.0.0, released: 2023-03-15, torch: "==2.0.0", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.0.1, released: 2023-03-15, torch: "==2.0.0", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.0.2, released: 2023-05-08, torch: "==2.0.1", variants: {linux-64: cu117, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.1.0, released: 2023-10-04, torch: "==2.1.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.1.1, released: 2023-11-15, torch: "==2.1.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.1.2, released: 2023-12-14, torch: "==2.1.2", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.2.0, released: 2024-01-30, torch: "==2.2.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.2.1, released: 2024-02-22, torch: "==2.2.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.2.2, released: 2024-03-27, torch: "==2.2.2", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.3.0, released: 2024-04-24, torch: "==2.3.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.3.1, released: 2024-06-05, torch: "==2.3.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.4.0, released: 2024-07-24, torch: "==2.4.0", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.4.1, released: 2024-09-04, torch: "==2.4.1", variants: {linux-64: cu121, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.5.0, released: 2024-10-17, torch: "==2.5.0", variants: {linux-64: cu124, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.5.1, released: 2024-10-29, torch: "==2.5.1", variants: {linux-64: cu124, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.6.0, released: 2025-01-29, torch: "==2.6.0", variants: {linux-64: cu124, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.7.0, released: 2025-04-23, torch: "==2.7.0", variants: {linux-64: cu126, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.7.1, released: 2025-06-04, torch: "==2.7.1", variants: {linux-64: cu126, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.8.0, released: 2025-08-06, torch: "==2.8.0", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.9.0, released: 2025-10-15, torch: "==2.9.0", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.9.1, released: 2025-11-12, torch: "==2.9.1", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.10.0, released: 2026-01-21, torch: "==2.10.0", variants: {linux-64: cu128, linux-aarch64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.11.0, released: 2026-03-23, variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 2.11.1, released: 2026-10-28, torch: ">=2.11", variants: {linux-64: cu132, linux-aarch64: cu132, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
  torchcodec:
    - {version: 0.0.3, released: 2024-08-15, variants: {linux-64: cpu}, evidence: wheel}
    - {version: 0.1.0, released: 2024-11-20, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.1.1, released: 2024-12-04, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.2.0, released: 2025-02-05, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.2.1, released: 2025-03-12, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.3.0, released: 2025-04-24, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.4.0, released: 2025-05-16, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.5, released: 2025-07-23, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.6.0, released: 2025-08-07, variants: {linux-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.7.0, released: 2025-09-08, variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.8.0, released: 2025-10-16, variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.8.1, released: 2025-10-28, variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.9.0, released: 2025-12-04, variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.9.1, released: 2025-12-10, variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.10.0, released: 2026-01-22, variants: {linux-64: cpu, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.11.0, released: 2026-03-24, variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.11.1, released: 2026-04-14, variants: {linux-64: cpu, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.12.0, released: 2026-05-14, variants: {linux-64: cpu, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.13.0, released: 2026-05-21, variants: {linux-64: cpu, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.14.0, released: 2026-06-03, variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.15.0, released: 2026-07-15, variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.16.0, released: 2026-08-13, variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 0.17.0, released: 2026-09-30, variants: {linux-64: cu130, linux-aarch64: cu130, win-64: cpu, osx-arm64: cpu}, evidence: wheel}
    - {version: 1.0.0, released: 2026-12-02, variants: {linux-64: cu132, linux-aarch64: cu132, win-64: cpu, osx-arm64: cpu}, evidence: wheel}

# The builds and companions on PyTorch's index that the tables above lack.
index_wheels: []

index_companions: {}
