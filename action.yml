name: upgrade-plan
description: Find what an upgrade of Kubernetes, Rancher or an add-on would break
inputs:
  paths:
    description: What to check, one path a line. The default is the whole repository.
  to:
    description: Targets, such as 1.32 or rancher=2.9, one a line. The default is the next hop.
  from:
    description: What runs today, one version a line
  base:
    description: A git ref, such as origin/main. Judges the versions that differ from it, and reports only what is new.
  fetch:
    description: true downloads the Helm charts, to check your values. It needs helm on PATH.
    default: "false"
  cluster:
    description: Which cluster, where the repository has several
  fail-on:
    description: blocker, warning, note or never
    default: blocker
  sarif:
    description: A file to write SARIF to, for github/codeql-action/upload-sarif
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/upgrade-plan"
        "$RUNNER_TEMP/upgrade-plan/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - shell: bash
      # Inputs go through the environment, so that none is ever read as shell text.
      env:
        PATHS: ${{ inputs.paths }}
        TO: ${{ inputs.to }}
        FROM: ${{ inputs.from }}
        BASE: ${{ inputs.base }}
        FETCH: ${{ inputs.fetch }}
        CLUSTER: ${{ inputs.cluster }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
      run: |
        words=()
        add() { while IFS= read -r line; do [ -z "$line" ] || words+=("$1$line"); done <<<"$2"; }
        add --to= "$TO"
        add --from= "$FROM"
        add --cluster= "$CLUSTER"
        add --base= "$BASE"
        case "$FETCH" in
          true) words+=(--fetch) ;;
          false | "") ;;
          *) echo "::error::The input fetch takes true or false."; exit 2 ;;
        esac
        words+=(--)  # a path may start with a dash
        add "" "$PATHS"
        check() { "$RUNNER_TEMP/upgrade-plan/bin/upgrade-plan" check "$@" "${words[@]}"; }
        check --fail-on never --format markdown >>"$GITHUB_STEP_SUMMARY"
        [ -z "$SARIF" ] || check --fail-on never --format sarif >"$SARIF"
        check --fail-on "$FAIL_ON" --format github
