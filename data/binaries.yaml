# Written by scripts/survey_binaries.py; do not edit. docs/reference/neighbours.md has the method.
format: 1
date: 2026-12-29
torch: [2.0.1, 2.1.2, 2.2.2, 2.3.1, 2.4.1, 2.5.1, 2.6.0, 2.7.1, 2.8.0, 2.9.1, 2.10.0, 2.11.0, 2.12.1, 2.13.0, 2.14.1, 2.15.0, 2.16.0]
packages:
  auto-gptq:
    rows:
    - {first: 0.4.2, last: 0.4.2, read: [0.4.2], uses_torch: true, torch: <2.2, cxx11_abi: false, missing: _ZN3c107WarningC1ENS_7variantIJNS0_11UserWarningENS0_18DeprecationWarningEEEERKNS_14SourceLocationESsb, kernels: [{archs: [sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '7.7'}]}
    - {first: 0.5.0, last: 0.6.0, read: [0.5.0, 0.6.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.1,<2.2', cxx11_abi: false, missing: _ZN3c107WarningC1ENS_7variantIJNS0_11UserWarningENS0_18DeprecationWarningEEEERKNS_14SourceLocationESsb, kernels: [{archs: [sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.1'}]}
    - {first: 0.7.0, last: 0.7.1, read: [0.7.0, 0.7.1], uses_torch: true, links: [libcudart.so.12], torch: '>=2.2,<2.3', cxx11_abi: false, missing: _ZN3c107WarningC1ESt7variantIJNS0_11UserWarningENS0_18DeprecationWarningEEERKNS_14SourceLocationESsb, kernels: [{archs: [sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.1'}]}
  autoawq-kernels:
    rows:
    - {first: 0.0.1, last: 0.0.3, read: [0.0.1, 0.0.3], uses_torch: true, links: [libcudart.so.12], torch: '>=2.1,<2.2', cxx11_abi: false, missing: _ZN3c107WarningC1ENS_7variantIJNS0_11UserWarningENS0_18DeprecationWarningEEEERKNS_14SourceLocationESsb, kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.0.4, last: 0.0.6, read: [0.0.4, 0.0.6], uses_torch: true, links: [libcudart.so.12], torch: '>=2.2,<2.3', cxx11_abi: false, missing: _ZN3c107WarningC1ESt7variantIJNS0_11UserWarningENS0_18DeprecationWarningEEERKNS_14SourceLocationESsb, kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.0.7, last: 0.0.7, read: [0.0.7], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.0.8, last: 0.0.9, read: [0.0.8, 0.0.9], uses_torch: true, links: [libcudart.so.12], torch: '>=2.4,<2.7', cxx11_abi: false, missing: _ZN3c1021throwNullDataPtrErrorEv, kernels: [archs: [sm_75, sm_80, sm_86, sm_87, sm_89, sm_90]]}
  bitsandbytes:
    rows:
    - {first: 0.35.4, last: 0.35.4, read: [0.35.4], kernels: [{archs: [sm_30, sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75], for_cuda: ['10.2']}, {archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7', '11.8']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7', '11.8']}]}
    - {first: 0.36.0, last: 0.36.0, read: [0.36.0], kernels: [{archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75], for_cuda: ['10.2']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0']}]}
    - {first: 0.36.0.post2, last: 0.37.1, read: [0.36.0.post2, 0.37.0, 0.37.1], kernels: [{archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75], for_cuda: ['10.2']}, {archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0']}]}
    - {first: 0.37.2, last: 0.38.1, read: [0.37.2, 0.38.0.post2, 0.38.1], kernels: [{archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75], for_cuda: ['10.2']}, {archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_72, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1']}]}
    - {first: 0.39.0, last: 0.39.0, read: [0.39.0], kernels: [{archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.5', '11.6', '11.7']}, {archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.5', '11.6', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1']}]}
    - {first: 0.39.1, last: 0.39.1, read: [0.39.1], kernels: [{archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.2', '11.3', '11.4', '11.5', '11.6', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1']}]}
    - {first: 0.40.0, last: 0.40.0.post1, read: [0.40.0, 0.40.0.post1], kernels: [{archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.4', '11.5', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.4', '11.5', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}]}
    - {first: 0.40.0.post2, last: 0.40.0.post4, read: [0.40.0.post2, 0.40.0.post3, 0.40.0.post4], kernels: [{archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.3', '11.4', '11.5', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.3', '11.4', '11.5', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}]}
    - {first: 0.40.1, last: 0.40.1.post1, read: [0.40.1, 0.40.1.post1], kernels: [{archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.3', '11.4', '11.5', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.3', '11.4', '11.5', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['12.0', '12.1', '12.2']}]}
    - {first: 0.40.2, last: 0.41.3.post2, read: [0.40.2, 0.41.3.post2], kernels: [{archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.4', '11.5', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.4', '11.5', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2']}]}
    - {first: 0.42.0, last: 0.42.0, read: [0.42.0], kernels: [{archs: [sm_75, sm_80], for_cuda: ['11.0']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70], for_cuda: ['11.0']}, {archs: [sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.4', '11.5', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.1', '11.4', '11.5', '11.7']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3']}]}
    - {first: 0.43.0, last: 0.43.0, read: [0.43.0], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.7', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89], for_cuda: ['11.8', '11.8']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['12.0', '12.0', '12.1', '12.1', '12.2', '12.2', '12.3', '12.3']}]}
    - {first: 0.43.1, last: 0.43.1, read: [0.43.1], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.7', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89], for_cuda: ['11.8', '11.8']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['12.0', '12.0', '12.1', '12.1', '12.2', '12.2', '12.3', '12.3', '12.4', '12.4']}]}
    - {first: 0.43.2, last: 0.44.1, read: [0.43.2, 0.43.3, 0.44.0, 0.44.1], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.7', '11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89], for_cuda: ['11.8', '11.8']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['12.0', '12.0', '12.1', '12.1', '12.2', '12.2', '12.3', '12.3', '12.4', '12.4', '12.5', '12.5']}]}
    - {first: 0.45.0, last: 0.45.0, read: [0.45.0], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89], for_cuda: ['11.8']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}]}
    - {first: 0.45.1, last: 0.45.2, read: [0.45.1, 0.45.2], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}]}
    - {first: 0.45.3, last: 0.45.5, read: [0.45.3, 0.45.4, 0.45.5], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86], for_cuda: ['11.7']}, {archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}, {archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8']}]}
    - {first: 0.46.0, last: 0.46.0, read: [0.46.0], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8']}]}
    - {first: 0.46.1, last: 0.46.1, read: [0.46.1], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8', '12.9']}]}
    - {first: 0.47.0, last: 0.47.0, read: [0.47.0], kernels: [{archs: [sm_50, sm_60, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}, {archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8', '12.9']}]}
    - {first: 0.48.0, last: 0.49.2, read: [0.48.0, 0.49.0, 0.49.2], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.0', '12.1', '12.2', '12.3', '12.4', '12.5', '12.6']}, {archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8', '12.9']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['13.0']}]}
    - {first: 0.50.0, last: 0.50.2, read: [0.50.0, 0.50.1, 0.50.2], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.1', '12.4', '12.6']}, {archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['13.0', '13.2']}]}
    - {first: 0.51.0, last: 0.51.0, read: [0.51.0], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], for_cuda: ['11.8', '12.4', '12.6']}, {archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['12.8']}, {archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], for_cuda: ['13.0', '13.2', '13.4', '13.5']}]}
  ctranslate2:
    rows:
    - {first: 3.2.0, last: 3.7.0, read: [3.2.0, 3.6.0, 3.7.0], links: [libcudnn.so.8], executable_stack: true, kernels: [{archs: [sm_35, sm_50, sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '7.2'}]}
    - {first: 3.8.0, last: 3.24.0, read: [3.8.0, 3.10.0, 3.16.0, 3.23.0, 3.24.0], links: [libcublas.so.11, libcudnn.so.8], executable_stack: true, kernels: [{archs: [sm_35, sm_50, sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '7.2'}]}
    - {first: 4.0.0, last: 4.4.0, read: [4.0.0, 4.3.1, 4.4.0], links: [libcublas.so.12, libcudnn.so.8], executable_stack: true, kernels: [{archs: [sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '8.2'}]}
    - {first: 4.5.0, last: 4.5.0, read: [4.5.0], links: [libcublas.so.12, libcudnn.so.9], executable_stack: true, kernels: [{archs: [sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '8.2'}]}
    - {first: 4.6.0, last: 4.6.0, read: [4.6.0], links: [libcublas.so.12, libcudnn.so.9], kernels: [{archs: [sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '8.2'}]}
    - {first: 4.6.1, last: 4.6.2, read: [4.6.1, 4.6.2], links: [libcublas.so.12, libcudnn.so.9], kernels: [{archs: [sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '8.4'}]}
    - {first: 4.6.3, last: 4.8.5, read: [4.6.3, 4.7.0, 4.8.0, 4.8.5], links: [libcublas.so.12], kernels: [{archs: [sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '8.7'}]}
    - {first: 4.9.1, last: 4.9.5, read: [4.9.1, 4.9.2, 4.9.5], links: [libcublas.so.12], kernels: [{archs: [sm_53, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_100, sm_120, compute_86], ptx: '8.7'}]}
  cupy-cuda11x:
    rows:
    - {first: 11.4.0, last: 12.3.0, read: [11.4.0, 12.1.0, 12.3.0], links: [libcublas.so.11, libcudart.so.11.0, libcufft.so.10, libcurand.so.10, libcusolver.so.11, libcusparse.so.11, libnvrtc.so.11.2]}
    - {first: 13.0.0, last: 13.6.0, read: [13.0.0, 13.2.0, 13.3.0, 13.4.1, 13.6.0], links: [libcublas.so.11, libcufft.so.10, libcurand.so.10, libcusolver.so.11, libcusparse.so.11]}
  cupy-cuda12x:
    rows:
    - {first: 11.5.0, last: 12.3.0, read: [11.5.0, 12.1.0, 12.3.0], links: [libcublas.so.12, libcudart.so.12, libcufft.so.11, libcurand.so.10, libcusolver.so.11, libcusparse.so.12, libnvrtc.so.12]}
    - {first: 13.0.0, last: 14.2.0, read: [13.0.0, 13.2.0, 13.3.0, 13.4.1, 13.6.0, 14.1.1, 14.2.0], links: [libcublas.so.12, libcufft.so.11, libcurand.so.10, libcusolver.so.11, libcusparse.so.12]}
    - {first: 14.3.0, last: 14.3.0, read: [14.3.0], links: [libcufft.so.11]}
  cupy-cuda13x:
    rows:
    - {first: 13.6.0, last: 14.2.0, read: [13.6.0, 14.1.1, 14.2.0], links: [libcublas.so.13, libcufft.so.12, libcurand.so.10, libcusolver.so.12, libcusparse.so.12]}
  cvcuda-cu12:
    rows:
    - {first: 0.14.0, last: 0.15.0, read: [0.14.0, 0.15.0], kernels: [{archs: [sm_50, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.2'}]}
    - {first: 0.16.0, last: 0.19.0, read: [0.16.0, 0.19.0], kernels: [{archs: [sm_50, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.5'}]}
  fairseq2n:
    rows:
    - {first: 0.1.0, last: 0.1.1, read: [0.1.0, 0.1.1], uses_torch: true, links: [libcudart.so.11.0], cxx11_abi: false, kernels: [archs: [sm_70, sm_80]]}
    - {first: 0.2.0, last: 0.4.6, read: [0.2.0, 0.2.1, 0.3.0, 0.4.6], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_70, sm_80]]}
    - {first: 0.5.0, last: 0.8.1, read: [0.5.0, 0.5.1, 0.7.0, 0.8.1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: true, kernels: [archs: [sm_70, sm_80]]}
  faiss-gpu-cu11:
    rows:
    - {first: 1.8.0.2, last: 1.9.0.0, read: [1.8.0.2, 1.9.0.0], links: [libcublas.so.11, libcudart.so.11.0], kernels: [archs: [sm_60, sm_70, sm_80, sm_90]]}
    - {first: 1.9.0.post1, last: 1.14.1.post1, read: [1.9.0.post1, 1.11.0, 1.13.2, 1.14.1.post1], links: [libcublas.so.11, libcublasLt.so.11, libcudart.so.11.0], kernels: [archs: [sm_70, sm_80]]}
  faiss-gpu-cu12:
    rows:
    - {first: 1.8.0.2, last: 1.9.0.0, read: [1.8.0.2, 1.9.0.0], links: [libcublas.so.12, libcudart.so.12], kernels: [archs: [sm_60, sm_70, sm_80, sm_90]]}
    - {first: 1.9.0.post1, last: 1.14.1.post1, read: [1.9.0.post1, 1.11.0, 1.13.2, 1.14.1.post1], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12], kernels: [archs: [sm_70, sm_80]]}
  fbgemm-gpu:
    rows:
    - {first: 0.3.2, last: 0.3.2, read: [0.3.2], uses_torch: true, links: [libcublas.so.11, libcudart.so.11.0, libnvrtc.so.11.2], torch: <2, cxx11_abi: false, missing: _ZN3c106detail19maybe_wrap_dim_slowEllb, kernels: [archs: [sm_70, sm_80]]}
    - {first: 0.4.0, last: 0.4.1, read: [0.4.0, 0.4.1], uses_torch: true, links: [libcublas.so.11, libcudart.so.11.0], torch: <2.1, cxx11_abi: false, missing: _ZN5torch8autograd13_wrap_outputsERKSt6vectorIN2at6TensorESaIS3_EERKSt13unordered_setIPN3c1010TensorImplESt4hashISB_ESt8equal_toISB_ESaISB_EESJ_NS9_8ArrayRefINS9_8optionalIS3_EEEERKSt10shared_ptrINS0_4NodeEESt8functionIFS5_S5_S5_EE, kernels: [archs: [sm_70, sm_80]]}
    - {first: 0.5.0, last: 0.5.0, read: [0.5.0], uses_torch: true, links: [libcublas.so.12, libcudart.so.12], torch: '>=2.1,<2.2', cxx11_abi: false, missing: _ZN3c10eqERKNS_6SymIntEi, kernels: [archs: [sm_70, sm_80, sm_90]]}
    - {first: 0.6.0, last: 0.6.0, read: [0.6.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.2,<2.3', cxx11_abi: false, missing: _ZN3c104cuda9SetDeviceEi, kernels: [archs: [sm_70, sm_80, sm_90]]}
    - {first: 0.7.0, last: 0.7.0, read: [0.7.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.3,<2.4', cxx11_abi: false, missing: _ZN5torch3jit11parseSchemaERKSs, kernels: [archs: [sm_70, sm_80, sm_90]]}
    - {first: 0.8.0, last: 0.8.0, read: [0.8.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.4,<2.6', cxx11_abi: false, missing: _ZN2at18TensorIteratorBaseC2Ev, kernels: [archs: [sm_70, sm_80, sm_90, sm_90a]]}
    - {first: 1.0.0, last: 1.0.0, read: [1.0.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.5,<2.6', cxx11_abi: false, missing: _ZN3c10lsERSoRKNS_14FunctionSchemaE, kernels: [archs: [sm_70, sm_80, sm_90, sm_90a]]}
    - {first: 1.1.0, last: 1.1.0, read: [1.1.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.6,<2.7', cxx11_abi: false, missing: _ZN2at4cuda14get_p2p_accessEaa, kernels: [archs: [sm_70, sm_80, sm_90, sm_90a]]}
    - {first: 1.2.0, last: 1.2.0, read: [1.2.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.7,<2.8', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEa, kernels: [archs: [sm_70, sm_80, sm_90, sm_90a]]}
    - {first: 1.3.0, last: 1.3.0, read: [1.3.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.8,<2.9', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEab, kernels: [archs: [sm_70, sm_80, sm_90a]]}
    - {first: 1.4.0, last: 1.4.0, read: [1.4.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.9,<2.10', cxx11_abi: true, missing: _ZN3c104impl12PyObjectSlotC1Ev, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.5.0, last: 1.5.0, read: [1.5.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.10,<2.11', cxx11_abi: true, missing: _ZN3c1013MessageLoggerC1EPKciib, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.6.0, last: 1.6.0, read: [1.6.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.11,<2.12', cxx11_abi: true, missing: _ZNK3c104cuda10CUDAStream5queryEv, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.7.0, last: 1.7.0, read: [1.7.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.12,<2.13', cxx11_abi: true, missing: _ZN5torch8autograd10deleteNodeEPNS0_4NodeE, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.8.0, last: 1.8.0, read: [1.8.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.13,<2.14', cxx11_abi: true, missing: _ZN3c104cuda29c10_cuda_check_implementationEiPKcS2_jb, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.9.0, last: 1.9.0, read: [1.9.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.14,<2.15', cxx11_abi: true, missing: _ZN3c1015report_overflowEPKc, kernels: [archs: [sm_80, sm_90a, sm_100f]]}
  fbgemm-gpu-genai:
    rows:
    - {first: 0.0.1, last: 0.0.1, read: [0.0.1], uses_torch: true, links: [libcudart.so.12, libnccl.so.2, libnvrtc.so.12], torch: '>=2.9,<2.10', cxx11_abi: true, missing: _ZNK3c106SymInt22maybe_as_int_slow_pathEv, kernels: [archs: [sm_80, sm_90a]]}
    - {first: 0.7.2, last: 1.0.0, read: [0.7.2, 1.0.0]}
    - {first: 1.1.0, last: 1.1.2, read: [1.1.0, 1.1.2], uses_torch: true, links: [libcudart.so.12, libnccl.so.2], torch: '>=2.6,<2.7', cxx11_abi: false, missing: _ZNK3c1011StorageImpl27throw_data_ptr_access_errorEv, kernels: [archs: [sm_70, sm_80, sm_90, sm_90a]]}
    - {first: 1.2.0, last: 1.2.0, read: [1.2.0], uses_torch: true, links: [libcudart.so.12, libnccl.so.2], torch: '>=2.7,<2.8', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEa, kernels: [archs: [sm_70, sm_80, sm_90, sm_90a]]}
    - {first: 1.3.0, last: 1.3.0, read: [1.3.0], uses_torch: true, links: [libcudart.so.12, libnccl.so.2], torch: '>=2.8,<2.10', cxx11_abi: true, missing: _ZN3c1013MessageLoggerC1EPKcii, kernels: [archs: [sm_70, sm_80, sm_90a]]}
    - {first: 1.4.0, last: 1.4.1, read: [1.4.0, 1.4.1], uses_torch: true, links: [libcudart.so.12, libnccl.so.2], torch: '>=2.8,<2.10', cxx11_abi: true, missing: _ZN3c1013MessageLoggerC1EPKcii, kernels: [archs: [sm_75, sm_80, sm_90a, sm_100a, sm_120a]]}
    - {first: 1.4.2, last: 1.4.2, read: [1.4.2], uses_torch: true, links: [libcudart.so.12, libnccl.so.2], torch: '>=2.8,<2.10', cxx11_abi: true, missing: _ZN3c1013MessageLoggerC1EPKcii, kernels: [archs: [sm_80, sm_90a]]}
    - {first: 1.5.0, last: 1.5.0, read: [1.5.0], uses_torch: true, links: [libcudart.so.12, libnccl.so.2], torch: '>=2.10,<2.11', cxx11_abi: true, missing: _ZN3c1013MessageLoggerC1EPKciib, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.6.0, last: 1.6.0, read: [1.6.0], uses_torch: true, links: [libcudart.so.13, libnccl.so.2], torch: '>=2.11,<2.12', cxx11_abi: true, missing: _ZNK2at10TensorBase14const_data_ptrIfLi0EEEPKT_v, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.7.0, last: 1.7.0, read: [1.7.0], uses_torch: true, links: [libcudart.so.13, libnccl.so.2], torch: '>=2.12,<2.13', cxx11_abi: true, missing: _ZN3c104impl3cow23materialize_cow_storageERNS_11StorageImplE, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.8.0, last: 1.8.0, read: [1.8.0], uses_torch: true, links: [libcudart.so.13, libnccl.so.2], torch: '>=2.13,<2.14', cxx11_abi: true, missing: _ZN3c104cuda29c10_cuda_check_implementationEiPKcS2_jb, kernels: [archs: [sm_80, sm_90a, sm_100a]]}
    - {first: 1.9.0, last: 1.9.0, read: [1.9.0], uses_torch: true, links: [libcudart.so.13, libnccl.so.2], torch: '>=2.14', cxx11_abi: true, missing: _ZN3c104cuda19CUDAErrorLogCaptureC1Ev, kernels: [archs: [sm_80, sm_90a, sm_100f]]}
  k2:
    rows:
    - {first: 1.23.2, last: 1.23.2, read: [1.23.2], uses_torch: true, links: [libcudart.so.10.2], cxx11_abi: false, kernels: [archs: [sm_35, sm_50, sm_52, sm_60, sm_61, sm_70, sm_75]]}
  libcudf-cu12:
    rows:
    - {first: 24.12.0, last: 24.12.0, read: [24.12.0], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90, compute_90], ptx: '8.5'}]}
    - {first: 25.2.0, last: 25.6.0, read: [25.2.0, 25.2.1, 25.6.0], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90, sm_100, sm_120, compute_120], ptx: '8.7'}]}
    - {first: 25.8.0, last: 25.8.0, read: [25.8.0], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90, sm_100, sm_120, compute_120], ptx: '8.8'}]}
    - {first: 25.10.0, last: 26.8.1, read: [25.10.0, 25.12.0, 26.6.0, 26.8.1], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '8.8'}]}
    - {first: 26.10.0, last: 26.10.2, read: [26.10.0, 26.10.2], links: [libnvJitLink.so.12, libnvrtc.so.12], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '8.8'}]}
  libcudf-cu13:
    rows:
    - {first: 25.10.0, last: 26.6.0, read: [25.10.0, 25.12.0, 26.6.0], kernels: [{archs: [sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '9.0'}]}
    - {first: 26.8.0, last: 26.8.1, read: [26.8.0, 26.8.1], kernels: [{archs: [sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '9.3'}]}
    - {first: 26.10.0, last: 26.10.2, read: [26.10.0, 26.10.2], links: [libnvJitLink.so.13, libnvrtc.so.13], kernels: [{archs: [sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '9.3'}]}
  libcuml-cu12:
    rows:
    - {first: 25.10.0, last: 26.6.0, read: [25.10.0, 25.12.0, 26.6.0], links: [libcublas.so.12, libcublasLt.so.12, libcufft.so.11, libcurand.so.10, libcusolver.so.11, libcusparse.so.12, libnccl.so.2, libnvJitLink.so.12], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '8.8'}]}
    - {first: 26.8.0, last: 26.10.0, read: [26.8.0, 26.10.0], links: [libcublas.so.12, libcublasLt.so.12, libcufft.so.11, libcurand.so.10, libcusolver.so.11, libcusparse.so.12, libnvJitLink.so.12], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '8.8'}]}
  libcuvs-cu12:
    rows:
    - {first: 26.6.0, last: 26.10.0, read: [26.6.0, 26.10.0], links: [libcublas.so.12, libcublasLt.so.12, libcurand.so.10, libcusolver.so.11, libcusparse.so.12, libnccl.so.2, libnvJitLink.so.12, libnvrtc.so.12], kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_90a, sm_100f, sm_120, sm_120a, compute_120], ptx: '8.8'}]}
  onnxruntime-gpu:
    rows:
    - {first: 1.13.1, last: 1.14.1, read: [1.13.1, 1.14.1], kernels: [{archs: [sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, compute_37, compute_50, compute_52, compute_60, compute_61, compute_70, compute_75, compute_80], ptx: '7.6'}]}
    - {first: 1.15.0, last: 1.15.1, read: [1.15.0, 1.15.1], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, compute_52, compute_60, compute_61, compute_70, compute_75, compute_80], ptx: '7.8'}]}
    - {first: 1.16.0, last: 1.18.1, read: [1.16.0, 1.16.3, 1.18.1], links: [libcublas.so.11, libcublasLt.so.11, libcudart.so.11.0, libcudnn.so.8, libcufft.so.10, libcurand.so.10], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, compute_52, compute_60, compute_61, compute_70, compute_75, compute_80], ptx: '7.8'}]}
    - {first: 1.19.0, last: 1.19.2, read: [1.19.0, 1.19.2], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libcudnn.so.9, libcufft.so.11, libcurand.so.10], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, compute_52, compute_60, compute_61, compute_70, compute_75, compute_80], ptx: '8.2'}]}
    - {first: 1.20.0, last: 1.20.2, read: [1.20.0, 1.20.2], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libcudnn.so.9, libcufft.so.11, libcurand.so.10, libnvrtc.so.12], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, compute_52, compute_60, compute_61, compute_70, compute_75, compute_80], ptx: '8.2'}]}
    - {first: 1.21.0, last: 1.22.0, read: [1.21.0, 1.22.0], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libcudnn.so.9, libcufft.so.11, libcurand.so.10, libnvrtc.so.12], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_90, compute_90], ptx: '8.2'}]}
    - {first: 1.23.0, last: 1.23.0, read: [1.23.0], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libcudnn.so.9, libcufft.so.11, libcurand.so.10], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_90a, compute_90a], ptx: '8.2'}]}
    - {first: 1.23.2, last: 1.23.2, read: [1.23.2], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libcudnn.so.9, libcufft.so.11, libcurand.so.10], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_90a, compute_90], ptx: '8.2'}]}
    - {first: 1.24.1, last: 1.26.0, read: [1.24.1, 1.25.0, 1.25.1, 1.26.0], links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libcudnn.so.9, libcufft.so.11, libcurand.so.10], kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_86, sm_90a, compute_90], ptx: '8.7'}]}
    - {first: 1.27.0, last: 1.27.0, read: [1.27.0], links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libcudnn.so.9, libcufft.so.12, libcurand.so.10, libnvrtc.so.13], kernels: [{archs: [sm_75, sm_80, sm_86, sm_89, sm_90a, sm_100a, sm_120a, compute_120], ptx: '9.0'}]}
    - {first: 1.28.0, last: 1.28.0, read: [1.28.0], links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libcurand.so.10], kernels: [{archs: [sm_75, sm_80, sm_86, sm_89, sm_90a, sm_100a, sm_120a, compute_120], ptx: '9.0'}]}
    - {first: 1.29.0, last: 1.32.0, read: [1.29.0, 1.30.0, 1.32.0], links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libcurand.so.10], kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90a, sm_120a]]}
  pytorch3d:
    rows:
    - {first: 0.3.0, last: 0.3.0, read: [0.3.0], uses_torch: true, links: [libcudart.so.10.1], torch: <2, cxx11_abi: false, missing: _ZNK2at6Tensor3absEv, kernels: [{archs: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_50], ptx: '6.4'}]}
  sgl-kernel:
    rows:
    - {first: 0.1.0, last: 0.1.0, read: [0.1.0], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.4,<2.7', cxx11_abi: false, missing: _ZNK3c105Error4whatEv, kernels: [archs: [sm_75, sm_80, sm_89, sm_90, sm_90a]]}
    - {first: 0.1.1, last: 0.1.6.post1, read: [0.1.1, 0.1.2.post1, 0.1.6, 0.1.6.post1], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.6,<2.7', cxx11_abi: false, missing: _ZNK3c1011StorageImpl27throw_data_ptr_access_errorEv, kernels: [archs: [sm_75, sm_80, sm_89, sm_90, sm_90a]]}
    - {first: 0.1.7, last: 0.2.9, read: [0.1.7, 0.1.8.post1, 0.2.1, 0.2.6, 0.2.8, 0.2.9], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.7,<2.8', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEa, kernels: [archs: [sm_75, sm_80, sm_89, sm_90, sm_90a]]}
    - {first: 0.3.0, last: 0.3.5, read: [0.3.0, 0.3.1, 0.3.4, 0.3.4.post1, 0.3.5], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.8,<2.9', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEab, kernels: [archs: [sm_75, sm_80, sm_89, sm_90, sm_90a]]}
    - {first: 0.3.6.post1, last: 0.3.8, read: [0.3.6.post1, 0.3.7.post1, 0.3.8], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.8,<2.9', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEab, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a]]}
    - {first: 0.3.9, last: 0.3.16.post3, read: [0.3.9, 0.3.9.post1, 0.3.16.post3], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.8,<2.9', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEab, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100a, sm_101a, sm_120a]]}
    - {first: 0.3.16.post4, last: 0.3.18, read: [0.3.16.post4, 0.3.16.post6, 0.3.17.post2, 0.3.18], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.8,<2.9', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEab, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100a, sm_120a]]}
    - {first: 0.3.18.post1, last: 0.3.21, read: [0.3.18.post1, 0.3.18.post2, 0.3.20, 0.3.21], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.9,<2.10', cxx11_abi: true, missing: _ZNK3c106SymInt16sym_ne_slow_pathERKS0_, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100a, sm_120a]]}
  sglang-kernel:
    rows:
    - {first: 0.4.0, last: 0.4.1.post1, read: [0.4.0, 0.4.1, 0.4.1.post1], uses_torch: true, links: [libcublas.so.12, libcublasLt.so.12, libcudart.so.12, libnvrtc.so.12], torch: '>=2.9,<2.10', cxx11_abi: true, missing: _ZNK3c106SymInt16sym_ne_slow_pathERKS0_, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100a, sm_120a]]}
    - {first: 0.4.2, last: 0.4.5, read: [0.4.2, 0.4.4, 0.4.5], uses_torch: true, links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libnvrtc.so.13], torch: '>=2.11,<2.12', cxx11_abi: true, missing: _ZNK3c104cuda10CUDAStream5queryEv, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100a, sm_103a, sm_120a]]}
    - {first: 0.4.6, last: 0.4.6, read: [0.4.6], uses_torch: true, links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libnvrtc.so.13], torch: '>=2.11,<2.12', cxx11_abi: true, missing: _ZNK3c104cuda10CUDAStream5queryEv, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100f, sm_120a]]}
    - {first: 0.4.6.post1, last: 0.4.6.post1, read: [0.4.6.post1], uses_torch: true, links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libnvrtc.so.13], torch: '>=2.13,<2.14', cxx11_abi: true, missing: _ZN3c104cuda29c10_cuda_check_implementationEiPKcS2_jb, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100f, sm_120a]]}
    - {first: 0.4.7, last: 0.4.10, read: [0.4.7, 0.4.8, 0.4.10], uses_torch: true, links: [libcublas.so.13, libcublasLt.so.13, libcudart.so.13, libnvrtc.so.13], cxx11_abi: true, kernels: [archs: [sm_80, sm_89, sm_90, sm_90a, sm_100f, sm_120a]]}
  spconv-cu118:
    rows:
    - {first: 2.2.6, last: 2.2.6, read: [2.2.6], kernels: [{archs: [sm_35, sm_37, sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '7.8'}]}
    - {first: 2.3.1, last: 2.3.8, read: [2.3.1, 2.3.3, 2.3.6, 2.3.8], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '7.8'}]}
  spconv-cu120:
    rows:
    - {first: 2.3.1, last: 2.3.6, read: [2.3.1, 2.3.6], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.0'}]}
  spconv-cu121:
    rows:
    - {first: 2.3.7, last: 2.3.8, read: [2.3.7, 2.3.8], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.1'}]}
  spconv-cu124:
    rows:
    - {first: 2.3.7, last: 2.3.8, read: [2.3.7, 2.3.8], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.4'}]}
  spconv-cu126:
    rows:
    - {first: 2.3.7, last: 2.3.8, read: [2.3.7, 2.3.8], kernels: [{archs: [sm_50, sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.5'}]}
  torch-tensorrt:
    rows:
    - {first: 1.3.0, last: 1.3.0, read: [1.3.0], uses_torch: true, links: [libcublas.so.11, libcudnn.so.8], torch: <2, cxx11_abi: false, missing: _ZNK3c106SymInt16toSymIntNodeImplEv}
    - {first: 1.4.0, last: 1.4.0, read: [1.4.0], uses_torch: true, links: [libcudnn.so.8], torch: <2.1, cxx11_abi: false, missing: _ZNK3c106SymInt13toSymNodeImplEv}
    - {first: 2.2.0, last: 2.2.0, read: [2.2.0], uses_torch: true, links: [libcudnn.so.8], torch: '>=2.2,<2.3', cxx11_abi: false, missing: _ZN3c104cuda9SetDeviceEi}
    - {first: 2.3.0, last: 2.3.0, read: [2.3.0], uses_torch: true, links: [libcudart.so.12], torch: <2.5, cxx11_abi: false, missing: _ZN5torch3jit11parseSchemaERKSs}
    - {first: 2.4.0, last: 2.4.0, read: [2.4.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.4,<2.7', cxx11_abi: false, missing: _ZNK3c105Error4whatEv}
    - {first: 2.5.0, last: 2.5.0, read: [2.5.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.5,<2.7', cxx11_abi: false, missing: _ZN3c10lsERSoRKNS_14FunctionSchemaE}
    - {first: 2.6.0, last: 2.6.1, read: [2.6.0, 2.6.1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false}
    - {first: 2.7.0, last: 2.7.0, read: [2.7.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.7,<2.8', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEa}
    - {first: 2.8.0, last: 2.8.0, read: [2.8.0], uses_torch: true, links: [libcudart.so.12], torch: '>=2.8,<2.10', cxx11_abi: true, missing: _ZN3c104cuda9SetDeviceEab}
    - {first: 2.9.0, last: 2.9.0, read: [2.9.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.9,<2.10', cxx11_abi: true, missing: _ZNK3c106SymInt22maybe_as_int_slow_pathEv}
    - {first: 2.10.0, last: 2.10.0, read: [2.10.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.10,<2.12', cxx11_abi: true, missing: _ZNR5torch7Library4_defEON3c1014FunctionSchemaEPNS1_12OperatorNameERKSt6vectorIN2at3TagESaIS8_EENS_17_RegisterOrVerifyE}
    - {first: 2.11.0, last: 2.11.0, read: [2.11.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.11,<2.12', cxx11_abi: true, missing: _ZNK3c104cuda10CUDAStream5queryEv}
    - {first: 2.12.0, last: 2.12.1, read: [2.12.0, 2.12.1], uses_torch: true, links: [libcudart.so.13], torch: '>=2.12,<2.13', cxx11_abi: true, missing: _ZN3c104impl3cow23materialize_cow_storageERNS_11StorageImplE}
    - {first: 2.13.0, last: 2.13.0, read: [2.13.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.13,<2.14', cxx11_abi: true, missing: _ZN3c1010ValueErrorC1ENS_14SourceLocationENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE}
    - {first: 2.14.0, last: 2.14.0, read: [2.14.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.14,<2.15', cxx11_abi: true, missing: _ZN3c1015report_overflowEPKc}
    - {first: 2.15.0, last: 2.15.0, read: [2.15.0], uses_torch: true, links: [libcudart.so.13], torch: '>=2.14', cxx11_abi: true, missing: _ZN3c104cuda19CUDAErrorLogCaptureC1Ev}
  torchtext:
    rows:
    - {first: 0.14.1, last: 0.17.2, read: [0.14.1, 0.15.2, 0.16.2, 0.17.1, 0.17.2], uses_torch: true, cxx11_abi: false}
    - {first: 0.18.0, last: 0.18.0, read: [0.18.0], uses_torch: true, torch: '>=2.3,<2.4', cxx11_abi: false, missing: _ZN3c104impl3cow23materialize_cow_storageERNS_11StorageImplE}
  vllm:
    rows:
    - {first: 0.1.4, last: 0.2.0, read: [0.1.4, 0.1.6, 0.1.7, 0.2.0], uses_torch: true, links: [libcudart.so.11.0], torch: <2.7, cxx11_abi: false, missing: _ZN3c106detail14torchCheckFailEPKcS2_jRKSs, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.2.1.post1, last: 0.2.1.post1, read: [0.2.1.post1], uses_torch: true, links: [libcudart.so.11.0], cxx11_abi: false, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.2.2, last: 0.2.2, read: [0.2.2], uses_torch: true, links: [libcudart.so.12], torch: '>=2.1,<2.7', cxx11_abi: false, missing: _ZNK3c1010TensorImpl27throw_data_ptr_access_errorEv, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.2.3, last: 0.2.5, read: [0.2.3, 0.2.4, 0.2.5], uses_torch: true, links: [libcudart.so.12], torch: '>=2.1,<2.2', cxx11_abi: false, missing: _ZN3c107WarningC1ENS_7variantIJNS0_11UserWarningENS0_18DeprecationWarningEEEERKNS_14SourceLocationESsb, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.2.6, last: 0.3.3, read: [0.2.6, 0.3.1, 0.3.2, 0.3.3], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.4.0, last: 0.4.0, read: [0.4.0], uses_torch: true, links: [libcublas.so.12, libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.4.0.post1, last: 0.4.0.post1, read: [0.4.0.post1], uses_torch: true, links: [libcublas.so.12, libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.1'}]}
    - {first: 0.4.1, last: 0.5.4, read: [0.4.1, 0.4.2, 0.5.0.post1, 0.5.3.post1, 0.5.4], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.1'}]}
    - {first: 0.5.5, last: 0.6.1.post2, read: [0.5.5, 0.6.1.post1, 0.6.1.post2], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_90a, compute_90], ptx: '8.1'}]}
    - {first: 0.6.2, last: 0.6.2, read: [0.6.2], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_90a, compute_90], ptx: '8.4'}]}
    - {first: 0.6.3, last: 0.6.6.post1, read: [0.6.3, 0.6.3.post1, 0.6.6.post1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90]]}
    - {first: 0.7.0, last: 0.8.5.post1, read: [0.7.0, 0.7.2, 0.8.2, 0.8.5, 0.8.5.post1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_70, sm_75, sm_80, sm_86, sm_89, sm_90], {archs: [sm_80, sm_90], secondary: true}]}
    - {first: 0.9.0, last: 0.9.1, read: [0.9.0, 0.9.1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: true, kernels: [archs: [sm_70, sm_75, sm_80, sm_89, sm_90, sm_100], {archs: [sm_80, sm_90, sm_100], secondary: true}]}
    - {first: 0.9.2, last: 0.11.2, read: [0.9.2, 0.10.0, 0.10.2, 0.11.1, 0.11.2], uses_torch: true, links: [libcudart.so.12], cxx11_abi: true, kernels: [archs: [sm_70, sm_75, sm_80, sm_89, sm_90, sm_100, sm_120], {archs: [sm_80, compute_80], ptx: '8.7', secondary: true}]}
    - {first: 0.12.0, last: 0.19.1, read: [0.12.0, 0.13.0, 0.18.1, 0.19.1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: true, kernels: [archs: [sm_70, sm_75, sm_80, sm_89, sm_90, sm_100, sm_120], {archs: [sm_80, compute_80], ptx: '8.8', secondary: true}]}
    - {first: 0.20.0, last: 0.23.0, read: [0.20.0, 0.20.2, 0.22.0, 0.22.1, 0.23.0], uses_torch: true, links: [libcudart.so.13], cxx11_abi: true, kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], {archs: [sm_80, compute_80], ptx: '9.0', secondary: true}]}
    - {first: 0.24.0, last: 0.34.0, read: [0.24.0, 0.29.0, 0.32.0, 0.34.0], uses_torch: true, links: [libcudart.so.13], kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120], {archs: [sm_80, compute_80], ptx: '9.0', secondary: true}]}
    - {first: 0.35.0, last: 0.36.0, read: [0.35.0, 0.36.0], uses_torch: true, links: [libcudart.so.13], kernels: [archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_103a, sm_120], {archs: [sm_80, compute_80], ptx: '9.2', secondary: true}]}
  vllm-flash-attn:
    rows:
    - {first: 2.5.6, last: 2.6.2, read: [2.5.6, 2.5.9.post1, 2.6.2], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [archs: [sm_80, sm_90]]}
  warp-lang:
    rows:
    - {first: 0.6.1, last: 1.1.0, read: [0.6.1, 0.9.0, 0.10.1, 1.0.0, 1.0.2, 1.1.0], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_86], ptx: '7.5'}]}
    - {first: 1.2.0, last: 1.2.2, read: [1.2.0, 1.2.1, 1.2.2], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '7.8'}]}
    - {first: 1.3.0, last: 1.5.1, read: [1.3.0, 1.3.2, 1.5.0, 1.5.1], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, compute_90], ptx: '8.5'}]}
    - {first: 1.6.0, last: 1.8.0, read: [1.6.0, 1.6.2, 1.8.0], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120, compute_120], ptx: '8.7'}]}
    - {first: 1.8.1, last: 1.8.1, read: [1.8.1], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120, compute_75, compute_120], ptx: '8.7'}]}
    - {first: 1.9.0, last: 1.9.0, read: [1.9.0], kernels: [{archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120, compute_75, compute_120], ptx: '8.7'}]}
    - {first: 1.9.1, last: 1.10.1, read: [1.9.1, 1.10.1], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120, compute_75, compute_120], ptx: '8.7'}]}
    - {first: 1.11.0, last: 1.17.0, read: [1.11.0, 1.12.0, 1.14.0, 1.17.0], kernels: [{archs: [sm_52, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120, compute_75, compute_121], ptx: '8.8'}]}
    - {first: 1.18.0, last: 1.20.1, read: [1.18.0, 1.19.0, 1.20.1], kernels: [{archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120, compute_75, compute_121], ptx: '9.4'}]}
  xformers:
    rows:
    - {first: 0.0.13, last: 0.0.13, read: [0.0.13], uses_torch: true, links: [libcudart.so.11.0], torch: <2, cxx11_abi: false, missing: _ZN3c107Warning14get_warnAlwaysEv, kernels: [archs: [sm_75, sm_80, sm_86]]}
    - {first: 0.0.16, last: 0.0.16, read: [0.0.16], uses_torch: true, links: [libcudart.so.11.0], cxx11_abi: false, kernels: [{archs: [sm_50, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_50], ptx: '7.7'}]}
    - {first: 0.0.17, last: 0.0.20, read: [0.0.17, 0.0.20], uses_torch: true, links: [libcudart.so.11.0], cxx11_abi: false, kernels: [{archs: [sm_50, sm_60, sm_61, sm_70, sm_75, sm_80, sm_86, compute_50], ptx: '7.8'}]}
    - {first: 0.0.21, last: 0.0.22, read: [0.0.21, 0.0.22], uses_torch: true, links: [libcudart.so.11.0], cxx11_abi: false, kernels: [{archs: [sm_50, sm_60, sm_61, sm_70, sm_75, sm_80, sm_90, compute_50, compute_80], ptx: '7.8'}]}
    - {first: 0.0.22.post7, last: 0.0.26.post1, read: [0.0.22.post7, 0.0.23.post1, 0.0.26.post1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_50, sm_60, sm_61, sm_70, sm_75, sm_80, sm_90, compute_50, compute_80], ptx: '8.1'}]}
    - {first: 0.0.27, last: 0.0.27.post2, read: [0.0.27, 0.0.27.post1, 0.0.27.post2], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, compute_60, compute_80], ptx: '8.1'}]}
    - {first: 0.0.28, last: 0.0.29.post1, read: [0.0.28, 0.0.29.post1], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_90a, compute_60, compute_80], ptx: '8.1'}]}
    - {first: 0.0.29.post2, last: 0.0.29.post3, read: [0.0.29.post2, 0.0.29.post3], uses_torch: true, links: [libcudart.so.12], cxx11_abi: false, kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_90a, compute_60, compute_80], ptx: '8.4'}]}
    - {first: 0.0.30, last: 0.0.30, read: [0.0.30], uses_torch: true, links: [libcudart.so.12], cxx11_abi: true, kernels: [{archs: [sm_60, sm_70, sm_75, sm_80, sm_90a, compute_60, compute_80], ptx: '8.5'}]}
    - {first: 0.0.31, last: 0.0.33.post2, read: [0.0.31, 0.0.33.post2], uses_torch: true, links: [libcudart.so.12], cxx11_abi: true, kernels: [{archs: [sm_75, sm_80, sm_90a, compute_80], ptx: '8.7'}]}
    - {first: 0.0.34, last: 0.0.34, read: [0.0.34], uses_torch: true, links: [libcudart.so.12], kernels: [{archs: [sm_75, sm_80, sm_90a, compute_80], ptx: '8.7'}]}
    - {first: 0.0.35, last: 0.0.35, read: [0.0.35], uses_torch: true, links: [libcudart.so.12], torch: '>=2.10', missing: torch_delete_list, kernels: [{archs: [sm_75, sm_80, sm_90a, compute_80], ptx: '8.7'}]}
    - {first: 0.0.36, last: 0.0.36, read: [0.0.36]}
