# yaml-language-server: $schema=schemas/extensions.json
#
# Compiled packages whose metadata does not say which torch, CUDA or GPU they need. docs/architecture.md describes each
# key. Evidence is as in compat_matrix.yaml, which also holds torchvision, torchaudio and torchcodec.
format: 1

sources:
  pypi: "The Linux wheels on PyPI: their metadata, xformers/cpp_lib.json, and the libraries that they hold or link to"
  sdist: setup.py in the source releases on PyPI
  flash-attn: Dao-AILab/flash-attention at 0251105a and its tags, setup.py, README.md and .github/workflows/publish.yml
  abi: "pytorch/pytorch#141565, and the release notes of torch 2.6"
  xformers: facebookresearch/xformers at ca6d2aa0, CHANGELOG.md
  pyg: rusty1s/pytorch_scatter at 648dda3 and pyg-team/pyg-lib at 764e3a49
  mmcv: open-mmlab/mmcv at a8073c74, docs/en/get_started/installation.md and _static/version.json
  vllm: vLLM's GPU installation guide, in several versions
  in-use: Addresses as public Dockerfiles and scripts use them
  bitsandbytes: bitsandbytes at 95f9af30, bitsandbytes/cextension.py and docs/source/installation.mdx
  cupy: cupy/cupy at 6b6d9563, docs/source/install.rst
  onnxruntime: ONNX Runtime, CUDA Execution Provider

# `pytorch` is a host too: the build's own folder on PyTorch's index.
hosts:
  github: {url: "https://github.com", setting: ENVRESOLVE_GITHUB_URL}
  pyg: {url: "https://data.pyg.org/whl", setting: ENVRESOLVE_PYG_URL}
  openmmlab: {url: "https://download.openmmlab.com", setting: ENVRESOLVE_OPENMMLAB_URL}

# NVIDIA's libraries have their CUDA major in the name. From CUDA 13 on, most have the plain name instead.
nvidia:
  name: (nvidia-(?:cublas|cuda-cupti|cuda-nvrtc|cuda-runtime|cudnn|cufft|cufile|curand|cusolver|cusparse|cusparselt|nccl|nvjitlink|nvshmem|nvtx))(?:-cu([0-9]{2}))?
  plain_cuda: 13
  evidence: wheel
  source: [pypi]

# The releases of torch that all have the C++11 ABI, for a build whose own is not on record.
cxx11_abi: {torch: ">=2.7", evidence: documented, source: [abi]}

extensions:
  flash-attn:
    modules: [flash_attn]
    accelerators: [cuda, rocm]
    floors:
      - {version: ">=2", capability: 8.0, evidence: documented, source: [flash-attn]}
    # The bounds on torch only spare requests for files that were never built.
    wheels:
      - version: ">=2.8"
        torch: ">=2.4"
        cuda: ">=12"
        host: github
        files: &flash
          - Dao-AILab/flash-attention/releases/download/v{version}/flash_attn-{version}+cu{cuda_major}torch{series}cxx11abi{abi}-{python}-{python}-linux_{machine}.whl
        evidence: documented
        source: [flash-attn]
      - {version: ">=2.7,<2.8", torch: ">=2.1,<2.8", cuda: ">=11", host: github, files: *flash, evidence: documented, source: [flash-attn]}
      - version: ">=2.3,<2.7"
        torch: ">=1.12,<2.5"
        cuda: "==12.*"
        host: github
        files:
          - Dao-AILab/flash-attention/releases/download/v{version}/flash_attn-{version}+cu123torch{series}cxx11abi{abi}-{python}-{python}-linux_{machine}.whl
          - Dao-AILab/flash-attention/releases/download/v{version}/flash_attn-{version}+cu122torch{series}cxx11abi{abi}-{python}-{python}-linux_{machine}.whl
        evidence: documented
        source: [flash-attn]
      - version: ">=2.3,<2.7"
        torch: ">=1.12,<2.5"
        cuda: "==11.*"
        host: github
        files:
          - Dao-AILab/flash-attention/releases/download/v{version}/flash_attn-{version}+cu118torch{series}cxx11abi{abi}-{python}-{python}-linux_{machine}.whl
        evidence: documented
        source: [flash-attn]
    # Left alone, its build downloads a wheel that no lock has seen.
    compile:
      nvcc: true
      requires: [packaging, psutil, ninja]
      env: {FLASH_ATTENTION_FORCE_BUILD: "TRUE"}
      evidence: documented
      source: [flash-attn]

  xformers:
    modules: [xformers.ops]
    releases:
      - torch: {0.0.36: ">=2.10", 0.0.35: ">=2.10", 0.0.34: "==2.10.0", 0.0.33.post2: "==2.9.1", 0.0.33.post1: "==2.9.0",
                0.0.33: "==2.9.0", 0.0.32.post2: "==2.8.0", 0.0.32.post1: "==2.8.0", 0.0.31.post1: "==2.7.1",
                0.0.31: "==2.7.1", 0.0.30: "==2.7.0", 0.0.29.post3: "==2.6.0", 0.0.29.post2: "==2.6.0",
                0.0.29.post1: "==2.5.1", 0.0.29: "==2.5.1", 0.0.28.post3: "==2.5.1", 0.0.28.post2: "==2.5.0",
                0.0.28.post1: "==2.4.1", 0.0.28: "==2.4.1", 0.0.27.post2: "==2.4.0", 0.0.27.post1: "==2.4.0",
                0.0.27: "==2.3.1", 0.0.26.post1: "==2.3.0", 0.0.25.post1: "==2.2.2", 0.0.25: "==2.2.1", 0.0.24: "==2.2.0",
                0.0.23.post1: "==2.1.2", 0.0.23: "==2.1.1", 0.0.22.post7: "==2.1.0", 0.0.22: "==2.0.1", 0.0.21: "==2.0.1",
                0.0.20: "==2.0.1", 0.0.19: "==2.0.0", 0.0.18: "==2.0.0", 0.0.17: "==2.0.0", 0.0.16: "==1.13.1"}
        declared: true
        evidence: wheel
        source: [pypi]
      # 0.0.36 holds no compiled code.
      - {version: "==0.0.33", cuda: [13], evidence: wheel, source: [pypi]}
      - {version: ">=0.0.22.post7,<0.0.36", cuda: [12], evidence: wheel, source: [pypi]}
      - {version: ">=0.0.16,<0.0.22.post7", cuda: [11], evidence: wheel, source: [pypi]}
      - {version: "<0.0.16", torch: "<2", evidence: reported, source: [pypi]}
    floors:
      - {version: ">=0.0.31,<0.0.36", capability: 7.5, evidence: wheel, source: [pypi]}
      - {version: ">=0.0.27,<0.0.31", capability: 6.0, evidence: wheel, source: [pypi]}
    wheels:
      - {host: pytorch, pages: ["{name}/"], evidence: documented, source: [xformers]}
    compile: {nvcc: true, requires: [ninja], cuda_env: {FORCE_CUDA: "1"}, evidence: documented, source: [sdist]}

  torch-scatter:
    modules: [torch_scatter]
    # A patch release of torch can lack a page, and loads the wheels of its series.
    wheels: &pyg-wheels
      - host: pyg
        pages: ["torch-{torch}+{variant}.html", "torch-{series}.0+{variant}.html"]
        evidence: documented
        source: [pyg]
    # Left alone, a build on a machine with no GPU leaves the CUDA kernels out.
    compile: &pyg-compile {nvcc: true, cuda_env: {FORCE_CUDA: "1"}, evidence: documented, source: [pyg, sdist]}
  torch-sparse: {modules: [torch_sparse], wheels: *pyg-wheels, compile: *pyg-compile}
  torch-cluster: {modules: [torch_cluster], wheels: *pyg-wheels, compile: *pyg-compile}
  torch-spline-conv: {modules: [torch_spline_conv], wheels: *pyg-wheels, compile: *pyg-compile}
  pyg-lib: {modules: [pyg_lib], wheels: *pyg-wheels, compile: *pyg-compile}

  mmcv:
    modules: [mmcv.ops]
    wheels:
      - host: openmmlab
        pages: ["mmcv/dist/{variant}/torch{series}.0/index.html", "mmcv/dist/{variant}/torch{series}/index.html"]
        evidence: documented
        source: [mmcv, in-use]
    # Its setup.py imports pkg_resources, which setuptools 82 dropped.
    compile: {nvcc: true, requires: [ninja, psutil, "setuptools<82"], cuda_env: {FORCE_CUDA: "1"}, evidence: documented, source: [sdist]}

  vllm:
    modules: [vllm]
    releases:
      - torch: {0.35.0: "==2.14.0", 0.34.0: "==2.14.0", 0.33.0: "==2.14.0", 0.32.0: "==2.13.0", 0.31.0: "==2.13.0",
                0.30.0: "==2.13.0", 0.29.0: "==2.13.0", 0.28.0: "==2.13.0", 0.27.1: "==2.13.0", 0.27.0: "==2.13.0",
                0.26.0: "==2.11.0", 0.25.1: "==2.11.0", 0.25.0: "==2.11.0", 0.24.0: "==2.11.0", 0.23.0: "==2.11.0",
                0.22.1: "==2.11.0", 0.22.0: "==2.11.0", 0.21.0: "==2.11.0", 0.20.2: "==2.11.0", 0.20.1: "==2.11.0",
                0.20.0: "==2.11.0", 0.19.1: "==2.10.0", 0.19.0: "==2.10.0", 0.18.1: "==2.10.0", 0.18.0: "==2.10.0",
                0.17.1: "==2.10.0", 0.17.0: "==2.10.0", 0.16.0: "==2.9.1", 0.15.1: "==2.9.1", 0.15.0: "==2.9.1",
                0.14.1: "==2.9.1", 0.14.0: "==2.9.1", 0.13.0: "==2.9.0", 0.12.0: "==2.9.0", 0.11.2: "==2.9.0",
                0.11.1: "==2.9.0", 0.11.0: "==2.8.0", 0.10.2: "==2.8.0", 0.10.1.1: "==2.7.1", 0.10.1: "==2.7.1",
                0.10.0: "==2.7.1", 0.9.2: "==2.7.0", 0.9.1: "==2.7.0", 0.9.0.1: "==2.7.0", 0.9.0: "==2.7.0",
                0.8.5.post1: "==2.6.0", 0.8.5: "==2.6.0", 0.8.4: "==2.6.0", 0.8.3: "==2.6.0", 0.8.2: "==2.6.0",
                0.8.1: "==2.6.0", 0.8.0: "==2.6.0", 0.7.3: "==2.5.1", 0.7.2: "==2.5.1", 0.7.1: "==2.5.1", 0.7.0: "==2.5.1",
                0.6.6.post1: "==2.5.1", 0.6.6: "==2.5.1", 0.6.5: "==2.5.1", 0.6.4.post1: "==2.5.1", 0.6.4: "==2.5.1",
                0.6.3.post1: "==2.4.0", 0.6.3: "==2.4.0", 0.6.2: "==2.4.0", 0.6.1.post2: "==2.4.0", 0.6.1.post1: "==2.4.0",
                0.6.1: "==2.4.0", 0.6.0: "==2.4.0", 0.5.5: "==2.4.0", 0.5.4: "==2.4.0", 0.5.3.post1: "==2.3.1",
                0.5.3: "==2.3.1", 0.5.2: "==2.3.1", 0.5.1: "==2.3.0", 0.5.0.post1: "==2.3.0", 0.5.0: "==2.3.0",
                0.4.3: "==2.3.0", 0.4.2: "==2.3.0", 0.4.1: "==2.2.1", 0.4.0.post1: "==2.1.2", 0.4.0: "==2.1.2",
                0.3.3: "==2.1.2", 0.3.2: "==2.1.2", 0.3.1: "==2.1.2", 0.3.0: "==2.1.2", 0.2.7: "==2.1.2", 0.2.6: "==2.1.2",
                0.2.1.post1: "==2.0.1", 0.2.1: "==2.0.1"}
        declared: true
        evidence: wheel
        source: [pypi]
      # These declare only a lower bound, which is taken for the series that they were compiled against.
      - torch: {0.2.5: "==2.1.*", 0.2.4: "==2.1.*", 0.2.3: "==2.1.*", 0.2.2: "==2.1.*", 0.2.0: "==2.0.*"}
        evidence: reported
        source: [pypi]
      - {version: ">=0.20", cuda: [13], accelerators: [cuda], evidence: wheel, source: [pypi]}
      - {version: ">=0.2.2,<0.20", cuda: [12], accelerators: [cuda], evidence: wheel, source: [pypi]}
      - {version: ">=0.2,<0.2.2", cuda: [11], accelerators: [cuda], evidence: wheel, source: [pypi]}
      - {version: "<0.2", torch: "<2.1", cuda: [11], accelerators: [cuda], evidence: reported, source: [pypi]}
    floors:
      - {version: ">=0.20", capability: 7.5, evidence: documented, source: [vllm, pypi]}
      - {version: "<0.20", capability: 7.0, evidence: documented, source: [vllm]}
    wheels:
      - version: ">=0.20"
        cuda: "==12.*"
        host: github
        files:
          - vllm-project/vllm/releases/download/v{version}/vllm-{version}+cu129-cp38-abi3-manylinux_2_28_{machine}.whl
        evidence: reported
        source: [in-use]
      - version: ">=0.11.1,<0.20"
        cuda: "==13.*"
        host: github
        files:
          - vllm-project/vllm/releases/download/v{version}/vllm-{version}+cu130-cp38-abi3-manylinux_2_35_{machine}.whl
        evidence: documented
        source: [vllm, in-use]
      - version: ">=0.32"
        accelerator: cpu
        host: github
        files:
          - vllm-project/vllm/releases/download/v{version}/vllm-{version}+cpu-cp38-abi3-manylinux_2_39_{machine}.whl
        evidence: reported
        source: [in-use]

  # One wheel holds a library for each CUDA version, which binaries.yaml lists. ROCm's come with 0.49, and XPU's with 0.48.
  bitsandbytes:
    modules: [bitsandbytes]
    releases:
      - {version: ">=0.49", cuda: [11, 12, 13], evidence: wheel, source: [pypi]}
      - {version: ">=0.48,<0.49", cuda: [11, 12, 13], accelerators: [cuda, xpu, cpu, mps], evidence: wheel, source: [pypi]}
      - {version: ">=0.36.0.post2,<0.48", cuda: [11, 12], accelerators: [cuda, cpu, mps], evidence: wheel, source: [pypi]}
    floors:
      - {version: ">=0.50", capability: 6.0, evidence: documented, source: [bitsandbytes]}

  cupy:
    modules: [cupy]
    needs_driver: true
    by_cuda: {11: cupy-cuda11x, 12: cupy-cuda12x, 13: cupy-cuda13x}
  cupy-cuda11x:
    modules: [cupy]
    needs_driver: true
    releases: [{version: ">=0", cuda: [11], evidence: documented, source: [cupy]}]
  cupy-cuda12x:
    modules: [cupy]
    needs_driver: true
    releases: [{version: ">=0", cuda: [12], evidence: documented, source: [cupy]}]
  cupy-cuda13x:
    modules: [cupy]
    needs_driver: true
    releases: [{version: ">=0", cuda: [13], evidence: documented, source: [cupy]}]

  onnxruntime-gpu:
    modules: [onnxruntime]
    releases:
      - {version: ">=1.27", cuda: [13], cudnn: 9, evidence: wheel, source: [pypi]}
      - {version: ">=1.19,<1.27", cuda: [12], cudnn: 9, evidence: documented, source: [onnxruntime, pypi]}
      - {version: ">=1.7,<1.19", cuda: [11], cudnn: 8, evidence: documented, source: [onnxruntime]}
      - {version: "<1.7", cuda: [10], evidence: reported, source: [onnxruntime]}

  deepspeed:
    modules: [deepspeed]
    compile: {nvcc: false, evidence: documented, source: [sdist]}

  # As flash-attn's, these builds download a wheel unless told not to.
  mamba-ssm:
    modules: [mamba_ssm]
    needs_driver: true
    compile: {nvcc: true, requires: [packaging], env: {MAMBA_FORCE_BUILD: "TRUE"}, evidence: documented, source: [sdist]}
  causal-conv1d:
    modules: [causal_conv1d]
    compile: {nvcc: true, requires: [packaging], env: {CAUSAL_CONV1D_FORCE_BUILD: "TRUE"}, evidence: documented, source: [sdist]}

  torchtext:
    modules: [torchtext]
    releases:
      - torch: {0.17.2: "==2.2.2", 0.17.1: "==2.2.1", 0.17.0: "==2.2.0", 0.16.2: "==2.1.2", 0.16.1: "==2.1.1",
                0.16.0: "==2.1.0", 0.15.2: "==2.0.1", 0.15.1: "==2.0.0", 0.14.1: "==1.13.1", 0.14.0: "==1.13.0",
                0.13.1: "==1.12.1", 0.13.0: "==1.12.0", 0.12.0: "==1.11.0"}
        declared: true
        evidence: wheel
        source: [pypi]
      # It declares only a lower bound, which is taken for the series that it was compiled against.
      - {torch: {0.18.0: "==2.3.*"}, evidence: reported, source: [pypi]}
      # Else a newer torch would get a release from before torchtext declared any.
      - {version: "<0.12", torch: "<1.11", evidence: reported, source: [pypi]}
