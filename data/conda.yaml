# yaml-language-server: $schema=schemas/conda.json
#
# The conda half of the compatibility matrix. docs/reference/conda.md says how it is used; compat_matrix.yaml explains
# `evidence`, and holds the drivers, GPUs and known issues of both halves.
format: 1

sources:
  feedstock: conda-forge/pytorch-cpu-feedstock, history of main to 74dd3d46, .ci_support/ and recipe/
  records: conda-forge's package records, on a partial mirror
  pytorch-records: The pytorch channel's linux-64 records to 2.1.0, as saved in conda/rattler at 92dc7743
  builder: pytorch/builder, branches lts/release/1.8 to release/2.5, conda/ and common/install_cuda.sh
  test-infra: pytorch/test-infra, branches release/2.2 to release/2.5, tools/scripts/generate_binary_build_matrix.py
  linux: Deduced from the same release's Linux builds and wheels

# The channels that build pytorch. `naming` matches the build strings of their pytorch packages.
# `surveyed_to` is the last release whose builds are all listed below; a `frozen` channel gets no more.
channels:
  conda-forge: {naming: "^(cpu|cuda[0-9]+)", surveyed_to: 2.13.0, evidence: documented, source: [feedstock]}
  pytorch: {naming: "^py3\\.[0-9]+_", surveyed_to: 2.5.1, frozen: true, evidence: documented, source: [builder]}

# Channels that anyone can reach by name. An entry for one of them in .condarc is a mirror; for any other, its home.
public_channels: [conda-forge, pytorch, nvidia, bioconda, pyg, rapidsai, huggingface, xformers]

# The packages that hold torch's own compiled code, and those that only select a flavour of it.
torch_packages: [pytorch, libtorch]
selectors: [pytorch-gpu, pytorch-cpu, pytorch-cuda, pytorch-mutex, cpuonly]
# The packages whose version is the CUDA version of an environment, and those that are cuDNN.
cuda_packages: [cuda-version, cudatoolkit, pytorch-cuda]
cudnn_packages: [libcudnn, cudnn]
# PyPI's copies of the libraries that a conda build of torch brings itself.
cuda_wheels: "nvidia-(cublas|cuda-(cupti|nvrtc|runtime)|cudnn|cufft|cufile|curand|cusolver|cusparse|cusparselt|nccl|nvjitlink|nvshmem|nvtx)(-cu[0-9]+)?|cuda-toolkit|pytorch-triton"
# conda-forge's Jetson builds share their build strings with those for Arm servers, and have other kernels.
constraints: ["arm-variant * sbsa"]

# Which builds were made. For conda-forge this is its CI's configuration, which does not prove each upload.
# `explain` and `check` go by this table; `lock` goes by the channel's records.
builds:
  - {channel: conda-forge, torch: [1.7.1], platforms: [linux-64], variants: [cpu, cu92, cu101, cu102, cu110], python: 3.6-3.9, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.7.1], platforms: [win-64], variants: [cpu], python: 3.6-3.9, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.8.0, 1.9.0, 1.9.1], platforms: [linux-64], variants: [cpu, cu102, cu110, cu111, cu112], python: 3.6-3.9, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.8.0, 1.9.0, 1.9.1, 1.10.0, 1.10.1, 1.10.2], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.9, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.8.0], platforms: [win-64], variants: [cpu, cu111, cu112], python: 3.6-3.9, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.10.0, 1.10.1, 1.10.2], platforms: [linux-64], variants: [cpu, cu102, cu110, cu111, cu112], python: 3.7-3.9, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.11.0, 1.12.0, 1.12.1], platforms: [linux-64], variants: [cpu, cu102, cu110, cu111, cu112], python: 3.7-3.10, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.11.0, 1.12.0, 1.12.1], platforms: [osx-arm64], variants: [cpu], python: 3.8-3.10, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.12.0, 1.12.1], platforms: [linux-aarch64], variants: [cpu], python: 3.7-3.10, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.13.0, 1.13.1], platforms: [linux-64], variants: [cpu, cu112], python: 3.8-3.11, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.13.0, 1.13.1, 2.0.0], platforms: [linux-aarch64], variants: [cpu], python: 3.8-3.11, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [1.13.0, 1.13.1, 2.0.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.11, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.0.0], platforms: [linux-64], variants: [cpu, cu112, cu118, cu120], python: 3.8-3.11, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.1.0, 2.1.2], platforms: [linux-64], variants: [cpu, cu112, cu118, cu120], python: 3.8-3.12, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.1.0], platforms: [linux-aarch64], variants: [cpu], python: 3.8-3.12, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.1.0, 2.1.2, 2.3.0, 2.3.1, 2.4.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.12, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.1.2], platforms: [linux-aarch64], variants: [cpu, cu112, cu120], python: 3.8-3.12, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.3.0, 2.3.1, 2.4.0], platforms: [linux-64], variants: [cpu, cu118, cu120], python: 3.8-3.12, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.3.0, 2.3.1, 2.4.0], platforms: [linux-aarch64], variants: [cpu, cu120], python: 3.8-3.12, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.4.1], platforms: [linux-64], variants: [cpu, cu118, cu120], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.4.1], platforms: [linux-aarch64], variants: [cpu, cu120], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.4.1, 2.5.1, 2.6.0, 2.7.0, 2.7.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.5.1], platforms: [linux-64], variants: [cpu, cu118, cu120, cu126], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.5.1], platforms: [linux-aarch64], variants: [cpu, cu120, cu126], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.5.1], platforms: [win-64], variants: [cpu, cu126], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.6.0, 2.7.0], platforms: [linux-64, linux-aarch64, win-64], variants: [cpu, cu126], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.7.1], platforms: [linux-64, linux-aarch64], variants: [cpu, cu126, cu129], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.7.1], platforms: [win-64], variants: [cpu, cu126, cu128], python: 3.9-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.8.0, 2.9.1], platforms: [linux-64, linux-aarch64], variants: [cpu, cu129], python: 3.10-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.8.0, 2.9.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.8.0, 2.9.1], platforms: [win-64], variants: [cpu, cu128], python: 3.10-3.13, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.10.0, 2.11.0, 2.12.0, 2.12.1, 2.13.0], platforms: [linux-64, linux-aarch64], variants: [cpu, cu129, cu130], python: 3.10-3.14, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.10.0, 2.11.0, 2.12.0, 2.12.1, 2.13.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.10-3.14, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.10.0, 2.11.0, 2.12.0, 2.12.1, 2.13.0], platforms: [win-64], variants: [cpu, cu128, cu130], python: 3.10-3.14, evidence: documented, source: [feedstock]}
  - {channel: conda-forge, torch: [2.14.1], platforms: [linux-64], variants: [cpu], python: 3.13, evidence: documented, source: [records]}

  - {channel: pytorch, torch: [1.7.0], platforms: [linux-64], variants: [cpu, cu92, cu101, cu102, cu110], python: 3.6-3.8, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.7.0], platforms: [win-64], variants: [cpu, cu101, cu102, cu110], python: 3.6-3.8, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.7.1], platforms: [linux-64], variants: [cpu, cu92, cu101, cu102, cu110], python: 3.6-3.9, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.7.1], platforms: [win-64], variants: [cpu, cu101, cu102, cu110], python: 3.6-3.9, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.8.0, 1.8.1], platforms: [linux-64], variants: [cpu, cu101, cu102, cu111], python: 3.6-3.9, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.8.0, 1.8.1], platforms: [win-64], variants: [cpu, cu101, cu102, cu111], python: 3.6-3.9, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.9.0, 1.9.1], platforms: [linux-64], variants: [cpu, cu102, cu111], python: 3.6-3.9, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.9.0, 1.9.1], platforms: [win-64], variants: [cpu, cu102, cu111], python: 3.6-3.9, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.10.0, 1.10.1, 1.10.2], platforms: [linux-64], variants: [cpu, cu102, cu111, cu113], python: 3.6-3.9, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.10.0, 1.10.1, 1.10.2], platforms: [win-64], variants: [cpu, cu102, cu111, cu113], python: 3.6-3.9, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.11.0], platforms: [linux-64], variants: [cpu, cu102, cu111, cu113, cu115], python: 3.7-3.10, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.11.0], platforms: [win-64], variants: [cpu, cu113, cu115], python: 3.7-3.10, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.12.0, 1.12.1], platforms: [linux-64], variants: [cpu, cu102, cu113, cu116], python: 3.7-3.10, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.12.0, 1.12.1], platforms: [win-64], variants: [cpu, cu113, cu116], python: 3.7-3.10, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.13.0, 1.13.1], platforms: [linux-64], variants: [cpu, cu116, cu117], python: 3.7-3.10, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [1.13.0, 1.13.1], platforms: [win-64], variants: [cpu, cu116, cu117], python: 3.7-3.10, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.0.0], platforms: [linux-64], variants: [cpu, cu117, cu118], python: 3.8-3.10, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [2.0.0], platforms: [win-64], variants: [cpu, cu117, cu118], python: 3.8-3.10, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.0.1], platforms: [linux-64], variants: [cpu, cu117, cu118], python: 3.8-3.11, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [2.0.1], platforms: [win-64], variants: [cpu, cu117, cu118], python: 3.8-3.11, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.1.0], platforms: [linux-64], variants: [cpu, cu118, cu121], python: 3.8-3.11, evidence: documented, source: [pytorch-records]}
  - {channel: pytorch, torch: [2.1.0], platforms: [win-64], variants: [cpu, cu118, cu121], python: 3.8-3.11, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.1.1, 2.1.2], platforms: [linux-64], variants: [cpu, cu118, cu121], python: 3.8-3.11, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.1.1, 2.1.2], platforms: [win-64], variants: [cpu, cu118, cu121], python: 3.8-3.11, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1], platforms: [linux-64], variants: [cpu, cu118, cu121], python: 3.8-3.12, evidence: documented, source: [test-infra]}
  - {channel: pytorch, torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1], platforms: [win-64], variants: [cpu, cu118, cu121], python: 3.8-3.12, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.4.0, 2.4.1], platforms: [linux-64], variants: [cpu, cu118, cu121, cu124], python: 3.8-3.12, evidence: documented, source: [test-infra]}
  - {channel: pytorch, torch: [2.4.0, 2.4.1], platforms: [win-64], variants: [cpu, cu118, cu121, cu124], python: 3.8-3.12, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.5.0, 2.5.1], platforms: [linux-64], variants: [cpu, cu118, cu121, cu124], python: 3.9-3.12, evidence: documented, source: [test-infra]}
  - {channel: pytorch, torch: [2.5.0, 2.5.1], platforms: [win-64], variants: [cpu, cu118, cu121, cu124], python: 3.9-3.12, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [1.12.0, 1.12.1, 1.13.0, 1.13.1, 2.0.0], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.10, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.0.1, 2.1.0, 2.1.1, 2.1.2], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.11, evidence: reported, source: [linux]}
  - {channel: pytorch, torch: [2.2.0, 2.2.1, 2.2.2, 2.3.0, 2.3.1, 2.4.0, 2.4.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.8-3.12, evidence: documented, source: [test-infra]}
  - {channel: pytorch, torch: [2.5.0, 2.5.1], platforms: [osx-arm64], variants: [cpu, mps], python: 3.9-3.12, evidence: documented, source: [test-infra]}

# The kernels of each channel's CUDA builds. The first matching row counts; with none, they are unknown.
archs:
  conda-forge:
    - {variants: [cu92],         torch: "<1.11",  sm: 35 50 60 61 70,          ptx: 50, evidence: documented, source: [feedstock]}
    - {variants: [cu101, cu102], torch: "<1.11",  sm: 35 50 60 61 70 75,       ptx: 50, evidence: documented, source: [feedstock]}
    - {variants: [cu110],        torch: "<1.11",  sm: 35 50 60 61 70 75 80,    ptx: 50, evidence: documented, source: [feedstock]}
    - {variants: [cu111, cu112], torch: "<1.11",  sm: 35 50 60 61 70 75 80 86, ptx: 50, evidence: documented, source: [feedstock]}
    - {variants: [cu102],        torch: "<1.13",  sm: 35 50 60 61 70 75,       ptx: 75, evidence: documented, source: [feedstock]}
    - {variants: [cu110],        torch: "<1.13",  sm: 35 50 60 61 70 75 80,    ptx: 80, evidence: documented, source: [feedstock]}
    - {variants: [cu111, cu112], torch: "<2.2",   sm: 35 50 60 61 70 75 80 86, ptx: 86, evidence: documented, source: [feedstock]}
    - {variants: [cu118],        torch: "<2.6",   sm: 35 50 60 61 70 75 80 86 89, ptx: 89, evidence: documented, source: [feedstock]}
    - {variants: [cu120, cu126], torch: "<2.8",   sm: 50 60 61 70 75 80 86 89 90, ptx: 90, evidence: documented, source: [feedstock]}
    - {variants: [cu128, cu129], torch: "<2.14",  sm: 50 60 70 75 80 86 90 100 120, ptx: 120, evidence: documented, source: [feedstock]}
    - {variants: [cu130], torch: "==2.13.*", platform: linux-aarch64, sm: 75 80 86 87 90 100 110 120, ptx: 120, evidence: documented, source: [feedstock]}
    - {variants: [cu130],        torch: "<2.14",  sm: 75 80 86 90 100 110 120, ptx: 120, evidence: documented, source: [feedstock]}
  pytorch:
    - {variants: [cu92],         sm: 37 50 60 61 70,       ptx: 37, evidence: reported,   source: [builder]}
    - {variants: [cu101, cu102], sm: 37 50 60 61 70 75,    ptx: 37, evidence: documented, source: [builder]}
    - {variants: [cu110],        sm: 37 50 60 61 70 75 80, ptx: 37, evidence: reported,   source: [builder]}
    - {variants: [cu111, cu113, cu115, cu116, cu117], sm: 37 50 60 61 70 75 80 86, ptx: 37, evidence: documented, source: [builder]}
    - {variants: [cu118],        sm: 37 50 60 61 70 75 80 86 90, ptx: 37, evidence: documented, source: [builder]}
    - {variants: [cu121, cu124], sm: 50 60 61 70 75 80 86 90, evidence: documented, source: [builder]}

# The cuDNN inside a build. conda-forge's builds depend on a cuDNN package, so the solve decides theirs.
cudnn:
  pytorch:
    - {variants: [cu92, cu101], version: 7.6.3, evidence: documented, source: [pytorch-records]}
    - {variants: [cu102], version: 7.6.5, evidence: documented, source: [pytorch-records]}
    - {variants: [cu110], torch: "==1.7.0", version: 8.0.3, evidence: documented, source: [pytorch-records]}
    - {variants: [cu110, cu111], version: 8.0.5, evidence: documented, source: [pytorch-records]}
    - {variants: [cu113], torch: "<1.12", version: 8.2.0, evidence: documented, source: [pytorch-records]}
    - {variants: [cu113, cu115, cu116], version: 8.3.2, evidence: documented, source: [pytorch-records]}
    - {variants: [cu117], version: 8.5.0, evidence: documented, source: [pytorch-records]}
    - {variants: [cu118], torch: "<2.4", version: 8.7.0, evidence: documented, source: [pytorch-records, builder]}
    - {variants: [cu121], torch: "<2.4", version: 8.9.2, evidence: documented, source: [pytorch-records, builder]}
    - {variants: [cu118, cu121, cu124], version: 9.1.0, evidence: documented, source: [builder, test-infra]}
