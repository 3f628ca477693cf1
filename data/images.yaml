# yaml-language-server: $schema=schemas/images.json
#
# What a container image's name says about its contents, and which images a Dockerfile is made from.
# Evidence is as in compat_matrix.yaml. Regular expressions match whole values.
format: 1

sources:
  pep600: mayeut/pep600_compliance at 2d70275 and its history, the table of distributions by glibc
  codenames: Debian's distro-info-data
  python: docker-library/python at 4f070595 and its history, versions.json and generate-stackbrew-library.sh
  pytorch: pytorch/pytorch at 01343dcd, Dockerfile; torch/utils/cpp_extension.py of 2.13.0
  miniforge: conda-forge/miniforge-images at 841e405, ubuntu/Dockerfile
  micromamba: mamba-org/micromamba-docker at a815800, debian.Dockerfile and docs/tags.rst
  cog: The tags of nvidia/cuda with cuDNN, as listed in replicate/cog at 6110c912; NVIDIA builds each on the tag without
  cuda-copies: Third-party copies of the Dockerfiles of nvidia/cuda 12.4.1, 12.8.0 and 13.0.1
  ngc: NVIDIA, PyTorch Release Notes 25.12; third-party copies of 22.12 and 23.08, and of the table of releases; users' reports of 25.01
  toolkit: NVIDIA Container Toolkit, Specialized Configurations with Docker; its source at 2da32970, internal/requirements
  intel: intel/ai-containers, pytorch/README.md, and third-party Dockerfiles that follow Intel's guide for client GPUs
  apptainer: Apptainer 1.4.5, `apptainer exec --help`
  in-use: Names and tags as public Dockerfiles use them

# A tag names a release by `<family><number>`, as in ubuntu22.04, or by its codename.
systems:
  - family: debian
    packages: apt
    glibc: {8: 2.19, 9: 2.24, 10: 2.28, 11: 2.31, 12: 2.36, 13: 2.41}
    codenames: {jessie: 8, stretch: 9, buster: 10, bullseye: 11, bookworm: 12, trixie: 13}
    evidence: reported
    source: [pep600, codenames]
  - family: ubuntu
    packages: apt
    glibc: {14.04: 2.19, 16.04: 2.23, 18.04: 2.27, 20.04: 2.31, 22.04: 2.35, 23.10: 2.38, 24.04: 2.39, 24.10: 2.40,
            25.04: 2.41, 25.10: 2.42, 26.04: 2.43}
    codenames: {trusty: 14.04, xenial: 16.04, bionic: 18.04, focal: 20.04, jammy: 22.04, noble: 24.04, resolute: 26.04}
    evidence: reported
    source: [pep600, codenames]
  - family: rhel
    also: [ubi, centos, stream, rockylinux, almalinux, oraclelinux]
    packages: rpm
    glibc: {6: 2.12, 7: 2.17, 8: 2.28, 9: 2.34, 10: 2.39}
    evidence: reported
    source: [pep600]
  - {family: amazonlinux, also: [amzn, amazon], packages: rpm, glibc: {2: 2.26, 2023: 2.34}, evidence: reported, source: [pep600]}
  - {family: fedora, packages: rpm, glibc: {39: 2.38, 40: 2.39, 41: 2.40, 42: 2.41, 43: 2.42, 44: 2.43}, evidence: reported, source: [pep600]}
  - {family: alpine, packages: apk, musl: true, glibc: {}, evidence: reported, source: [in-use]}

# Each row that matches adds its facts, and the earlier row wins. `name` is the repository without its registry.
# A named group in `name` or `tag` gives the fact of that name.
repositories:
  - {name: '(?P<system>debian|ubuntu|alpine|fedora|amazonlinux|centos|almalinux|oraclelinux|rockylinux)(/(?P=system))?',
     tag: '(?P<release>\d\d\.\d\d|\d+)?.*', nvcc: false, evidence: reported, source: [in-use]}
  - {name: '(?P<system>ubi)(?P<release>\d+)(/.+|-\w+)?', nvcc: false, evidence: reported, source: [in-use]}

  - {name: python, tag: '(?P<python>3\.\d{1,2}(\.\d{1,3})?)((a|b|rc)\d+)?(-.*)?', evidence: documented, source: [python]}
  - {name: python, tag: '3\.[78](-slim)?', system: debian, release: 12, evidence: documented, source: [python]}
  - {name: python, tag: '(3|3\.9|3\.1\d|latest|slim)(-slim)?', system: debian, release: 13, evidence: documented, source: [python]}
  - {name: python, tag: '(?!.*windows).*', system: debian, nvcc: false, evidence: documented, source: [python]}

  - {name: 'nvidia/cuda(gl)?', tag: '(?P<cuda>\d{1,2}\.\d)\b.*', demands: true, evidence: reported, source: [cuda-copies]}
  - {name: 'nvidia/cuda(gl)?|pytorch/pytorch', tag: '.*-devel\b.*', nvcc: true, demands: true, evidence: reported, source: [cuda-copies, in-use]}
  - {name: 'nvidia/cuda(gl)?|pytorch/pytorch', tag: '.*-(base|runtime)\b.*', nvcc: false, evidence: reported, source: [cuda-copies, pytorch]}
  - {name: pytorch/pytorch, tag: '(?P<torch>\d\.\d{1,2}(\.\d)?)-cuda(?P<cuda>\d{1,2}\.\d)\b.*', evidence: reported, source: [in-use]}
  - {name: pytorch/pytorch, system: ubuntu, brings_torch: true, evidence: documented, source: [pytorch]}

  # NGC's torch is NVIDIA's own build of a commit before the release that it is named after.
  - {name: nvidia/pytorch, tag: '22\.12-py3', cuda: 11.8, python: 3.8, system: ubuntu, release: 20.04, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '23\.08-py3', cuda: 12.2, python: 3.10, system: ubuntu, release: 22.04, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '25\.01-py3', cuda: 12.8, python: 3.12, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '25\.12-py3', cuda: 13.1, python: 3.12, evidence: documented, source: [ngc]}
  - {name: nvidia/pytorch, tag: '24\.0[2-4]-py3', torch: 2.3.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '24\.0[5-7]-py3', torch: 2.4.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '24\.(08|09|10)-py3', torch: 2.5.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '(24\.1[12]|25\.01)-py3', torch: 2.6.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '25\.0[2-4]-py3', torch: 2.7.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '25\.0[568]-py3', torch: 2.8.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '25\.(09|10)-py3', torch: 2.9.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '(25\.1[12]|26\.01)-py3', torch: 2.10.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, tag: '26\.0[23]-py3', torch: 2.11.0a0, evidence: reported, source: [ngc]}
  - {name: nvidia/pytorch, system: ubuntu, nvcc: true, brings_torch: true, evidence: reported, source: [ngc]}
  - {name: '(nvidia|dustynv)/l4t-(pytorch|ml)|dustynv/pytorch|rocm/pytorch|runpod/pytorch', system: ubuntu, brings_torch: true,
     evidence: reported, source: [in-use]}

  - {name: 'rocm/dev-(?P<system>ubuntu)-(?P<release>\d\d\.04)', evidence: reported, source: [in-use]}

  - {name: 'condaforge/(miniforge3|mambaforge)', system: ubuntu, evidence: documented, source: [miniforge]}
  - {name: mambaorg/micromamba, tag: '(.*-)?cuda(?P<cuda>\d{1,2}\.\d)\b.*', demands: true, nvcc: false, evidence: documented, source: [micromamba]}
  - {name: 'mambaorg/micromamba|continuumio/(mini|ana)conda3', system: debian, evidence: reported, source: [micromamba, in-use]}

# The older driver branches that nvidia/cuda's NVIDIA_REQUIRE_CUDA also admits, and whether on GeForce cards too.
older_drivers:
  - {cuda: 12.4, branches: [470, 525, 535], geforce: true, evidence: reported, source: [cuda-copies]}
  - {cuda: 12.8, branches: [470, 535, 550, 560, 565], geforce: false, evidence: reported, source: [cuda-copies]}
  - {cuda: 13.0, branches: [535, 550, 565, 570, 575], geforce: false, evidence: reported, source: [cuda-copies]}
# The names in gpus.yaml whose brand is GeForce or TITAN.
geforce: '(GTX|GT|MX|TITAN|RTX \d0[5-9]0).*'

# The first that fits is a Dockerfile's base. Debian 12 comes before 13, whose glibc refuses the libraries
# with an executable stack that older builds have. `pythons` holds the first patch of each series on that system.
slim:
  - {plain: 'debian:12-slim', with_python: 'python:{python}-slim-bookworm',
     pythons: [3.7.17, 3.8.17, 3.9.17, 3.10.12, 3.11.4, 3.12.0, 3.13.0, 3.14.0, 3.15.0], evidence: documented, source: [python]}
  - {plain: 'debian:13-slim', with_python: 'python:{python}-slim-trixie',
     pythons: [3.9.23, 3.10.18, 3.11.13, 3.12.11, 3.13.6, 3.14.0, 3.15.0], evidence: documented, source: [python]}

# Images that lend a program while an image is built.
tools:
  micromamba: {image: 'mambaorg/micromamba:2.9.0', path: /bin/micromamba, evidence: reported, source: [micromamba, in-use]}
  uv: {image: 'ghcr.io/astral-sh/uv:0.13.10', path: /uv, evidence: reported, source: [in-use]}

# Images with a variant's compiler, best first. What is compiled on one needs its glibc or a later one.
devel:
  - image: 'nvidia/cuda:{toolkit}-devel-ubuntu22.04'
    toolkits: {cu117: 11.7.1, cu118: 11.8.0, cu121: 12.1.1, cu124: 12.4.1, cu126: 12.6.3, cu128: 12.8.1, cu129: 12.9.1,
               cu130: 13.0.3, cu132: 13.2.2}
    evidence: reported
    source: [cog]
  - image: 'nvidia/cuda:{toolkit}-devel-ubuntu24.04'
    toolkits: {cu126: 12.6.3, cu128: 12.8.1, cu129: 12.9.1, cu130: 13.0.3, cu132: 13.2.2, cu134: 13.4.2}
    evidence: reported
    source: [cog, in-use]
  - image: 'nvidia/cuda:{toolkit}-devel-ubuntu20.04'
    toolkits: {cu110: 11.0.3, cu111: 11.1.1, cu112: 11.2.2, cu113: 11.3.1, cu115: 11.5.2, cu116: 11.6.2, cu117: 11.7.1,
               cu118: 11.8.0, cu120: 12.0.1, cu121: 12.1.1, cu124: 12.4.1, cu126: 12.6.3, cu128: 12.8.1, cu129: 12.9.1}
    evidence: reported
    source: [cog]
  - image: 'rocm/dev-ubuntu-22.04:{toolkit}-complete'
    toolkits: {rocm5.6: 5.6, rocm5.7: 5.7, rocm6.0: 6.0, rocm6.1: 6.1, rocm6.2: 6.2, rocm6.3: 6.3, rocm6.4: 6.4.2,
               rocm7.0: 7.0, rocm7.1: 7.1, rocm7.2: 7.2}
    evidence: reported
    source: [in-use]

# What each kind of GPU needs of an image, and of `docker run`.
accelerators:
  cuda:
    run: --gpus all
    jetson_run: --runtime nvidia
    apptainer: --nv
    # Without it torch takes the first nvcc on the PATH, which a package in the environment may have brought.
    toolkit_env: {CUDA_HOME: /usr/local/cuda}
    env: {NVIDIA_VISIBLE_DEVICES: all, NVIDIA_DRIVER_CAPABILITIES: 'compute,utility',
          LD_LIBRARY_PATH: '/usr/local/nvidia/lib:/usr/local/nvidia/lib64'}
    evidence: documented
    source: [toolkit, pytorch, apptainer]
  rocm:
    run: --device /dev/kfd --device /dev/dri --group-add "$(stat -c %g /dev/kfd)"
    apptainer: --rocm
    evidence: reported
    source: [in-use, apptainer]
  # The wheels bring the SYCL runtime, but not the driver's user-mode half.
  xpu:
    run: --device /dev/dri --group-add "$(getent group render | cut -d ':' -f 3)"
    base: 'ubuntu:24.04'
    ppa: 'ppa:kobuk-team/intel-graphics'
    packages: [libze1, libze-intel-gpu1, intel-opencl-icd, intel-ocloc, libze-dev]
    caveat: the image gets Intel's driver for Arc and integrated GPUs; a Data Center GPU needs Intel's other driver
    evidence: reported
    source: [intel]

# A DataLoader's workers and NCCL pass tensors through /dev/shm, which Docker keeps small. This is a limit, and takes no memory.
shared_memory: {size: 8g, evidence: reported, source: [in-use]}

# A new .dockerignore: environments, caches, images and secrets. `unless_built` stays where a local folder is installed.
dockerignore:
  always: ['**/.venv', '**/.venv-*', '**/__pycache__', '**/.ipynb_checkpoints', '**/*.sif', '**/.env', '**/.netrc']
  unless_built: [.git]
