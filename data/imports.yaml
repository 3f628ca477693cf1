# Written by scripts/survey_imports.py; do not edit. docs/reference/packages.md has the method.
format: 1
date: 2026-12-29
torch: [2.0.1, 2.1.2, 2.2.2, 2.3.1, 2.4.1, 2.5.1, 2.6.0, 2.7.1, 2.8.0, 2.9.1, 2.10.0, 2.11.0, 2.12.1, 2.13.0, 2.14.1, 2.15.0, 2.16.0]
packages:
  torch-geometric:
    oldest: 2.8.1
    newest: 2.8.1
    needs:
    - {version: '>=0', requires: torch<2.16, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
    runs:
    - {version: 2.8.1, torch: 2.0.1}
    - {version: 2.8.1, torch: 2.14.1}
    - {version: 2.8.1, torch: 2.15.0}
    - {version: 2.8.1, torch: 2.16.0, failure: "AttributeError: module 'torch.jit' has no attribute 'script'"}
