name: grindgate
description: Fail a pull request that makes C or C++ tests run more instructions, use more heap or miss the cache more, and name the culprit.
branding: {icon: activity, color: orange}

inputs:
  binaries:
    description: Test programs or globs, apart by lines or spaces. Without this or build-dir, the config's targets are measured.
    default: ''
  build-dir:
    description: A CMake or Meson build folder whose tests are measured.
    default: ''
  config:
    description: The config. By default grindgate.yml, if it exists.
    default: ''
  baseline:
    description: A baseline that must exist. By default grindgate.baseline.json beside the config, which may be missing.
    default: ''
  history:
    description: true records each push to the default branch in the repository, and compares a change with its merge base's record.
    default: 'false'
  base-build-command:
    description: A bash command that builds the tests. With it, the merge base is built and measured in place of a stored baseline, unless it has a record.
    default: ''
  base-ref:
    description: The branch or commit that the change is based on. By default it follows from the event.
    default: ''
  shard:
    description: I/N, to measure only the Ith of N parts of the tests, with I from 1.
    default: ''
  results:
    description: Folders or files with the results of shards. They are joined and judged, and nothing is measured.
    default: ''
  args:
    description: More arguments for grindgate. Quotes group words, and nothing is expanded.
    default: ''
  working-directory:
    description: The folder that grindgate runs in, and that the other paths start from.
    default: .
  name:
    description: Names the artifact, the comment and the records in the history. Each use in a workflow needs its own, but for shards and their joining job.
    default: grindgate
  comment:
    description: true comments on the pull request once something has moved, always does so on every run, and false never.
    default: 'true'
  cache:
    description: true keeps results between runs, so that tests for which nothing has changed are not measured again.
    default: 'true'
  fail-on-regression:
    description: false lets the step pass over a broken budget. Errors still fail it.
    default: 'true'
  token:
    description: The token for the comment, and for pushing the history. No other step gets it.
    default: ${{ github.token }}

outputs:
  verdict:
    description: passed, regressed or error.
    value: ${{ steps.measure.outputs.verdict || 'error' }}
  regressions:
    description: The number of tests that are over budget.
    value: ${{ steps.measure.outputs.regressions || '0' }}
  results:
    description: The path of results.json. This and the other paths are empty where no report was written.
    value: ${{ steps.measure.outputs.results }}
  junit:
    description: The path of junit.xml.
    value: ${{ steps.measure.outputs.junit }}
  markdown:
    description: The path of report.md.
    value: ${{ steps.measure.outputs.markdown }}
  html:
    description: The path of report.html.
    value: ${{ steps.measure.outputs.html }}

# Only the last step can fail the job, and it passes only on a verdict from the measuring step.
runs:
  using: composite
  steps:
    - name: Check the inputs
      id: prepare
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/prepare.sh"
      env:
        INPUT_BINARIES: ${{ inputs.binaries }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_BASE_BUILD_COMMAND: ${{ inputs.base-build-command }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_CACHE: ${{ inputs.cache }}
        # It is read here because, after a step that uses another action, it can name that one.
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}

    - name: Restore grindgate
      if: steps.prepare.outputs.cache-key != ''
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.cache-key }}

    - name: Install Valgrind and grindgate
      id: install
      if: steps.prepare.outcome == 'success'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        PREFIX: ${{ steps.prepare.outputs.prefix }}
        ACTION_REPOSITORY: ${{ steps.prepare.outputs.repository }}
        INPUT_RESULTS: ${{ inputs.results }}

    # actions/cache alone would save at the job's end, and not after a failed gate.
    - name: Save grindgate
      if: steps.install.outputs.built == 'true'
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.cache-key }}

    - name: Restore the result cache
      if: steps.prepare.outputs.result-cache != ''
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.result-cache }}
        key: ${{ steps.prepare.outputs.result-key }}${{ steps.prepare.outputs.run }}
        restore-keys: ${{ steps.prepare.outputs.result-key }}

    - name: Measure
      id: measure
      if: steps.install.outcome == 'success'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/measure.sh"
      env:
        STATE: ${{ steps.prepare.outputs.state }}
        ARTIFACT: ${{ steps.prepare.outputs.artifact }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_BINARIES: ${{ inputs.binaries }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BASE_BUILD_COMMAND: ${{ inputs.base-build-command }}
        RESULT_CACHE: ${{ steps.prepare.outputs.result-cache }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_BASE_REF: ${{ inputs.base-ref }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}

    # A key can be saved only once, so each run has its own.
    - name: Save the result cache
      if: steps.measure.outputs.cached == 'true'
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.result-cache }}
        key: ${{ steps.prepare.outputs.result-key }}${{ steps.prepare.outputs.run }}

    - name: Record the results
      if: steps.measure.outputs.record == 'true'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/record.sh"
      env:
        STATE: ${{ steps.prepare.outputs.state }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_TOKEN: ${{ inputs.token }}

    - name: Upload the reports
      id: upload
      if: steps.measure.outputs.results != ''
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.state }}/out
        if-no-files-found: error
        overwrite: true

    - name: Write the summary and annotations
      id: publish
      if: steps.prepare.outcome == 'success'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/publish.sh"
      env:
        STATE: ${{ steps.prepare.outputs.state }}
        ARTIFACT: ${{ steps.prepare.outputs.artifact }}
        ARTIFACT_URL: ${{ steps.upload.outputs.artifact-url }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}

    - name: Comment
      if: steps.publish.outcome == 'success' && github.event_name == 'pull_request' && inputs.comment != 'false' && inputs.shard == ''
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"
      env:
        STATE: ${{ steps.prepare.outputs.state }}
        MOVED: ${{ steps.publish.outputs.moved }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}

    - name: Give the verdict
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/verdict.sh"
      env:
        VERDICT: ${{ steps.measure.outputs.verdict }}
        HEADLINE: ${{ steps.measure.outputs.headline }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}
