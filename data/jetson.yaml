# yaml-language-server: $schema=schemas/jetson.json
#
# Where torch comes from for each JetPack, newest first. Evidence is as in compat_matrix.yaml.
# `example` is one wheel's address. A row with no `wheels` is served by PyTorch's own builds for linux-aarch64.
format: 1

sources:
  containers: dusty-nv/jetson-containers at dd206bfe
  guides: Ultralytics' Jetson guide, and NVIDIA's forum
  in-use: Addresses as public install scripts use them
  torch-cuda: torch/cuda/__init__.py of 2.16.0
  undeclared: pollen-robotics/microduck_rl#38, and public install scripts

jetpacks:
  - release: "7.2"
    capabilities: [8.7, 11.0]
    cuda: 13.2
    evidence: reported
    source: [containers, torch-cuda]
  - release: 7.0 and 7.1
    capabilities: [11.0]
    cuda: 13.0
    wheels: [https://pypi.jetson-ai-lab.io/sbsa/cu130]
    evidence: reported
    source: [containers, guides, in-use]
  - release: 6.1 to 6.2.2
    capabilities: [8.7]
    cuda: 12.6
    wheels: [https://developer.download.nvidia.com/compute/redist/jp/v61/pytorch/, https://pypi.jetson-ai-lab.io/jp6/cu126]
    example: https://developer.download.nvidia.com/compute/redist/jp/v61/pytorch/torch-2.5.0a0+872d972e41.nv24.08.17622132-cp310-cp310-linux_aarch64.whl
    evidence: reported
    source: [containers, guides, in-use]
  - release: "6.0"
    capabilities: [8.7]
    cuda: 12.2
    wheels: [https://developer.download.nvidia.com/compute/redist/jp/v60/pytorch/]
    evidence: reported
    source: [containers, guides, in-use]
  - release: 5.0.2 to 5.1.6
    capabilities: [7.2, 8.7]
    cuda: 11.4
    wheels: [https://developer.download.nvidia.com/compute/redist/jp/]
    example: https://developer.download.nvidia.com/compute/redist/jp/v512/pytorch/torch-2.1.0a0+41361538.nv23.06-cp38-cp38-linux_aarch64.whl
    evidence: reported
    source: [containers, guides, in-use]

# For a Jetson that no row above has.
older: {where: "NVIDIA's forum, under PyTorch for Jetson", evidence: reported, source: [guides]}

# What some of these wheels link, though neither they nor JetPack bring it.
undeclared: {libraries: [cuSPARSELt, cuDSS, NVPL], evidence: reported, source: [undeclared]}
