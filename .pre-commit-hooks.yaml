- id: envresolve-check
  name: envresolve check
  description: Check environment files, locks, scripts, notebooks and manuals for a torch that will not run.
  entry: envresolve check --skip-others
  language: python
  # The content decides what a file is, so any that might be an environment file is passed.
  files: '(?i)(\.(txt|in|ya?ml|toml|lock|lock\.json|ipynb|md|markdown|sh|bash|zsh|slurm|sbatch|job|pbs)|(docker|container)file[^/]*|(^|/)setup\.(py|cfg))$'
  require_serial: true

- id: envresolve-lock
  name: envresolve lock --check
  description: Check that each spec, its lock and its output agree.
  entry: envresolve lock --check --skip-others
  language: python
  files: '\.(txt|ya?ml|lock\.json|def)$|(^|/)pyproject\.toml$|(?i:docker|container)file'
  require_serial: true
