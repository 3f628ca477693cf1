# Written by scripts/survey_imports.py; do not edit. docs/reference/neighbours.md has the method.
format: 1
date: 2026-12-29
torch: [2.0.1, 2.1.2, 2.2.2, 2.3.1, 2.4.1, 2.5.1, 2.6.0, 2.7.1, 2.8.0, 2.9.1, 2.10.0, 2.11.0, 2.12.1, 2.13.0, 2.14.1, 2.15.0, 2.16.0]
packages:
  accelerate:
    oldest: 1.12.0
    newest: 1.16.0
    drops: {'3.7': 0.21.0, '3.8': 1.1.0, '3.9': 1.11.0, '3.10': 1.16.0}
    needs: []
    runs:
    - {version: 1.12.0, torch: 2.0.1}
    - {version: 1.12.0, torch: 2.16.0}
    - {version: 1.14.0, torch: 2.0.1}
    - {version: 1.14.0, torch: 2.5.1}
    - {version: 1.15.0, torch: 2.0.1}
    - {version: 1.15.0, torch: 2.5.1}
    - {version: 1.16.0, torch: 2.6.0}
    - {version: 1.16.0, torch: 2.7.1}
    - {version: 1.16.0, torch: 2.15.0}
    - {version: 1.16.0, torch: 2.16.0}
  bitsandbytes:
    oldest: 0.35.4
    newest: 0.51.0
    drops: {'3.7': 0.45.1, '3.8': 0.46.0, '3.9': 0.49.0}
    needs:
    - {version: '>=0.47.0,<0.48.0', requires: packaging, failure: "ModuleNotFoundError: No module named 'packaging'", adds: true, torch: '>=2.2,<2.3'}
    - {version: '>=0.45.2,<0.45.3', requires: setuptools<82, failure: "ModuleNotFoundError: No module named 'pkg_resources'", adds: true, torch: '>=2.1,<2.2'}
    - {version: '>=0.45.4,<0.46.0', requires: setuptools<82, failure: "ModuleNotFoundError: No module named 'pkg_resources'", adds: true, torch: '>=2.1,<2.2'}
    - {version: '>=0.43.0,<0.45.2', requires: setuptools, failure: "ModuleNotFoundError: No module named 'setuptools'", adds: true, torch: '>=2.1,<2.6'}
    - {version: '>=0.38.1,<0.45.1', requires: triton<3.2, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: '>=0.38.1,<0.43.0', requires: setuptools, failure: "ModuleNotFoundError: No module named 'setuptools'", adds: true}
    - {version: '>=0.39.0,<0.42.0', requires: scipy, failure: "ModuleNotFoundError: No module named 'scipy'", adds: true}
    runs:
    - {version: 0.35.4, torch: 2.0.1}
    - {version: 0.35.4, torch: 2.16.0}
    - {version: 0.38.0, torch: 2.0.1}
    - {version: 0.38.0, torch: 2.16.0}
    - {version: 0.38.0.post1, torch: 2.1.2}
    - {version: 0.38.0.post1, torch: 2.16.0}
    - {version: 0.38.0.post2, torch: 2.1.2}
    - {version: 0.38.0.post2, torch: 2.16.0}
    - {version: 0.38.1, torch: 2.0.1}
    - {version: 0.38.1, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.38.1, torch: 2.2.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.38.1, torch: 2.4.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.38.1, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.38.1, torch: 2.6.0, failure: "ModuleNotFoundError: No module named 'triton.ops'", culprit: triton==3.2.0}
    - {version: 0.38.1, torch: 2.8.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.38.1, torch: 2.16.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.39.0, torch: 2.0.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'"}}
    - {version: 0.39.0, torch: 2.1.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.39.0, torch: 2.2.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.39.0, torch: 2.5.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.39.1, torch: 2.0.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'"}}
    - {version: 0.39.1, torch: 2.1.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.39.1, torch: 2.2.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.39.1, torch: 2.5.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.40.0.post1, torch: 2.0.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'"}}
    - {version: 0.40.0.post1, torch: 2.1.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.40.0.post1, torch: 2.2.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.40.0.post1, torch: 2.4.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.40.0.post1, torch: 2.5.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.40.0.post1, torch: 2.6.0, failure: "ModuleNotFoundError: No module named 'triton.ops'", culprit: triton==3.2.0}
    - {version: 0.40.0.post1, torch: 2.8.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.40.0.post1, torch: 2.16.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.41.3.post2, torch: 2.0.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'"}}
    - {version: 0.41.3.post2, torch: 2.1.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.41.3.post2, torch: 2.2.2, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.41.3.post2, torch: 2.4.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.41.3.post2, torch: 2.5.1, remedies: {scipy: "ModuleNotFoundError: No module named 'scipy'", setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.41.3.post2, torch: 2.6.0, failure: "ModuleNotFoundError: No module named 'triton.ops'", culprit: triton==3.2.0}
    - {version: 0.41.3.post2, torch: 2.8.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.41.3.post2, torch: 2.16.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.42.0, torch: 2.0.1}
    - {version: 0.42.0, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.42.0, torch: 2.2.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.42.0, torch: 2.3.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.42.0, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.42.0, torch: 2.6.0, failure: "ModuleNotFoundError: No module named 'triton.ops'", culprit: triton==3.2.0}
    - {version: 0.42.0, torch: 2.7.1, failure: "ModuleNotFoundError: No module named 'triton.ops'", culprit: triton==3.3.1}
    - {version: 0.43.0, torch: 2.0.1}
    - {version: 0.43.0, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.0, torch: 2.2.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.0, torch: 2.3.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.0, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.0, torch: 2.6.0, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.2.0}
    - {version: 0.43.0, torch: 2.7.1, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.3.1}
    - {version: 0.43.2, torch: 2.0.1}
    - {version: 0.43.2, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.2, torch: 2.2.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.2, torch: 2.3.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.2, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.2, torch: 2.6.0, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.2.0}
    - {version: 0.43.2, torch: 2.7.1, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.3.1}
    - {version: 0.43.3, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.43.3, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.44.0, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.44.0, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.0, torch: 2.0.1}
    - {version: 0.45.0, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.0, torch: 2.2.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.0, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.0, torch: 2.6.0, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.2.0}
    - {version: 0.45.0, torch: 2.7.1, failure: 'RuntimeError: 0 active drivers ([])'}
    - {version: 0.45.0, torch: 2.8.0, failure: "ModuleNotFoundError: No module named 'triton.ops'", culprit: triton==3.4.0}
    - {version: 0.45.0, torch: 2.10.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.45.0, torch: 2.16.0, failure: "ModuleNotFoundError: No module named 'triton.ops'"}
    - {version: 0.45.1, torch: 2.1.2, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.1, torch: 2.4.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.1, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.45.1, torch: 2.6.0, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.2.0}
    - {version: 0.45.1, torch: 2.7.1, failure: 'RuntimeError: 0 active drivers ([])'}
    - {version: 0.45.1, torch: 2.8.0}
    - {version: 0.45.1, torch: 2.9.1}
    - {version: 0.45.1, torch: 2.16.0}
    - {version: 0.45.2, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 0.45.2, torch: 2.2.2}
    - {version: 0.45.2, torch: 2.3.1}
    - {version: 0.45.2, torch: 2.4.1}
    - {version: 0.45.2, torch: 2.5.1}
    - {version: 0.45.2, torch: 2.7.1}
    - {version: 0.45.3, torch: 2.0.1}
    - {version: 0.45.3, torch: 2.16.0}
    - {version: 0.45.4, torch: 2.0.1}
    - {version: 0.45.4, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 0.45.5, torch: 2.0.1}
    - {version: 0.45.5, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 0.46.0, torch: 2.2.2}
    - {version: 0.46.0, torch: 2.3.1}
    - {version: 0.46.0, torch: 2.4.1}
    - {version: 0.46.0, torch: 2.8.0}
    - {version: 0.46.0, torch: 2.9.1}
    - {version: 0.46.0, torch: 2.16.0}
    - {version: 0.46.1, torch: 2.2.2}
    - {version: 0.47.0, torch: 2.2.2, remedies: {packaging: "ModuleNotFoundError: No module named 'packaging'"}}
    - {version: 0.49.0, torch: 2.3.1}
    - {version: 0.49.0, torch: 2.4.1}
    - {version: 0.49.0, torch: 2.9.1}
    - {version: 0.49.0, torch: 2.16.0}
    - {version: 0.49.1, torch: 2.3.1}
    - {version: 0.49.2, torch: 2.3.1}
    - {version: 0.50.0, torch: 2.4.1}
    - {version: 0.50.0, torch: 2.5.1}
    - {version: 0.50.1, torch: 2.4.1}
    - {version: 0.50.1, torch: 2.5.1}
    - {version: 0.50.2, torch: 2.4.1}
    - {version: 0.50.2, torch: 2.5.1}
    - {version: 0.51.0, torch: 2.6.0}
    - {version: 0.51.0, torch: 2.7.1}
    - {version: 0.51.0, torch: 2.15.0}
    - {version: 0.51.0, torch: 2.16.0}
  botorch:
    oldest: 0.18.1
    newest: 0.18.1
    drops: {'3.7': 0.7.0, '3.8': 0.9.1, '3.9': 0.11.0, '3.10': 0.17.0}
    needs: []
    runs:
    - {version: 0.18.1, torch: 2.4.1}
    - {version: 0.18.1, torch: 2.5.1}
    - {version: 0.18.1, torch: 2.11.0}
    - {version: 0.18.1, torch: 2.13.0}
    - {version: 0.18.1, torch: 2.14.1}
    - {version: 0.18.1, torch: 2.15.0}
  captum:
    oldest: 0.9.0
    newest: 0.9.0
    drops: {'3.7': 0.8.0, '3.8': 0.8.0, '3.9': 0.9.0}
    needs: []
    runs:
    - {version: 0.9.0, torch: 2.3.1}
    - {version: 0.9.0, torch: 2.5.1}
    - {version: 0.9.0, torch: 2.11.0}
    - {version: 0.9.0, torch: 2.16.0}
  datasets:
    oldest: 5.2.0
    newest: 5.2.0
    drops: {'3.7': 2.14.0, '3.8': 3.2.0, '3.9': 4.6.0}
    needs: []
    runs:
    - {version: 5.2.0, torch: 2.0.1}
    - {version: 5.2.0, torch: 2.16.0}
  diffusers:
    oldest: 0.36.0
    newest: 0.43.0
    drops: {'3.7': 0.22.0, '3.8': 0.37.0, '3.9': 0.37.0, '3.10': 0.42.0}
    needs:
    - {version: '>=0.41.0', requires: torch>=2.6, failure: 'ImportError: DDPMScheduler requires `torch>=2.6` but a compatible version was not found in your environment'}
    - {version: '>=0.39.0,<0.41.0', requires: torch>=2.5, failure: 'ValueError: infer_schema(func): Parameter q has unsupported type torch.Tensor'}
    - {version: '>=0.36.0,<0.39.0', requires: torch>=2.3, failure: "AttributeError: module 'torch' has no attribute 'xpu'"}
    - {version: '>=0.37.0,<0.39.0', requires: torch!=2.4.*, failure: 'ValueError: infer_schema(func): Parameter q has unsupported type torch.Tensor'}
    runs:
    - {version: 0.36.0, torch: 2.0.1, failure: "AttributeError: module 'torch' has no attribute 'xpu'"}
    - {version: 0.36.0, torch: 2.2.2, failure: "AttributeError: module 'torch' has no attribute 'xpu'"}
    - {version: 0.36.0, torch: 2.3.1}
    - {version: 0.36.0, torch: 2.4.1}
    - {version: 0.36.0, torch: 2.9.1}
    - {version: 0.36.0, torch: 2.16.0}
    - {version: 0.37.0, torch: 2.4.1, failure: 'ValueError: infer_schema(func): Parameter q has unsupported type torch.Tensor'}
    - {version: 0.37.1, torch: 2.3.1}
    - {version: 0.37.1, torch: 2.4.1, failure: 'ValueError: infer_schema(func): Parameter q has unsupported type torch.Tensor'}
    - {version: 0.38.0, torch: 2.3.1}
    - {version: 0.39.0, torch: 2.3.1, failure: "ModuleNotFoundError: No module named 'torch.nn.attention.flex_attention'"}
    - {version: 0.39.0, torch: 2.4.1, failure: 'ValueError: infer_schema(func): Parameter q has unsupported type torch.Tensor'}
    - {version: 0.39.0, torch: 2.5.1}
    - {version: 0.40.0, torch: 2.5.1}
    - {version: 0.41.0, torch: 2.5.1, failure: "AttributeError: module 'torch' has no attribute 'accelerator'"}
    - {version: 0.43.0, torch: 2.0.1, failure: 'ImportError: DDPMScheduler requires `torch>=2.6` but a compatible version was not found in your environment'}
    - {version: 0.43.0, torch: 2.3.1, failure: 'ImportError: DDPMScheduler requires `torch>=2.6` but a compatible version was not found in your environment'}
    - {version: 0.43.0, torch: 2.5.1, failure: 'ImportError: DDPMScheduler requires `torch>=2.6` but a compatible version was not found in your environment'}
    - {version: 0.43.0, torch: 2.6.0}
    - {version: 0.43.0, torch: 2.7.1}
    - {version: 0.43.0, torch: 2.15.0}
    - {version: 0.43.0, torch: 2.16.0}
  e3nn:
    oldest: 0.6.0
    newest: 0.6.0
    drops: {'3.7': 0.6.0}
    needs: []
    runs:
    - {version: 0.6.0, torch: 2.2.2}
    - {version: 0.6.0, torch: 2.5.1}
    - {version: 0.6.0, torch: 2.10.0}
    - {version: 0.6.0, torch: 2.16.0}
  easyocr:
    oldest: 1.7.2
    newest: 1.7.2
    drops: {}
    needs: []
    runs:
    - {version: 1.7.2, torch: 2.0.1}
    - {version: 1.7.2, torch: 2.16.0}
  einops:
    oldest: 0.8.2
    newest: 0.8.2
    drops: {'3.7': 0.7.0, '3.8': 0.8.2}
    needs: []
    runs:
    - {version: 0.8.2, torch: 2.0.1}
    - {version: 0.8.2, torch: 2.16.0}
  ema-pytorch:
    oldest: 0.8.3
    newest: 0.8.3
    drops: {'3.7': 0.8.0}
    needs:
    - {version: '>=0.8.3', requires: numpy, adds: true, failure: "ModuleNotFoundError: No module named 'numpy'"}
    runs:
    - {version: 0.8.3, torch: 2.0.1, remedies: {numpy: "ModuleNotFoundError: No module named 'numpy'"}}
    - {version: 0.8.3, torch: 2.16.0, remedies: {numpy: "ModuleNotFoundError: No module named 'numpy'"}}
  fastai:
    oldest: 2.8.12
    newest: 2.8.12
    drops: {'3.7': 2.7.13, '3.8': 2.7.19, '3.9': 2.8.1}
    needs:
    - {version: '>=2.8.12', requires: torch>=2.3, failure: "ImportError: cannot import name 'GradScaler' from 'torch.amp'"}
    - {version: '>=0', requires: torch<2.16, failure: "ImportError: cannot import name 'script' from 'torch.jit'"}
    runs:
    - {version: 2.8.12, torch: 2.0.1, failure: "ImportError: cannot import name 'GradScaler' from 'torch.amp'"}
    - {version: 2.8.12, torch: 2.1.2, failure: "ImportError: cannot import name 'GradScaler' from 'torch.amp'"}
    - {version: 2.8.12, torch: 2.2.2, failure: "ImportError: cannot import name 'GradScaler' from 'torch.amp'"}
    - {version: 2.8.12, torch: 2.3.1}
    - {version: 2.8.12, torch: 2.6.0}
    - {version: 2.8.12, torch: 2.13.0}
    - {version: 2.8.12, torch: 2.14.1}
    - {version: 2.8.12, torch: 2.15.0}
    - {version: 2.8.12, torch: 2.16.0, failure: "ImportError: cannot import name 'script' from 'torch.jit'"}
  faster-whisper:
    oldest: 1.2.1
    newest: 1.2.1
    drops: {'3.7': 0.2.0, '3.8': 1.1.1}
    needs: []
    runs:
    - {version: 1.2.1, torch: 2.0.1}
    - {version: 1.2.1, torch: 2.16.0}
  gpytorch:
    oldest: 1.15.2
    newest: 1.15.2
    drops: {'3.7': 1.9.0, '3.8': '1.14', '3.9': '1.14'}
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
    runs:
    - {version: 1.15.2, torch: 2.0.1}
    - {version: 1.15.2, torch: 2.10.0}
    - {version: 1.15.2, torch: 2.13.0}
    - {version: 1.15.2, torch: 2.14.1}
    - {version: 1.15.2, torch: 2.15.0}
    - {version: 1.15.2, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
  kornia:
    oldest: 0.8.2
    newest: 0.10.0
    drops: {'3.7': 0.7.0, '3.8': 0.7.4, '3.9': 0.8.3, '3.10': 0.8.3}
    needs:
    - {version: '>=0.8.3,<0.9.0', requires: torch>=2.2, failure: 'RuntimeError: Arguments for call are not valid'}
    runs:
    - {version: 0.8.2, torch: 2.0.1}
    - {version: 0.8.2, torch: 2.16.0}
    - {version: 0.8.3, torch: 2.0.1, failure: 'RuntimeError: Arguments for call are not valid'}
    - {version: 0.8.3, torch: 2.1.2, failure: 'RuntimeError: Arguments for call are not valid'}
    - {version: 0.8.3, torch: 2.2.2}
    - {version: 0.8.3, torch: 2.4.1}
    - {version: 0.10.0, torch: 2.5.1}
    - {version: 0.10.0, torch: 2.6.0}
    - {version: 0.10.0, torch: 2.8.0}
    - {version: 0.10.0, torch: 2.16.0}
  liger-kernel:
    oldest: 0.8.7
    newest: 0.8.7
    drops: {'3.7': 0.8.4, '3.8': 0.8.4, '3.9': 0.8.4}
    needs:
    - {version: '>=0.8.7', requires: setuptools, adds: true, torch: '>=2.3,<2.6', failure: "ModuleNotFoundError: No module named 'setuptools'"}
    - {version: '>=0.8.7', requires: numpy, adds: true, torch: '>=2.3,<2.4', failure: "ModuleNotFoundError: No module named 'numpy'"}
    - {version: '>=0.8.7', requires: packaging, adds: true, failure: "ModuleNotFoundError: No module named 'packaging'"}
    runs:
    - {version: 0.8.7, torch: 2.3.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'", numpy: "ModuleNotFoundError: No module named 'numpy'"}}
    - {version: 0.8.7, torch: 2.4.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.8.7, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.8.7, torch: 2.6.0, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.2.0}
    - {version: 0.8.7, torch: 2.7.1, failure: 'RuntimeError: 0 active drivers ([])', culprit: triton==3.3.1}
    - {version: 0.8.7, torch: 2.8.0, remedies: {packaging: "ModuleNotFoundError: No module named 'packaging'"}}
    - {version: 0.8.7, torch: 2.9.1, remedies: {packaging: "ModuleNotFoundError: No module named 'packaging'"}}
    - {version: 0.8.7, torch: 2.11.0, remedies: {packaging: "ModuleNotFoundError: No module named 'packaging'"}}
    - {version: 0.8.7, torch: 2.15.0, remedies: {packaging: "ModuleNotFoundError: No module named 'packaging'"}}
    - {version: 0.8.7, torch: 2.16.0, remedies: {packaging: "ModuleNotFoundError: No module named 'packaging'"}}
  lightning:
    oldest: 2.0.3
    newest: 2.6.6
    drops: {'3.7': 2.0.0, '3.8': 2.4.0, '3.9': 2.6.1}
    needs:
    - {version: '>=2.0.3,<2.4.0', requires: setuptools<82, adds: true, failure: "ModuleNotFoundError: No module named 'pkg_resources'"}
    - {version: '>=2.0.3,<2.0.8', requires: lightning-cloud<0.6.0, failure: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'"}
    runs:
    - {version: 2.0.3, torch: 2.0.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'"}}
    - {version: 2.0.3, torch: 2.1.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.3, torch: 2.2.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.3, torch: 2.4.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.3, torch: 2.8.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.3, torch: 2.16.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.5, torch: 2.0.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'"}}
    - {version: 2.0.5, torch: 2.1.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.5, torch: 2.2.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.5, torch: 2.4.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.5, torch: 2.8.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.5, torch: 2.16.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.6, torch: 2.0.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'"}}
    - {version: 2.0.6, torch: 2.1.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.6, torch: 2.2.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.6, torch: 2.4.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.6, torch: 2.8.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.6, torch: 2.16.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.7, torch: 2.0.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'"}}
    - {version: 2.0.7, torch: 2.1.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.7, torch: 2.2.2, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.7, torch: 2.4.1, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.7, torch: 2.8.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.7, torch: 2.16.0, remedies: {lightning-cloud<0.6.0: "ImportError: cannot import name 'AppinstancesIdBody' from 'lightning_cloud.openapi'", setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.8, torch: 2.0.1}
    - {version: 2.0.8, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.8, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.8, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.8, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.0.8, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.0.1}
    - {version: 2.1.3, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.0.1}
    - {version: 2.2.4, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.0.1}
    - {version: 2.3.2, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.0.1}
    - {version: 2.3.3, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.4.0, torch: 2.1.2}
    - {version: 2.4.0, torch: 2.2.2}
    - {version: 2.4.0, torch: 2.4.1}
    - {version: 2.4.0, torch: 2.8.0}
    - {version: 2.4.0, torch: 2.16.0}
    - {version: 2.5.0.post0, torch: 2.1.2}
    - {version: 2.5.0.post0, torch: 2.2.2}
    - {version: 2.5.0.post0, torch: 2.5.1}
    - {version: 2.5.0.post0, torch: 2.16.0}
    - {version: 2.6.0, torch: 2.1.2}
    - {version: 2.6.0, torch: 2.2.2}
    - {version: 2.6.0, torch: 2.4.1}
    - {version: 2.6.0, torch: 2.9.1}
    - {version: 2.6.0, torch: 2.16.0}
    - {version: 2.6.6, torch: 2.1.2}
    - {version: 2.6.6, torch: 2.3.1}
    - {version: 2.6.6, torch: 2.6.0}
    - {version: 2.6.6, torch: 2.13.0}
    - {version: 2.6.6, torch: 2.16.0}
  lion-pytorch:
    oldest: 0.2.5
    newest: 0.2.5
    drops: {'3.7': 0.2.4, '3.8': 0.2.4}
    needs: []
    runs:
    - {version: 0.2.5, torch: 2.0.1}
    - {version: 0.2.5, torch: 2.16.0}
  mmengine:
    oldest: 0.10.7
    newest: 0.10.7
    drops: {}
    needs: []
    runs:
    - {version: 0.10.7, torch: 2.0.1}
    - {version: 0.10.7, torch: 2.16.0}
  monai:
    oldest: 1.5.1
    newest: 1.6.2
    drops: {'3.7': 1.2.0, '3.8': 1.4.0, '3.9': 1.6.0}
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'interface'"}
    runs:
    - {version: 1.5.1, torch: 2.4.1}
    - {version: 1.5.1, torch: 2.8.0}
    - {version: 1.5.1, torch: 2.12.1}
    - {version: 1.5.1, torch: 2.14.1}
    - {version: 1.5.1, torch: 2.15.0}
    - {version: 1.5.1, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'interface'"}
    - {version: 1.5.2, torch: 2.4.1}
    - {version: 1.5.2, torch: 2.7.1}
    - {version: 1.6.2, torch: 2.8.0}
    - {version: 1.6.2, torch: 2.9.1}
    - {version: 1.6.2, torch: 2.11.0}
    - {version: 1.6.2, torch: 2.15.0}
    - {version: 1.6.2, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'interface'"}
  opacus:
    oldest: 1.5.4
    newest: 1.6.0
    drops: {}
    needs:
    - {version: '>=1.5.4,<1.6.0', requires: torch>=2.4, failure: "AttributeError: module 'torch.nn' has no attribute 'RMSNorm'"}
    runs:
    - {version: 1.5.4, torch: 2.0.1, failure: "AttributeError: module 'torch.nn' has no attribute 'RMSNorm'"}
    - {version: 1.5.4, torch: 2.3.1, failure: "AttributeError: module 'torch.nn' has no attribute 'RMSNorm'"}
    - {version: 1.5.4, torch: 2.4.1}
    - {version: 1.5.4, torch: 2.6.0}
    - {version: 1.5.4, torch: 2.16.0}
    - {version: 1.6.0, torch: 2.6.0}
    - {version: 1.6.0, torch: 2.8.0}
    - {version: 1.6.0, torch: 2.11.0}
    - {version: 1.6.0, torch: 2.16.0}
  open-clip-torch:
    oldest: 3.2.0
    newest: 4.3.0
    drops: {'3.7': 2.26.1, '3.8': 3.0.0}
    needs: []
    runs:
    - {version: 3.2.0, torch: 2.0.1}
    - {version: 3.2.0, torch: 2.16.0}
    - {version: 3.3.0, torch: 2.0.1}
    - {version: 3.3.0, torch: 2.5.1}
    - {version: 4.3.0, torch: 2.6.0}
    - {version: 4.3.0, torch: 2.7.1}
    - {version: 4.3.0, torch: 2.15.0}
    - {version: 4.3.0, torch: 2.16.0}
  optimum-quanto:
    oldest: 0.2.6
    newest: 0.2.7
    drops: {'3.7': 0.2.1, '3.8': 0.2.5}
    needs:
    - {version: '>=0.2.6', requires: setuptools, adds: true, failure: "ModuleNotFoundError: No module named 'setuptools'"}
    runs:
    - {version: 0.2.6, torch: 2.4.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.2.6, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.2.6, torch: 2.10.0, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.2.6, torch: 2.11.0}
    - {version: 0.2.6, torch: 2.13.0}
    - {version: 0.2.6, torch: 2.16.0}
    - {version: 0.2.7, torch: 2.6.0, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 0.2.7, torch: 2.7.1}
    - {version: 0.2.7, torch: 2.8.0}
    - {version: 0.2.7, torch: 2.11.0}
    - {version: 0.2.7, torch: 2.16.0}
  peft:
    oldest: 0.22.0
    newest: 0.22.0
    drops: {'3.7': 0.4.0, '3.8': 0.14.0, '3.9': 0.18.0, '3.10': 0.22.0}
    needs: []
    runs:
    - {version: 0.22.0, torch: 2.0.1}
    - {version: 0.22.0, torch: 2.16.0}
  pyannote-audio:
    oldest: 3.3.2
    newest: 4.2.0
    drops: {'3.7': 3.3.1, '3.8': 3.3.1, '3.9': 4.0.0, '3.10': 4.1.1}
    needs:
    - {version: <3.4.0, requires: torchaudio<2.9, failure: "AttributeError: module 'torchaudio' has no attribute 'AudioMetaData'"}
    runs:
    - {version: 3.3.2, torch: 2.3.1}
    - {version: 3.3.2, torch: 2.4.1}
    - {version: 3.3.2, torch: 2.7.1}
    - {version: 3.3.2, torch: 2.8.0}
    - {version: 3.3.2, torch: 2.9.1, failure: "AttributeError: module 'torchaudio' has no attribute 'AudioMetaData'", culprit: torchaudio==2.9.1}
    - {version: 3.3.2, torch: 2.10.0, failure: "AttributeError: module 'torchaudio' has no attribute 'AudioMetaData'", culprit: torchaudio==2.10.0}
    - {version: 3.3.2, torch: 2.16.0, failure: "AttributeError: module 'torchaudio' has no attribute 'AudioMetaData'", culprit: torchaudio==2.11.1}
    - {version: 4.0.0, torch: 2.8.0}
    - {version: 4.0.0, torch: 2.9.1}
    - {version: 4.0.0, torch: 2.16.0}
    - {version: 4.0.1, torch: 2.8.0}
    - {version: 4.0.1, torch: 2.16.0}
    - {version: 4.0.2, torch: 2.8.0}
    - {version: 4.0.4, torch: 2.8.0}
    - {version: 4.0.4, torch: 2.16.0}
    - {version: 4.0.5, torch: 2.8.0}
    - {version: 4.0.5, torch: 2.16.0}
    - {version: 4.2.0, torch: 2.8.0}
    - {version: 4.2.0, torch: 2.9.1}
    - {version: 4.2.0, torch: 2.11.0}
    - {version: 4.2.0, torch: 2.15.0}
    - {version: 4.2.0, torch: 2.16.0}
  pyro-ppl:
    oldest: 1.9.2
    newest: 1.9.2
    drops: {'3.7': 1.9.0}
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
    runs:
    - {version: 1.9.2, torch: 2.0.1}
    - {version: 1.9.2, torch: 2.14.1}
    - {version: 1.9.2, torch: 2.15.0}
    - {version: 1.9.2, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
  pytorch-ignite:
    oldest: 0.5.5
    newest: 0.5.5
    drops: {'3.7': 0.5.3, '3.8': 0.5.3, '3.9': 0.5.4}
    needs: []
    runs:
    - {version: 0.5.5, torch: 2.2.2}
    - {version: 0.5.5, torch: 2.3.1}
    - {version: 0.5.5, torch: 2.6.0}
    - {version: 0.5.5, torch: 2.13.0}
    - {version: 0.5.5, torch: 2.16.0}
  pytorch-lightning:
    oldest: 1.8.6
    newest: 2.6.6
    drops: {'3.7': 2.0.0, '3.8': 2.5.0, '3.9': 2.6.1}
    needs:
    - {version: '>=1.8.6,<2.4.0', requires: setuptools<82, adds: true, failure: "ModuleNotFoundError: No module named 'pkg_resources'"}
    runs:
    - {version: 1.8.6, torch: 2.0.1}
    - {version: 1.8.6, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 1.8.6, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 1.8.6, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 1.8.6, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 1.8.6, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.0.1}
    - {version: 2.1.3, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.1.3, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.0.1}
    - {version: 2.2.4, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.2.4, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.0.1}
    - {version: 2.3.2, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.2, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.0.1}
    - {version: 2.3.3, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.2.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.4.1, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.8.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.3.3, torch: 2.16.0, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 2.4.0, torch: 2.1.2}
    - {version: 2.4.0, torch: 2.2.2}
    - {version: 2.4.0, torch: 2.4.1}
    - {version: 2.4.0, torch: 2.8.0}
    - {version: 2.4.0, torch: 2.16.0}
    - {version: 2.5.0.post0, torch: 2.1.2}
    - {version: 2.5.0.post0, torch: 2.2.2}
    - {version: 2.5.0.post0, torch: 2.5.1}
    - {version: 2.5.0.post0, torch: 2.16.0}
    - {version: 2.6.0, torch: 2.1.2}
    - {version: 2.6.0, torch: 2.2.2}
    - {version: 2.6.0, torch: 2.4.1}
    - {version: 2.6.0, torch: 2.9.1}
    - {version: 2.6.0, torch: 2.16.0}
    - {version: 2.6.6, torch: 2.1.2}
    - {version: 2.6.6, torch: 2.3.1}
    - {version: 2.6.6, torch: 2.6.0}
    - {version: 2.6.6, torch: 2.13.0}
    - {version: 2.6.6, torch: 2.16.0}
  pytorch-metric-learning:
    oldest: 2.9.0
    newest: 3.0.7
    drops: {'3.7': 3.0.5, '3.8': 3.0.5, '3.9': 3.0.5, '3.10': 3.0.5, '3.11': 3.0.5}
    needs: []
    runs:
    - {version: 2.9.0, torch: 2.0.1}
    - {version: 2.9.0, torch: 2.16.0}
  pytorch-msssim:
    oldest: 1.0.0
    newest: 1.0.0
    drops: {}
    needs: []
    runs:
    - {version: 1.0.0, torch: 2.0.1}
    - {version: 1.0.0, torch: 2.16.0}
  pytorch-optimizer:
    oldest: 4.1.1
    newest: 4.1.1
    drops: {'3.7': 3.0.0, '3.8': 4.0.0, '3.9': 4.0.0}
    needs:
    - {version: '>=4.1.1', requires: setuptools<82, adds: true, failure: "ModuleNotFoundError: No module named 'pkg_resources'"}
    runs:
    - {version: 4.1.1, torch: 2.1.2, remedies: {setuptools<82: "ModuleNotFoundError: No module named 'pkg_resources'"}}
    - {version: 4.1.1, torch: 2.2.2}
    - {version: 4.1.1, torch: 2.3.1}
    - {version: 4.1.1, torch: 2.7.1}
    - {version: 4.1.1, torch: 2.15.0}
    - {version: 4.1.1, torch: 2.16.0}
  rotary-embedding-torch:
    oldest: 0.9.2
    newest: 0.9.2
    drops: {'3.7': 0.9.0, '3.8': 0.9.0}
    needs: []
    runs:
    - {version: 0.9.2, torch: 2.4.1}
    - {version: 0.9.2, torch: 2.5.1}
    - {version: 0.9.2, torch: 2.7.1}
    - {version: 0.9.2, torch: 2.15.0}
    - {version: 0.9.2, torch: 2.16.0}
  safetensors:
    oldest: 0.8.0
    newest: 0.8.0
    drops: {'3.7': 0.6.1, '3.8': 0.6.1, '3.9': 0.8.0}
    needs:
    - {version: '>=0.8.0', requires: numpy, adds: true, failure: "ModuleNotFoundError: No module named 'numpy'"}
    runs:
    - {version: 0.8.0, torch: 2.0.1, remedies: {numpy: "ModuleNotFoundError: No module named 'numpy'"}}
    - {version: 0.8.0, torch: 2.16.0, remedies: {numpy: "ModuleNotFoundError: No module named 'numpy'"}}
  schedulefree:
    oldest: 1.4.1
    newest: 1.4.1
    drops: {}
    needs: []
    runs:
    - {version: 1.4.1, torch: 2.0.1}
    - {version: 1.4.1, torch: 2.16.0}
  segmentation-models-pytorch:
    oldest: 0.6.0
    newest: 0.6.0
    drops: {'3.7': 0.3.4, '3.8': 0.3.4, '3.9': 0.6.0}
    needs: []
    runs:
    - {version: 0.6.0, torch: 2.0.1}
    - {version: 0.6.0, torch: 2.16.0}
  sentence-transformers:
    oldest: 6.3.0
    newest: 6.3.0
    drops: {'3.7': 2.3.0, '3.8': 3.3.0, '3.9': 5.2.0}
    needs: []
    runs:
    - {version: 6.3.0, torch: 2.4.1}
    - {version: 6.3.0, torch: 2.5.1}
    - {version: 6.3.0, torch: 2.7.1}
    - {version: 6.3.0, torch: 2.15.0}
    - {version: 6.3.0, torch: 2.16.0}
  silero-vad:
    oldest: '6.3'
    newest: '6.3'
    drops: {'3.7': '5.1'}
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'load'"}
    runs:
    - {version: '6.3', torch: 2.0.1}
    - {version: '6.3', torch: 2.15.0}
    - {version: '6.3', torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'load'"}
  skorch:
    oldest: 1.4.0
    newest: 1.4.0
    drops: {'3.7': 0.14.0, '3.8': 1.1.0, '3.9': 1.3.0}
    needs: []
    runs:
    - {version: 1.4.0, torch: 2.0.1}
    - {version: 1.4.0, torch: 2.16.0}
  spandrel:
    oldest: 0.4.2
    newest: 0.4.2
    drops: {'3.7': 0.0.0, '3.8': 0.4.2, '3.9': 0.4.2}
    needs: []
    runs:
    - {version: 0.4.2, torch: 2.0.1}
    - {version: 0.4.2, torch: 2.16.0}
  speechbrain:
    oldest: 1.0.3
    newest: 1.1.2
    drops: {'3.7': 1.0.1}
    needs:
    - {version: '>=1.1.0,<1.1.2', requires: torch>=2.4, failure: "AttributeError: module 'torch.amp' has no attribute 'custom_fwd'"}
    - {version: <1.1.0, requires: torchaudio<2.9, failure: "AttributeError: module 'torchaudio' has no attribute 'list_audio_backends'"}
    runs:
    - {version: 1.0.3, torch: 2.0.1}
    - {version: 1.0.3, torch: 2.6.0}
    - {version: 1.0.3, torch: 2.8.0}
    - {version: 1.0.3, torch: 2.9.1, failure: "AttributeError: module 'torchaudio' has no attribute 'list_audio_backends'", culprit: torchaudio==2.9.1}
    - {version: 1.0.3, torch: 2.11.0, failure: "AttributeError: module 'torchaudio' has no attribute 'list_audio_backends'", culprit: torchaudio==2.11.0}
    - {version: 1.0.3, torch: 2.16.0, failure: "AttributeError: module 'torchaudio' has no attribute 'list_audio_backends'", culprit: torchaudio==2.11.1}
    - {version: 1.1.0, torch: 2.1.2, failure: "AttributeError: module 'torch.amp' has no attribute 'custom_fwd'"}
    - {version: 1.1.0, torch: 2.3.1, failure: "AttributeError: module 'torch.amp' has no attribute 'custom_fwd'"}
    - {version: 1.1.0, torch: 2.4.1}
    - {version: 1.1.0, torch: 2.5.1}
    - {version: 1.1.0, torch: 2.9.1}
    - {version: 1.1.0, torch: 2.16.0}
    - {version: 1.1.1, torch: 2.1.2, failure: "AttributeError: module 'torch.amp' has no attribute 'custom_fwd'"}
    - {version: 1.1.1, torch: 2.3.1, failure: "AttributeError: module 'torch.amp' has no attribute 'custom_fwd'"}
    - {version: 1.1.1, torch: 2.4.1}
    - {version: 1.1.1, torch: 2.6.0}
    - {version: 1.1.2, torch: 2.7.1}
    - {version: 1.1.2, torch: 2.14.1}
    - {version: 1.1.2, torch: 2.16.0}
  stable-baselines3:
    oldest: 2.7.1
    newest: 2.9.2
    drops: {'3.7': 2.1.0, '3.8': 2.5.0, '3.9': 2.8.0}
    needs: []
    runs:
    - {version: 2.7.1, torch: 2.3.1}
    - {version: 2.7.1, torch: 2.4.1}
    - {version: 2.7.1, torch: 2.9.1}
    - {version: 2.7.1, torch: 2.16.0}
    - {version: 2.8.0, torch: 2.3.1}
    - {version: 2.8.0, torch: 2.7.1}
    - {version: 2.9.2, torch: 2.8.0}
    - {version: 2.9.2, torch: 2.10.0}
    - {version: 2.9.2, torch: 2.14.1}
    - {version: 2.9.2, torch: 2.16.0}
  stanza:
    oldest: 1.15.1
    newest: 1.15.1
    drops: {'3.7': 1.7.0, '3.8': 1.11.0}
    needs: []
    runs:
    - {version: 1.15.1, torch: 2.0.1}
    - {version: 1.15.1, torch: 2.16.0}
  tensorboard:
    oldest: 2.22.0
    newest: 2.22.0
    drops: {'3.7': 2.12.0, '3.8': 2.14.1}
    needs: []
    runs:
    - {version: 2.22.0, torch: 2.0.1}
    - {version: 2.22.0, torch: 2.16.0}
  tensordict:
    oldest: 0.10.0
    newest: 0.16.2
    drops: {'3.7': 0.8.0, '3.8': 0.8.0, '3.9': 0.11.0}
    needs:
    - {version: '>=0.10.0,<0.11.0', requires: torch>=2.3, failure: "AttributeError: module 'torch.utils._pytree' has no attribute '_list_flatten_with_keys'"}
    runs:
    - {version: 0.10.0, torch: 2.0.1, failure: "ImportError: cannot import name '_get_device_module' from 'torch._utils'"}
    - {version: 0.10.0, torch: 2.2.2, failure: "AttributeError: module 'torch.utils._pytree' has no attribute '_list_flatten_with_keys'"}
    - {version: 0.10.0, torch: 2.3.1}
    - {version: 0.10.0, torch: 2.4.1}
    - {version: 0.10.0, torch: 2.8.0}
    - {version: 0.10.0, torch: 2.16.0}
    - {version: 0.11.0, torch: 2.0.1}
    - {version: 0.11.0, torch: 2.2.2}
    - {version: 0.12.0, torch: 2.0.1}
    - {version: 0.12.0, torch: 2.2.2}
    - {version: 0.12.2, torch: 2.0.1}
    - {version: 0.12.2, torch: 2.2.2}
    - {version: 0.14.1, torch: 2.0.1}
    - {version: 0.14.1, torch: 2.10.0}
    - {version: 0.14.3, torch: 2.0.1}
    - {version: 0.14.3, torch: 2.10.0}
    - {version: 0.16.2, torch: 2.11.0}
    - {version: 0.16.2, torch: 2.12.1}
    - {version: 0.16.2, torch: 2.16.0}
  timm:
    oldest: 1.0.32
    newest: 1.0.32
    drops: {'3.7': 0.9.16, '3.8': 1.0.31, '3.9': 1.0.31}
    needs: []
    runs:
    - {version: 1.0.32, torch: 2.0.1}
    - {version: 1.0.32, torch: 2.16.0}
  torch-audiomentations:
    oldest: 0.12.0
    newest: 0.12.0
    drops: {}
    needs: []
    runs:
    - {version: 0.12.0, torch: 2.0.1}
    - {version: 0.12.0, torch: 2.16.0}
  torch-geometric:
    oldest: 2.8.1
    newest: 2.8.1
    drops: {'3.7': 2.4.0, '3.8': 2.7.0, '3.9': 2.7.0}
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
    runs:
    - {version: 2.8.1, torch: 2.0.1}
    - {version: 2.8.1, torch: 2.14.1}
    - {version: 2.8.1, torch: 2.15.0}
    - {version: 2.8.1, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
  torchao:
    oldest: 0.7.0
    newest: 0.18.0
    drops: {}
    needs:
    - {version: '>=0.18.0', requires: torch>=2.10, failure: "ImportError: cannot import name 'ScalingType' from 'torch.nn.functional'"}
    - {version: '>=0.17.0,<0.18.0', requires: torch>=2.7, failure: "AttributeError: module 'torch.utils._pytree' has no attribute 'register_constant'"}
    - {version: '>=0.13.0,<0.17.0', requires: torch>=2.6, failure: "AttributeError: module 'torch' has no attribute 'int1'"}
    - {version: '>=0.12.0,<0.13.0', requires: torch>=2.5, failure: 'RuntimeError: operator torchao::quantize_affine_float8 does not exist'}
    - {version: '>=0.10.0,<0.12.0', requires: torch>=2.3, failure: "AttributeError: type object 'torch._C.Tag' has no attribute 'needs_fixed_stride_order'"}
    - {version: '>=0.7.0,<0.10.0', requires: torch>=2.2, failure: "ImportError: cannot import name 'return_and_correct_aliasing' from 'torch.utils._python_dispatch'"}
    runs:
    - {version: 0.7.0, torch: 2.0.1, failure: "ImportError: cannot import name 'return_and_correct_aliasing' from 'torch.utils._python_dispatch'"}
    - {version: 0.7.0, torch: 2.1.2, failure: "ImportError: cannot import name 'return_and_correct_aliasing' from 'torch.utils._python_dispatch'"}
    - {version: 0.7.0, torch: 2.2.2}
    - {version: 0.7.0, torch: 2.5.1}
    - {version: 0.7.0, torch: 2.16.0}
    - {version: 0.9.0, torch: 2.2.2}
    - {version: 0.10.0, torch: 2.2.2, failure: "AttributeError: type object 'torch._C.Tag' has no attribute 'needs_fixed_stride_order'"}
    - {version: 0.11.0, torch: 2.2.2, failure: "AttributeError: type object 'torch._C.Tag' has no attribute 'needs_fixed_stride_order'"}
    - {version: 0.11.0, torch: 2.3.1}
    - {version: 0.11.0, torch: 2.5.1}
    - {version: 0.12.0, torch: 2.3.1, failure: 'RuntimeError: operator torchao::quantize_affine_float8 does not exist'}
    - {version: 0.12.0, torch: 2.4.1, failure: 'RuntimeError: operator torchao::quantize_affine_float8 does not exist'}
    - {version: 0.12.0, torch: 2.5.1}
    - {version: 0.13.0, torch: 2.3.1, failure: "ImportError: cannot import name 'warn_once' from 'torch._dynamo.utils'"}
    - {version: 0.13.0, torch: 2.5.1, failure: "AttributeError: module 'torch' has no attribute 'int1'"}
    - {version: 0.15.0, torch: 2.0.1, failure: "ImportError: cannot import name 'warn_once' from 'torch._dynamo.utils'"}
    - {version: 0.15.0, torch: 2.4.1, failure: "AttributeError: module 'torch' has no attribute 'int1'"}
    - {version: 0.15.0, torch: 2.5.1, failure: "AttributeError: module 'torch' has no attribute 'int1'"}
    - {version: 0.15.0, torch: 2.6.0}
    - {version: 0.15.0, torch: 2.9.1}
    - {version: 0.15.0, torch: 2.16.0}
    - {version: 0.16.0, torch: 2.6.0}
    - {version: 0.16.0, torch: 2.9.1}
    - {version: 0.17.0, torch: 2.6.0, failure: "AttributeError: module 'torch.utils._pytree' has no attribute 'register_constant'"}
    - {version: 0.17.0, torch: 2.7.1}
    - {version: 0.17.0, torch: 2.9.1}
    - {version: 0.18.0, torch: 2.0.1, failure: "ImportError: cannot import name 'warn_once' from 'torch._dynamo.utils'"}
    - {version: 0.18.0, torch: 2.6.0, failure: "AttributeError: module 'torch.utils._pytree' has no attribute 'register_constant'"}
    - {version: 0.18.0, torch: 2.9.1, failure: "ImportError: cannot import name 'ScalingType' from 'torch.nn.functional'"}
    - {version: 0.18.0, torch: 2.10.0}
    - {version: 0.18.0, torch: 2.11.0}
    - {version: 0.18.0, torch: 2.13.0}
    - {version: 0.18.0, torch: 2.16.0}
  torchdata:
    oldest: 0.11.0
    newest: 0.11.0
    drops: {'3.7': 0.6.0, '3.8': 0.9.0}
    needs: []
    runs:
    - {version: 0.11.0, torch: 2.0.1}
    - {version: 0.11.0, torch: 2.16.0}
  torchdiffeq:
    oldest: 0.2.5
    newest: 0.2.5
    drops: {}
    needs: []
    runs:
    - {version: 0.2.5, torch: 2.0.1}
    - {version: 0.2.5, torch: 2.16.0}
  torcheval:
    oldest: 0.0.7
    newest: 0.0.7
    drops: {}
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
    runs:
    - {version: 0.0.7, torch: 2.0.1}
    - {version: 0.0.7, torch: 2.8.0}
    - {version: 0.0.7, torch: 2.12.1}
    - {version: 0.0.7, torch: 2.14.1}
    - {version: 0.0.7, torch: 2.15.0}
    - {version: 0.0.7, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
  torchinfo:
    oldest: 1.8.0
    newest: 1.8.0
    drops: {}
    needs:
    - {version: '>=1.8.0', requires: numpy, adds: true, failure: "ModuleNotFoundError: No module named 'numpy'"}
    runs:
    - {version: 1.8.0, torch: 2.0.1, remedies: {numpy: "ModuleNotFoundError: No module named 'numpy'"}}
    - {version: 1.8.0, torch: 2.16.0, remedies: {numpy: "ModuleNotFoundError: No module named 'numpy'"}}
  torchio:
    oldest: 1.2.1
    newest: 1.2.1
    drops: {'3.7': 0.19.0, '3.8': 0.20.2, '3.9': 0.21.0}
    needs: []
    runs:
    - {version: 1.2.1, torch: 2.0.1}
    - {version: 1.2.1, torch: 2.16.0}
  torchmetrics:
    oldest: 1.9.0
    newest: 1.9.0
    drops: {'3.7': 1.0.0, '3.8': 1.6.0, '3.9': 1.9.0}
    needs: []
    runs:
    - {version: 1.9.0, torch: 2.0.1}
    - {version: 1.9.0, torch: 2.16.0}
  torchrl:
    oldest: 0.10.1
    newest: 0.15.0
    drops: {'3.7': 0.10.0, '3.8': 0.10.0, '3.9': 0.11.0}
    needs: []
    runs:
    - {version: 0.10.1, torch: 2.3.1}
    - {version: 0.10.1, torch: 2.4.1}
    - {version: 0.10.1, torch: 2.8.0}
    - {version: 0.10.1, torch: 2.16.0}
    - {version: 0.11.1, torch: 2.3.1}
    - {version: 0.11.1, torch: 2.6.0}
    - {version: 0.12.0, torch: 2.3.1}
    - {version: 0.12.0, torch: 2.6.0}
    - {version: 0.13.1, torch: 2.7.1}
    - {version: 0.13.1, torch: 2.8.0}
    - {version: 0.13.1, torch: 2.10.0}
    - {version: 0.13.3, torch: 2.7.1}
    - {version: 0.13.3, torch: 2.10.0}
    - {version: 0.14.0, torch: 2.7.1}
    - {version: 0.14.0, torch: 2.10.0}
    - {version: 0.14.1, torch: 2.7.1}
    - {version: 0.14.1, torch: 2.10.0}
    - {version: 0.15.0, torch: 2.11.0}
    - {version: 0.15.0, torch: 2.15.0}
    - {version: 0.15.0, torch: 2.16.0}
  torchsde:
    oldest: 0.2.6
    newest: 0.2.6
    drops: {'3.7': 0.2.6}
    needs: []
    runs:
    - {version: 0.2.6, torch: 2.0.1}
    - {version: 0.2.6, torch: 2.16.0}
  torchtext:
    oldest: 0.14.1
    newest: 0.18.0
    drops: {'3.7': 0.15.1}
    needs:
    - {version: '>=0.18.0', requires: torch<2.4, failure: 'OSError: torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSs'}
    runs:
    - {version: 0.15.2, torch: 2.0.1}
    - {version: 0.16.2, torch: 2.1.2}
    - {version: 0.17.2, torch: 2.2.2}
    - {version: 0.18.0, torch: 2.3.1}
    - {version: 0.18.0, torch: 2.4.1, failure: 'OSError: torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSs'}
    - {version: 0.18.0, torch: 2.5.1, failure: 'OSError: torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSs'}
    - {version: 0.18.0, torch: 2.9.1, failure: 'OSError: torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch6detail10class_baseC2ERKSsS3_SsRKSt9type_infoS6_'}
    - {version: 0.18.0, torch: 2.16.0, failure: 'OSError: torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch6detail10class_baseC2ERKSsS3_SsRKSt9type_infoS6_'}
  transformers:
    oldest: 4.25.1
    newest: 5.27.1
    drops: {'3.7': 4.31.0, '3.8': 4.47.0, '3.9': 5.0.0, '3.10': 5.21.0}
    needs:
    - {version: '>=5.19.0', requires: torch>=2.6, failure: 'ImportError: BertModel requires PyTorch >= 2.6, but PyTorch was not found or an older version is installed'}
    - {version: '>=5.14.0,<5.19.0', requires: torch>=2.5, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: '>=5.0.0,<5.14.0', requires: torch>=2.4, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: '>=4.56.0,<5.0.0', requires: torch>=2.2, failure: "AttributeError: module 'torch.utils._pytree' has no attribute 'register_pytree_node'"}
    - {version: '>=4.50.0,<4.56.0', requires: torch>=2.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    runs:
    - {version: 4.25.1, torch: 2.0.1, failure: "ImportError: cannot import name 'LlamaConfig' from 'transformers'"}
    - {version: 4.25.1, torch: 2.16.0, failure: "ImportError: cannot import name 'LlamaConfig' from 'transformers'"}
    - {version: 4.27.4, torch: 2.0.1, failure: "ImportError: cannot import name 'LlamaConfig' from 'transformers'"}
    - {version: 4.27.4, torch: 2.16.0, failure: "ImportError: cannot import name 'LlamaConfig' from 'transformers'"}
    - {version: 4.28.0, torch: 2.0.1}
    - {version: 4.28.0, torch: 2.16.0}
    - {version: 4.28.1, torch: 2.0.1}
    - {version: 4.28.1, torch: 2.16.0}
    - {version: 4.29.1, torch: 2.0.1}
    - {version: 4.29.1, torch: 2.16.0}
    - {version: 4.30.2, torch: 2.0.1}
    - {version: 4.30.2, torch: 2.16.0}
    - {version: 4.36.2, torch: 2.0.1}
    - {version: 4.36.2, torch: 2.16.0}
    - {version: 4.47.1, torch: 2.0.1}
    - {version: 4.47.1, torch: 2.16.0}
    - {version: 4.48.3, torch: 2.0.1}
    - {version: 4.49.0, torch: 2.0.1}
    - {version: 4.50.0, torch: 2.0.1, failure: "AttributeError: module 'torch' has no attribute 'compiler'"}
    - {version: 4.50.2, torch: 2.0.1, failure: "AttributeError: module 'torch' has no attribute 'compiler'"}
    - {version: 4.52.4, torch: 2.0.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 4.52.4, torch: 2.1.2}
    - {version: 4.55.1, torch: 2.1.2}
    - {version: 4.55.3, torch: 2.1.2}
    - {version: 4.55.4, torch: 2.1.2}
    - {version: 4.56.0, torch: 2.1.2, failure: "AttributeError: module 'torch.utils._pytree' has no attribute 'register_pytree_node'"}
    - {version: 4.57.3, torch: 2.0.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 4.57.3, torch: 2.1.2, failure: "AttributeError: module 'torch.utils._pytree' has no attribute 'register_pytree_node'"}
    - {version: 4.57.3, torch: 2.2.2}
    - {version: 4.57.3, torch: 2.4.1}
    - {version: 4.57.3, torch: 2.9.1}
    - {version: 4.57.3, torch: 2.16.0}
    - {version: 4.57.6, torch: 2.2.2}
    - {version: 4.57.6, torch: 2.3.1}
    - {version: 5.0.0, torch: 2.2.2, failure: 'TypeError: torch.is_autocast_enabled() takes no arguments (1 given)'}
    - {version: 5.0.0, torch: 2.3.1, failure: 'TypeError: torch.is_autocast_enabled() takes no arguments (1 given)'}
    - {version: 5.2.0, torch: 2.2.2, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.2.0, torch: 2.3.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.5.4, torch: 2.2.2, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.5.4, torch: 2.3.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.12.1, torch: 2.2.2, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.12.1, torch: 2.3.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.12.1, torch: 2.4.1}
    - {version: 5.12.1, torch: 2.5.1}
    - {version: 5.13.0, torch: 2.4.1}
    - {version: 5.13.1, torch: 2.4.1}
    - {version: 5.14.0, torch: 2.4.1, failure: "ImportError: cannot import name 'DTensor' from 'torch.distributed.tensor'"}
    - {version: 5.15.1, torch: 2.4.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.15.1, torch: 2.5.1}
    - {version: 5.17.0, torch: 2.5.1}
    - {version: 5.18.0, torch: 2.5.1}
    - {version: 5.19.0, torch: 2.5.1, failure: "AttributeError: module 'torch' has no attribute 'accelerator'"}
    - {version: 5.20.1, torch: 2.4.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.20.1, torch: 2.5.1, failure: 'ImportError: BertModel requires the PyTorch library but it was not found in your environment'}
    - {version: 5.27.1, torch: 2.0.1, failure: 'ImportError: BertModel requires PyTorch >= 2.6, but PyTorch was not found or an older version is installed'}
    - {version: 5.27.1, torch: 2.3.1, failure: 'ImportError: BertModel requires PyTorch >= 2.6, but PyTorch was not found or an older version is installed'}
    - {version: 5.27.1, torch: 2.5.1, failure: 'ImportError: BertModel requires PyTorch >= 2.6, but PyTorch was not found or an older version is installed'}
    - {version: 5.27.1, torch: 2.6.0}
    - {version: 5.27.1, torch: 2.7.1}
    - {version: 5.27.1, torch: 2.15.0}
    - {version: 5.27.1, torch: 2.16.0}
  trl:
    oldest: 0.26.2
    newest: 1.20.0
    drops: {'3.7': 0.12.0, '3.8': 0.12.0, '3.9': 0.25.0, '3.10': 1.15.0}
    needs:
    - {version: '>=1.17.1', requires: setuptools, adds: true, torch: '>=2.6,<2.7', failure: "ModuleNotFoundError: No module named 'setuptools'"}
    - {version: '>=1.14.0,<1.17.1', requires: torch>=2.5, failure: "ImportError: cannot import name 'DTensor' from 'torch.distributed.tensor'"}
    - {version: '>=1.16.0,<1.17.1', requires: setuptools, adds: true, torch: '>=2.5,<2.7', failure: "ModuleNotFoundError: No module named 'setuptools'"}
    - {version: '>=0.29.0,<1.14.0', requires: torch>=2.6, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: '>=0.26.2,<0.29.0', requires: transformers<5.3.0, adds: true, failure: "ModuleNotFoundError: No module named 'weave'"}
    runs:
    - {version: 0.26.2, torch: 2.2.2}
    - {version: 0.26.2, torch: 2.3.1}
    - {version: 0.26.2, torch: 2.4.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.26.2, torch: 2.9.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.26.2, torch: 2.16.0, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.27.2, torch: 2.2.2}
    - {version: 0.27.2, torch: 2.3.1}
    - {version: 0.27.2, torch: 2.4.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.27.2, torch: 2.5.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.27.2, torch: 2.9.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.27.2, torch: 2.16.0, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.28.0, torch: 2.2.2}
    - {version: 0.28.0, torch: 2.3.1}
    - {version: 0.28.0, torch: 2.4.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.28.0, torch: 2.5.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.28.0, torch: 2.9.1, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.28.0, torch: 2.16.0, remedies: {transformers<5.3.0: "ModuleNotFoundError: No module named 'weave'"}}
    - {version: 0.29.0, torch: 2.2.2, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 0.29.0, torch: 2.5.1, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 0.29.0, torch: 2.6.0}
    - {version: 0.29.0, torch: 2.7.1}
    - {version: 0.29.0, torch: 2.9.1}
    - {version: 0.29.0, torch: 2.16.0}
    - {version: 1.0.0, torch: 2.2.2, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.0.0, torch: 2.5.1, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.0.0, torch: 2.6.0}
    - {version: 1.0.0, torch: 2.7.1}
    - {version: 1.0.0, torch: 2.9.1}
    - {version: 1.0.0, torch: 2.16.0}
    - {version: 1.7.0, torch: 2.2.2, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.7.0, torch: 2.5.1, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.7.0, torch: 2.6.0}
    - {version: 1.7.0, torch: 2.7.1}
    - {version: 1.7.0, torch: 2.9.1}
    - {version: 1.7.0, torch: 2.16.0}
    - {version: 1.12.0, torch: 2.2.2, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.12.0, torch: 2.4.1, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.12.0, torch: 2.5.1, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.12.0, torch: 2.6.0}
    - {version: 1.13.0, torch: 2.5.1, failure: "ImportError: cannot import name 'FSDPModule' from 'torch.distributed.fsdp'"}
    - {version: 1.14.0, torch: 2.5.1}
    - {version: 1.14.2, torch: 2.2.2, failure: "ImportError: cannot import name 'DTensor' from 'torch.distributed.tensor'"}
    - {version: 1.14.2, torch: 2.4.1, failure: "ImportError: cannot import name 'DTensor' from 'torch.distributed.tensor'"}
    - {version: 1.14.2, torch: 2.5.1}
    - {version: 1.14.2, torch: 2.6.0}
    - {version: 1.15.0, torch: 2.5.1}
    - {version: 1.15.0, torch: 2.6.0}
    - {version: 1.16.0, torch: 2.2.2, failure: "ImportError: cannot import name 'DTensor' from 'torch.distributed.tensor'"}
    - {version: 1.16.0, torch: 2.4.1, failure: "ImportError: cannot import name 'DTensor' from 'torch.distributed.tensor'"}
    - {version: 1.16.0, torch: 2.5.1, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 1.16.0, torch: 2.6.0, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 1.20.0, torch: 2.6.0, remedies: {setuptools: "ModuleNotFoundError: No module named 'setuptools'"}}
    - {version: 1.20.0, torch: 2.7.1}
    - {version: 1.20.0, torch: 2.15.0}
    - {version: 1.20.0, torch: 2.16.0}
  ultralytics:
    oldest: 8.4.190
    newest: 8.4.190
    drops: {'3.7': 8.0.152}
    needs: []
    runs:
    - {version: 8.4.190, torch: 2.0.1}
    - {version: 8.4.190, torch: 2.16.0}
  ultralytics-thop:
    oldest: 2.2.3
    newest: 2.2.3
    drops: {'3.7': 0.0.1}
    needs: []
    runs:
    - {version: 2.2.3, torch: 2.0.1}
    - {version: 2.2.3, torch: 2.16.0}
  vector-quantize-pytorch:
    oldest: 1.27.15
    newest: 1.34.5
    drops: {'3.7': 1.14.9, '3.8': 1.14.9}
    needs: []
    runs:
    - {version: 1.27.15, torch: 2.4.1}
    - {version: 1.27.15, torch: 2.9.1}
    - {version: 1.27.15, torch: 2.16.0}
    - {version: 1.29.0, torch: 2.4.1}
    - {version: 1.30.0, torch: 2.4.1}
    - {version: 1.30.1, torch: 2.4.1}
    - {version: 1.31.0, torch: 2.4.1}
    - {version: 1.34.5, torch: 2.5.1}
    - {version: 1.34.5, torch: 2.6.0}
    - {version: 1.34.5, torch: 2.8.0}
    - {version: 1.34.5, torch: 2.16.0}
  webdataset:
    oldest: 1.0.2
    newest: 1.0.2
    drops: {'3.7': 0.2.109, '3.8': 0.2.109, '3.9': 0.2.109}
    needs: []
    runs:
    - {version: 1.0.2, torch: 2.0.1}
    - {version: 1.0.2, torch: 2.16.0}
