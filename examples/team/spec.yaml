# One lock for a whole team, from PyPI and conda-forge alone.
python: 3.11
wheels: pypi
packages: [torchvision, transformers]
groups:
  dev: [pytest, ruff]
env: {TOKENIZERS_PARALLELISM: false}
targets:
  cluster: {gpu: [A100, H100], driver: 535}
  # PyPI's torch for Windows has no CUDA. `gpu: RTX 5090, wheels: auto` takes a build from PyTorch's own index.
  desk: {gpu: cpu, platform: win-64}
  laptop: {gpu: mps}
  ci: {gpu: cpu, platform: linux-64, prefer: conda}
