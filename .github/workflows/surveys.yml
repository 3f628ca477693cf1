# The repository must allow workflows to create pull requests (Settings, Actions, General).
name: Renew the tables of packages

on:
  schedule:
    - cron: "41 3 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write
  actions: write

concurrency:
  group: surveys

defaults:
  run:
    # Named, it runs with pipefail.
    shell: bash

jobs:
  renew:
    # uv's cache needs about 60 GB. SURVEY_RUNNER names a runner that has them.
    runs-on: ${{ vars.SURVEY_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Make room, and allow a namespace without a network
        run: |
          sudo rm -rf /usr/share/dotnet /usr/local/lib/android /usr/local/.ghcup /opt/hostedtoolcache/CodeQL
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update && sudo apt-get install -y libgl1
      # Each survey keeps what it has finished, so one that fails or runs out of time is still worth a pull request.
      - name: Read the new wheels
        id: binaries
        continue-on-error: true
        timeout-minutes: 90
        run: python3 scripts/dev.py python scripts/survey_binaries.py
      - name: Run the new releases
        id: imports
        continue-on-error: true
        timeout-minutes: 180
        run: python3 scripts/dev.py python scripts/survey_imports.py --jobs 3
      - name: Run the trial
        id: trial
        continue-on-error: true
        run: |
          python3 scripts/dev.py python scripts/compile_data.py
          python3 scripts/dev.py python scripts/trial.py --jobs 3 | tee "$RUNNER_TEMP/trial.txt"
      - name: Open or refresh the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: renew-tables
        run: |
          if git diff --quiet -- data; then exit 0; fi
          {
            echo "Rows written by scripts/survey_binaries.py and scripts/survey_imports.py. The trial on them:"
            echo
            grep '^|' "$RUNNER_TEMP/trial.txt" || echo "It did not finish."
          } > "$RUNNER_TEMP/body.md"
          git switch -c "$BRANCH"
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit -m "Renew the tables of packages" -- data
          git push --force origin "$BRANCH"
          if [ -n "$(gh pr list --head "$BRANCH" --state open --json number --jq '.[].number')" ]; then
            gh pr edit "$BRANCH" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr create --head "$BRANCH" --title "Renew the tables of packages" --body-file "$RUNNER_TEMP/body.md"
          fi
          # A push with the workflow's own token starts no other workflow.
          gh workflow run ci.yml --ref "$BRANCH"
      - name: Fail if a step did
        if: contains(steps.*.outcome, 'failure')
        run: exit 1
