# yaml-language-server: $schema=schemas/neighbours.json
#
# What the packages around torch need beyond their metadata, where no survey can find it. imports.yaml and
# binaries.yaml hold what the surveys found. docs/reference/neighbours.md describes each key, and evidence is as in
# compat_matrix.yaml.
format: 1

sources:
  pypi: "The releases on PyPI: their metadata, their Python, their lists of files and the libraries that they link to"
  ptx: NVIDIA, Parallel Thread Execution ISA, release history
  glibc: The GNU C Library 2.41, NEWS; and ctranslate2 4.4.0, which loads on glibc 2.36 and not on 2.41
  rapids: RAPIDS Support Notice 34, and rapidsai/rapids-cmake#482
  tensorrt: "TensorRT 10.5.0's release notes, as cited in Project-MONAI/MONAI#8199"
  cuda-13: CUDA 13.0's release notes, which drop every GPU below compute capability 7.5
  jax: jax-ml/jax, docs/installation.md at its tags to 0.11.0
  triton-windows: The README of triton-windows for 3.2 and 3.3; otherwise the first torch that pins that Triton on Linux
  mslk: The README of MSLK
  exports: Frozen requirements and lock files in public repositories
  run: Run on the CPU

nvidia:
  libraries:
    libcublas: nvidia-cublas
    libcublasLt: nvidia-cublas
    libcudart: nvidia-cuda-runtime
    libcufft: nvidia-cufft
    libcurand: nvidia-curand
    libcusolver: nvidia-cusolver
    libcusparse: nvidia-cusparse
    libnvrtc: nvidia-cuda-nvrtc
  wheels_since: 11
  has_cuda_major: [libcudart, libcublas, libcublasLt, libnvrtc]
  cuda_majors: {libcufft.so.10: 11, libcufft.so.11: 12, libcufft.so.12: 13, libcusparse.so.11: 11, libcusolver.so.12: 13}
  loading: &library-path Put the `lib` folder of each, under site-packages/nvidia, on LD_LIBRARY_PATH.
  show_cuda: [libcudart, libcublas]
  clashing: [nvidia-cudnn, nvidia-nccl, nvidia-nvshmem]
  dropped:
    - {library: nvidia-curand, torch: ">=2.15", evidence: wheel, source: [pypi]}
  evidence: wheel
  source: [pypi]

ptx:
  cuda: {7.0: 11.0, 7.1: 11.1, 7.2: 11.2, 7.3: 11.3, 7.4: 11.4, 7.5: 11.5, 7.6: 11.6, 7.7: 11.7, 7.8: 11.8, 8.0: 12.0,
         8.1: 12.1, 8.2: 12.2, 8.3: 12.3, 8.4: 12.4, 8.5: 12.5, 8.6: 12.7, 8.7: 12.8, 8.8: 12.9, 9.0: 13.0}
  evidence: documented
  source: [ptx]

executable_stack: {glibc: ">=2.41", evidence: documented, source: [glibc]}

# The Triton that torch brings for other GPUs than NVIDIA's.
tritons:
  - {accelerator: rocm, torch: ">=2,<2.10", package: pytorch-triton-rocm, evidence: reported, source: [exports]}
  - {accelerator: rocm, torch: ">=2.10", package: triton-rocm, evidence: reported, source: [exports]}
  - {accelerator: xpu, torch: "<2.10", package: pytorch-triton-xpu, evidence: reported, source: [exports]}
  - {accelerator: xpu, torch: ">=2.10", package: triton-xpu, evidence: reported, source: [exports]}

folders:
  - folder: onnxruntime
    packages: [onnxruntime-gpu, onnxruntime-directml, onnxruntime-openvino, onnxruntime-rocm, onnxruntime]
    keep: onnxruntime-gpu
    replaces: onnxruntime
    evidence: wheel
    source: [pypi]
  - folder: cv2
    packages: [opencv-contrib-python, opencv-contrib-python-headless, opencv-python, opencv-python-headless]
    same_version_works: true
    evidence: wheel
    source: [pypi]
  - folder: triton
    packages: [pytorch-triton-rocm, triton-rocm, pytorch-triton-xpu, triton-xpu, pytorch-triton, triton-windows, triton]
    evidence: wheel
    source: [pypi]
  - {folder: faiss, packages: [faiss-gpu-cu12, faiss-gpu-cu11, faiss-gpu, faiss-cpu], evidence: wheel, source: [pypi]}
  - {folder: cupy, packages: [cupy-cuda13x, cupy-cuda12x, cupy-cuda11x], evidence: wheel, source: [pypi]}
  - {folder: mmcv, packages: [mmcv, mmcv-full, mmcv-lite], evidence: wheel, source: [pypi]}
  - {folder: sgl_kernel, packages: [sglang-kernel, sgl-kernel], evidence: wheel, source: [pypi]}

system:
  libgl:
    title: libGL and GLib
    packages: [opencv-python, opencv-contrib-python]
    sonames: lib(GL|glib-2\.0|gthread-2\.0)\.so.*
    apt: [libgl1, libglib2.0-0]
    rpm: [mesa-libGL, glib2]
    lacked_by: (python|ubuntu|debian|nvidia/cuda|pytorch/pytorch)(:.*)?
    given_by: libgl1.*|lib(gl|glu|glu1-mesa|glew|glfw3|glvnd|gles2-mesa|opencv)(-.*)?|mesa-(libGL.*|utils|common-dev)|ffmpeg|libav.*|.*opencv.*|xvfb|xorg.*|xserver-.*|freeglut.*|.*qt[56].*|ros-.*|libreoffice.*|chromium.*|colmap|x11-utils
    way_out: On a server, its `-headless` twin needs neither.
    evidence: wheel
    source: [pypi]
  ffmpeg:
    title: FFmpeg
    packages: [torchcodec, openai-whisper]
    sonames: lib(av(codec|device|filter|format|util)|sw(scale|resample))\.so.*
    apt: [ffmpeg]
    lacked_by: (python|ubuntu|debian|nvidia/cuda)(:.*)?
    given_by: .*ffmpeg.*|libav.*
    evidence: wheel
    source: [pypi]
  cc:
    title: a C compiler for Triton
    packages: [liger-kernel, unsloth, vllm, sglang, flash-linear-attention, mamba-ssm]
    apt: [gcc, libc6-dev]
    rpm: [gcc]
    lacked_by: python:.*slim.*|(ubuntu|debian)(:.*)?|(nvidia/cuda|pytorch/pytorch):.*(base|runtime).*
    given_by: gcc.*|g\+\+.*|build-essential|clang.*|gfortran.*|cuda-(nvcc|toolkit|compiler).*
    gpu: true
    evidence: wheel
    source: [pypi]

# The packages whose releases the matrix page lists after torch's companions. The other keys keep a row to the builds
# that our tables cover. A package whose metadata alone limits torch, as bitsandbytes' does, cannot be listed.
common:
  - {name: numpy}
  - {name: transformers, torch: ">=2"}
  - {name: diffusers, torch: ">=2"}
  - {name: xformers, platforms: [linux-64], accelerators: [cuda]}
  - name: flash-attn
    platforms: [linux-64]
    accelerators: [cuda]
    remark: Where its makers have no wheel for this build, it is compiled, which needs nvcc.
  - {name: vllm, platforms: [linux-64], accelerators: [cuda]}

packages:
  # --- Floors that metadata keeps under an extra. They count for releases newer than imports.yaml.
  transformers: {torch_extra: torch}
  diffusers: {torch_extra: torch}

  # --- Limits on other packages.
  peft:
    needs:
      - {version: ">=0.19", requires: torchao>=0.16, why: &adapter it raises ImportError when it loads an adapter beside an older one, evidence: wheel, source: [pypi]}
      - {version: ">=0.14,<0.19", requires: torchao>=0.4, why: *adapter, evidence: wheel, source: [pypi]}
      - {version: ">=0.20", requires: gptqmodel>=7, why: *adapter, evidence: wheel, source: [pypi]}
      - {version: ">=0.19,<0.20", requires: gptqmodel>=5.6.12, why: *adapter, evidence: wheel, source: [pypi]}
  pyarrow:
    needs:
      - {version: ">=26", requires: numpy>=2, why: it raises ImportError beside an older NumPy, evidence: wheel, source: [run]}
  flashinfer-python:
    twins:
      - {version: ">=0.5", package: flashinfer-cubin, why: it refuses to import beside another version, evidence: wheel, source: [pypi]}
      - {version: ">=0.5", package: flashinfer-jit-cache, why: it refuses to import beside another version, evidence: wheel, source: [pypi]}
  torchaudio:
    needs:
      - {version: ">=2.9", requires: torchcodec, adds: true, optional: true, why: torchaudio.load and torchaudio.save raise ImportError without it, evidence: wheel, source: [pypi]}
  basicsr:
    needs:
      - {version: "==1.4.2", requires: torchvision<0.17, why: it imports torchvision.transforms.functional_tensor, evidence: wheel, source: [pypi]}
  gfpgan:
    brings: [{version: ">=1.3.5", requires: basicsr==1.4.2, evidence: wheel, source: [pypi]}]
  realesrgan:
    brings: [{version: ">=0.2.8", requires: basicsr==1.4.2, evidence: wheel, source: [pypi]}]
  # The import survey takes one torch of each series, and dgl tells 2.2.1 from 2.2.2.
  dgl:
    needs:
      - {version: "==2.1.0", requires: "torch>=2,<=2.2.1", why: it holds a graphbolt library for each of those, evidence: wheel, source: [pypi]}
      - {version: "==2.1.0", requires: torchdata<0.8, why: later ones do not import beside its torch, evidence: wheel, source: [run]}
      - {version: ">=1.1.3,<=2.1.0", requires: packaging, adds: true, why: &imported it is imported at once, evidence: wheel, source: [run]}
      - {version: "==2.1.0", requires: pydantic, adds: true, why: *imported, evidence: wheel, source: [run]}
      - {version: "==2.1.0", requires: pandas, adds: true, why: *imported, evidence: wheel, source: [run]}
      - {version: "==2.1.0", requires: pyyaml, adds: true, why: *imported, evidence: wheel, source: [run]}
  cumm-cu120: &cumm
    needs:
      - {version: "==0.4.*", requires: numpy<2, why: Python dies of SIGFPE when it passes an array to NumPy 2, evidence: wheel, source: [run]}
  cumm-cu118: *cumm
  cumm-cu117: *cumm
  spconv-cu120:
    brings: [{requires: "cumm-cu120>=0.4.4,<0.5", evidence: wheel, source: [pypi]}]
  spconv-cu118:
    brings: [{version: ">=2.3.1,<2.3.7", requires: "cumm-cu118>=0.4.4,<0.5", evidence: wheel, source: [pypi]}]
  triton-windows:
    needs:
      - {version: "==3.1.*", requires: torch>=2.4, why: &triton torch.compile fails with a Triton that is newer than its own, evidence: reported, source: [triton-windows]}
      - {version: "==3.2.*", requires: torch>=2.6, why: *triton, evidence: reported, source: [triton-windows]}
      - {version: "==3.3.*", requires: torch>=2.7, why: *triton, evidence: reported, source: [triton-windows]}
      - {version: "==3.4.*", requires: torch>=2.8, why: *triton, evidence: reported, source: [triton-windows]}
      - {version: "==3.5.*", requires: torch>=2.9, why: *triton, evidence: reported, source: [triton-windows]}
      - {version: "==3.6.*", requires: torch>=2.10, why: *triton, evidence: reported, source: [triton-windows]}
      - {version: "==3.7.*", requires: torch>=2.12, why: *triton, evidence: reported, source: [triton-windows]}
      - {version: ">=3.8", requires: torch>=2.14, why: *triton, evidence: reported, source: [triton-windows]}

  # --- OpenMMLab's packages assert the versions of their neighbours at import.
  mmdet:
    needs:
      - {version: ">=3,<3.2", requires: "mmcv>1.7.2,<2.1", why: &asserts its import asserts that range, evidence: wheel, source: [pypi]}
      - {version: ">=3.2", requires: "mmcv>1.7.2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=2.26,<2.29", requires: "mmcv<=1.8", why: *asserts, evidence: wheel, source: [pypi]}
  mmsegmentation:
    needs:
      - {version: ">=1,<1.2", requires: "mmcv>1.7.2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.2", requires: "mmcv>1.7.2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=0.29.1,<0.31", requires: "mmcv<=1.8", why: *asserts, evidence: wheel, source: [pypi]}
  mmpretrain:
    needs:
      - {version: ">=1,<1.1", requires: "mmcv>=2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.1,<1.2", requires: "mmcv>=2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.2", requires: "mmcv>=2,<2.4", why: *asserts, evidence: wheel, source: [pypi]}
  mmdet3d:
    needs:
      - {version: ">=1.1,<1.3", requires: "mmcv>1.7.2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.3", requires: "mmcv>1.7.2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.1,<1.2", requires: "mmdet>=3,<3.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.2,<1.3", requires: "mmdet>=3,<3.2", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.3,<1.4", requires: "mmdet>2.29,<3.3", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.4", requires: "mmdet>2.29,<3.4", why: *asserts, evidence: wheel, source: [pypi]}
  mmocr:
    needs:
      - {version: "==1.0.0", requires: "mmcv>1.7.2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.0.1", requires: "mmcv>1.7.2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: "==1.0.0", requires: "mmdet>2.29,<3.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.0.1", requires: "mmdet>2.29,<3.2", why: *asserts, evidence: wheel, source: [pypi]}
  mmaction2:
    needs:
      - {version: ">=1,<1.2", requires: "mmcv>1.7.2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.2", requires: "mmcv>1.7.2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
  mmagic:
    needs:
      - {version: ">=1,<1.2", requires: "mmcv>1.7.2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}
      - {version: ">=1.2", requires: "mmcv>1.7.2,<2.2", why: *asserts, evidence: wheel, source: [pypi]}
  mmyolo:
    needs:
      - {version: ">=0.2", requires: "mmcv>1.7.2,<2.1", why: *asserts, evidence: wheel, source: [pypi]}

  # --- PyPI's files of these hold no code.
  kaolin:
    placeholder: {version: "<=0.1", hint: "Give its makers' page of wheels for your torch under `find-links`.", evidence: wheel, source: [pypi]}
  mslk:
    placeholder: {version: "==0.0.0", hint: "Its wheels are on PyTorch's index: bind mslk under `indexes` to the folder of your build.", evidence: wheel, source: [pypi, mslk]}
  pytorch:
    placeholder: {version: "<=1.0.2", hint: "The package is named torch.", evidence: wheel, source: [pypi]}
  cudf:
    placeholder: {version: "<=0.6.1.post1", hint: "Name the package for your CUDA major, such as cudf-cu12.", evidence: wheel, source: [pypi]}

  # --- Compiled packages. binaries.yaml has what their wheels hold.
  onnxruntime-gpu:
    borrows: Call `onnxruntime.preload_dlls()` before the first session.
  ctranslate2:
    borrows: *library-path
  faster-whisper:
    brings:
      - {version: ">=1", requires: "ctranslate2>=4,<5", evidence: wheel, source: [pypi]}
      - {version: ">=0.6", requires: onnxruntime, evidence: wheel, source: [pypi]}
  whisperx:
    brings:
      - {version: ">=3.5", requires: "ctranslate2>=4.5,<5", evidence: wheel, source: [pypi]}
      - {version: ">=3.2,<3.4", requires: "ctranslate2>=4,<4.5", evidence: wheel, source: [pypi]}
  cupy-cuda11x: &cupy {borrows: "", optional_binary: true}
  cupy-cuda12x: *cupy
  cupy-cuda13x: *cupy
  bitsandbytes: {nearest_cuda: ">=0.50"}
  xformers:
    optional_binary: true
    brings: [{version: ">=0.0.36", requires: mslk, evidence: wheel, source: [pypi]}]
  auto-gptq: {optional_binary: true}
  torchao: {optional_binary: true}
  torch-c-dlpack-ext: {optional_binary: true}
  ultralytics:
    brings: [{version: ">=8.0.42", requires: opencv-python, evidence: wheel, source: [pypi]}]
  cudf-cu12: &rapids
    floors: [{version: ">=24.2", capability: 7.0, evidence: documented, source: [rapids]}]
  cuml-cu12: *rapids
  cuvs-cu12: *rapids
  cugraph-cu12: *rapids
  cudf-cu11: *rapids
  cuml-cu11: *rapids
  cudf-cu13: &cuda-13
    floors: [{version: ">=0", capability: 7.5, evidence: documented, source: [cuda-13]}]
  cuml-cu13: *cuda-13
  cuvs-cu13: *cuda-13
  cugraph-cu13: *cuda-13
  tensorrt: &tensorrt
    floors: [{version: ">=10.5", capability: 7.5, evidence: documented, source: [tensorrt]}]
  tensorrt-cu12: *tensorrt
  tensorrt-cu13: *tensorrt
  # From 2.6 it brings TensorRT 10.7 or later.
  torch-tensorrt:
    floors: [{version: ">=2.6", capability: 7.5, evidence: documented, source: [tensorrt, pypi]}]

  # --- Other frameworks in torch's process.
  jax:
    cpu_only:
      plugins: jax-(cuda|rocm).*|libtpu.*
      extras: (cuda|rocm|tpu|gpu).*
      by_cuda: {12: cuda12, 13: cuda13}
      evidence: documented
      source: [jax]
    brings:
      - {extras: [cuda12, cuda12-local], requires: jax-cuda12-plugin, same_version: true, evidence: wheel, source: [pypi]}
      - {version: ">=0.4.30", extras: [cuda, cuda12-pip], requires: jax-cuda12-plugin, same_version: true, evidence: wheel, source: [pypi]}
      - {extras: [cuda13, cuda13-local], requires: jax-cuda13-plugin, same_version: true, evidence: wheel, source: [pypi]}
  jax-cuda12-plugin:
    toolkits:
      - {version: "<0.4.29", cuda: 12, cudnn: ">=8.9,<9", evidence: wheel, source: [pypi]}
      - {version: ">=0.4.29,<0.4.31", cuda: 12, cudnn: ">=9", evidence: wheel, source: [pypi]}
      - {version: ">=0.4.31,<0.6", cuda: 12, cudnn: ">=9.1", evidence: wheel, source: [pypi]}
      - {version: ">=0.6,<0.11.2", cuda: 12, cudnn: ">=9.8", evidence: wheel, source: [pypi]}
      - {version: ">=0.11.2", cuda: 12, cudnn: ">=9.10.2", evidence: wheel, source: [pypi]}
  jax-cuda13-plugin:
    floors: [{version: ">=0", capability: 7.5, evidence: documented, source: [jax]}]
    toolkits: [{version: ">=0", cuda: 13, cudnn: ">=9.12", evidence: wheel, source: [pypi]}]
  tensorflow:
    toolkits:
      - {version: ">=2.15,<2.18", cuda: 12, cudnn: ">=8.9,<9", optional: true, evidence: wheel, source: [pypi]}
      - {version: ">=2.18,<2.22", cuda: 12, cudnn: ">=9.3", optional: true, evidence: wheel, source: [pypi]}
      - {version: ">=2.22", cuda: 12, cudnn: ">=9.10.2", optional: true, evidence: wheel, source: [pypi]}
    brings:
      - {version: ">=2.15", extras: [and-cuda], requires: nvidia-nccl-cu12, evidence: wheel, source: [pypi]}
