- id: envresolve-check
  name: envresolve check
  description: Check requirements, conda, Docker, pyproject, pixi and lock files for a torch that will not run.
  entry: envresolve check --skip-others
  language: python
  # The content decides what a file is, so any that might be an environment file is passed.
  files: '(?i)(\.(txt|in|ya?ml|toml|lock|lock\.json)|(docker|container)file[^/]*)$'
  require_serial: true

- id: envresolve-lock
  name: envresolve lock --check
  description: Check that each spec, its lock and its output agree.
  entry: envresolve lock --check --skip-others
  language: python
  files: '\.(txt|ya?ml|lock\.json)$|(^|/)pyproject\.toml$'
  require_serial: true
