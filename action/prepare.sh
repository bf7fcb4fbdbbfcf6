#!/bin/bash
# Checks the inputs, and names the artifact, the folder of this use and the caches.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

[[ $RUNNER_OS == Linux ]] || fail "grindgate needs a Linux runner, not $RUNNER_OS."
[[ $RUNNER_ARCH =~ ^(X64|ARM64)$ ]] ||
  fail "grindgate needs an x86-64 or an aarch64 runner, not $RUNNER_ARCH."
case $GITHUB_EVENT_NAME in
  pull_request_target | workflow_run)
    [[ $INPUT_RESULTS ]] || fail "On $GITHUB_EVENT_NAME the checkout is not the pull request, or \
its code would run with your secrets. Use pull_request." ;;
esac

[[ $INPUT_NAME =~ ^[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}$ ]] ||
  fail "name takes up to 100 letters, digits and _.+-, not \"$INPUT_NAME\"."
[[ ${INPUT_COMMENT,,} =~ ^(true|false|always)$ ]] ||
  fail "comment takes true, false or always, not \"$INPUT_COMMENT\"."
for input in fail-on-regression="$INPUT_FAIL_ON_REGRESSION" history="$INPUT_HISTORY" \
  cache="$INPUT_CACHE"; do
  value=${input#*=}
  [[ ${value,,} =~ ^(true|false)$ ]] || fail "${input%%=*} takes true or false, not \"$value\"."
done
[[ $INPUT_SHARD =~ ^([1-9][0-9]*/[1-9][0-9]*)?$ ]] ||
  fail "shard takes I/N with I from 1, such as 1/4, not \"$INPUT_SHARD\"."
[[ -d $INPUT_WORKING_DIRECTORY ]] ||
  fail "working-directory \"$INPUT_WORKING_DIRECTORY\" is not a folder."
if [[ $INPUT_BINARIES && $INPUT_BUILD_DIR ]]; then
  fail "Give binaries or build-dir, not both."
fi
if uses_history && [[ $INPUT_BASELINE ]]; then
  fail "Give history or baseline, not both."
fi
if [[ $INPUT_RESULTS && $INPUT_BINARIES$INPUT_BUILD_DIR$INPUT_BASE_BUILD_COMMAND$INPUT_SHARD ]]; then
  fail "With results nothing is measured: give binaries, build-dir, base-build-command and shard \
to the shards alone."
fi

artifact=$INPUT_NAME${INPUT_SHARD:+-shard-${INPUT_SHARD%/*}}
output artifact "$artifact"
output state "$(mktemp -d "$RUNNER_TEMP/grindgate-XXXXXX")"

if [[ ${INPUT_CACHE,,} == true && -z $INPUT_RESULTS ]]; then
  # actions/cache restores only what was saved from the same path.
  output result-cache "$RUNNER_TEMP/grindgate-results-$artifact"
  output result-key "grindgate-results-$RUNNER_ARCH-${ImageOS:-}-$artifact="
  output run "$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
fi

if ! command -v grindgate > /dev/null; then
  digest=$(bash "${BASH_SOURCE%/*}/sources.sh" | cat - /etc/os-release | sha256sum)
  output repository "$ACTION_REPOSITORY"
  output prefix "$RUNNER_TEMP/grindgate"
  output cache-key "grindgate-$RUNNER_ARCH-${ImageOS:-}-${ImageVersion:-}-${digest:0:32}"
fi
