name: specmonkey
description: Fails on a Spectre finding in your JavaScript, or on a cost of hardening above a limit.

inputs:
  workload:
    description: A script, an npm project, or a suite that runs in the shell.
    required: true
  preset:
    description: The preset that you ship.
    default: hardened
  fail-above:
    description: The extra time that you allow it, in percent. Without this, only findings fail.
    default: ""
  budget:
    description: Cap on measuring time, such as 10m.
    default: ""
  rounds:
    description: At most this many rounds.
    default: ""
  engine:
    description: A patched js shell. Without this, one is built and cached.
    default: ""

outputs:
  report:
    description: The folder with report.html and the samples.
    value: ${{ steps.advise.outputs.report }}

# Inputs reach a script through its environment alone, so that they stay text.
runs:
  using: composite
  steps:
    - id: install
      name: Install specmonkey
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/specmonkey/python"
        "$RUNNER_TEMP/specmonkey/python/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        cd "$GITHUB_ACTION_PATH"
        inputs=$(find js jit-patches moz.configure tools/mozconfigs/shell -type f | LC_ALL=C sort)
        digest=$(xargs -d '\n' sha256sum /etc/os-release <<<"$inputs" | sha256sum | cut -c1-32)
        echo "key=specmonkey-shell-$(uname -m)-$digest" >>"$GITHUB_OUTPUT"
        echo "shell=$RUNNER_TEMP/specmonkey/js" >>"$GITHUB_OUTPUT"

    - id: restore
      if: inputs.engine == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.install.outputs.key }}
        path: ${{ steps.install.outputs.shell }}

    - id: build
      name: Build the shell
      if: inputs.engine == '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        KEPT: ${{ steps.install.outputs.shell }}
      run: |
        built=$("$RUNNER_TEMP/specmonkey/python/bin/specmonkey" path shell)
        cp "$built" "$KEPT"

    # At once, since a job that then fails would save nothing at its end.
    - id: save
      if: inputs.engine == '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.install.outputs.key }}
        path: ${{ steps.install.outputs.shell }}

    - id: advise
      name: Check and measure
      shell: bash
      env:
        WORKLOAD: ${{ inputs.workload }}
        PRESET: ${{ inputs.preset }}
        LIMIT: ${{ inputs.fail-above }}
        BUDGET: ${{ inputs.budget }}
        ROUNDS: ${{ inputs.rounds }}
        ENGINE: ${{ inputs.engine }}
        KEPT: ${{ steps.install.outputs.shell }}
      run: |
        out=$(mktemp -d "$RUNNER_TEMP/specmonkey/report-XXXXXX")
        echo "report=$out" >>"$GITHUB_OUTPUT"
        status=0
        "$RUNNER_TEMP/specmonkey/python/bin/specmonkey" advise --out="$out" \
            --engine="${ENGINE:-$KEPT}" --preset="$PRESET" ${LIMIT:+"--fail-above=$LIMIT"} \
            ${BUDGET:+"--budget=$BUDGET"} ${ROUNDS:+"--rounds=$ROUNDS"} \
            -- "${WORKLOAD:?Give the input workload.}" || status=$?
        # A summary cannot show the chart beside the report.
        if [ -f "$out/report.md" ]; then grep -v '^!\[' "$out/report.md" >>"$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
