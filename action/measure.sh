#!/bin/bash
# Runs grindgate into $STATE/out and sets the action's outputs. Whatever the verdict, it succeeds.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

trust_workspace
base_ref=${INPUT_BASE_REF:-$(cd -- "$INPUT_WORKING_DIRECTORY" && bash "${BASH_SOURCE%/*}/base-ref.sh")}
cd -- "$INPUT_WORKING_DIRECTORY"
out=$STATE/out

# Adds the paths in a list to `arguments`. A line is one path if that exists, and otherwise a
# list of globs separated by spaces. A glob that matches nothing is kept, so that
# grindgate reports it.
add_paths() {
  local line path paths
  while read -r line; do
    line=${line%$'\r'}
    # shellcheck disable=SC2206 # split and expanded on purpose
    if [[ -e $line ]]; then paths=("$line"); else paths=($line); fi
    for path in "${paths[@]}"; do arguments+=("${path/#-/./-}"); done
  done <<< "$1"
}

# What a reader of the report runs, on their own machine, to accept its figures.
accept_command() {
  local folder=/tmp/$ARTIFACT-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
  printf 'gh run download %s --repo %s --name %s --dir %s && ' \
    "$GITHUB_RUN_ID" "$GITHUB_REPOSITORY" "$ARTIFACT" "$folder"
  local inside
  inside=$(git rev-parse --show-prefix 2> /dev/null) || true
  [[ -z $inside ]] || printf 'cd %q && ' "$inside"
  printf 'grindgate accept --changed --from %s' "$folder"
  [[ -z $INPUT_CONFIG ]] || printf ' --config %q' "$INPUT_CONFIG"
  [[ -z $INPUT_BASELINE ]] || printf ' --baseline %q' "$INPUT_BASELINE"
}

# Neither the tests nor the merge base's build get a token, or a way to steer later steps.
gate() {
  env -u GITHUB_TOKEN -u GH_TOKEN -u ACTIONS_RUNTIME_TOKEN -u ACTIONS_ID_TOKEN_REQUEST_TOKEN \
    -u GITHUB_OUTPUT -u GITHUB_ENV -u GITHUB_PATH -u GITHUB_STATE -u GITHUB_STEP_SUMMARY \
    -u STATE grindgate "$@"
}

# Only the default branch's own code is recorded. A workflow_run event has that branch's ref too,
# but its results may come from a fork.
is_recorded_event() {
  uses_history && [[ $GITHUB_EVENT_NAME =~ ^(push|schedule|workflow_dispatch)$ &&
    $GITHUB_REF == "refs/heads/$(event .repository.default_branch)" ]]
}

# add_default FLAG VALUE: unless args has the flag, or the grindgate on PATH is too old for it.
add_default() {
  if [[ $2 && $INPUT_ARGS != *"$1"* && $(grindgate run --help) == *"$1"* ]]; then
    arguments+=("$1=$2")
  fi
}

if uses_history && ! gate record --fetch > "$STATE/fetch.log" 2>&1; then
  annotate warning "The history could not be fetched. $(last_error "$STATE/fetch.log")"
fi

if [[ $INPUT_RESULTS ]]; then arguments=(compare); else arguments=(run); fi
add_paths "$INPUT_RESULTS$INPUT_BINARIES"
if [[ -d $INPUT_BUILD_DIR/meson-info ]]; then build_flag=--meson; else build_flag=--ctest; fi
arguments+=(--out "$out"
  ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"}
  ${INPUT_BUILD_DIR:+"$build_flag=$INPUT_BUILD_DIR"} ${INPUT_SHARD:+"--shard=$INPUT_SHARD"})
if [[ -z $INPUT_RESULTS ]]; then
  add_default --cache "$RESULT_CACHE"
  add_default --keep-profiles changed
  # Each job of a matrix has its own name.
  if uses_history && [[ $INPUT_NAME != grindgate ]]; then add_default --variant "$INPUT_NAME"; fi
fi
if [[ $INPUT_BASE_BUILD_COMMAND ]]; then
  arguments+=("--against=$base_ref" "--build-command=$INPUT_BASE_BUILD_COMMAND")
elif uses_history && [[ -z $INPUT_RESULTS ]] && ! is_recorded_event; then
  # A run that records is left out: if it needed an earlier record, there could be no first one.
  arguments+=("--against=$base_ref")
elif [[ $INPUT_SHARD ]]; then
  arguments+=("--accept-command=# use the command in the joining job's report")
else
  arguments+=("--review=$base_ref" "--accept-command=$(accept_command)")
fi
if ! xargs -r printf '%s\0' <<< "${INPUT_ARGS//$'\r'/}" > "$STATE/args" 2> /dev/null; then
  fail "args has a quote that is not closed on its line."
fi
mapfile -d '' -O "${#arguments[@]}" arguments < "$STATE/args"

code=0
gate "${arguments[@]}" 2>&1 | tee "$STATE/log" || code=${PIPESTATUS[0]}

[[ ! -d $RESULT_CACHE ]] || output cached true
if [[ ! -f $out/summary.json ]]; then
  output verdict error
  exit
fi
case $code in
  0) output verdict passed ;;
  1) output verdict regressed ;;
  *) output verdict error ;;
esac
output headline "$(jq -r .headline "$out/summary.json")"
output regressions "$(jq .tests.regressed "$out/summary.json")"
output results "$out/results.json"
output junit "$out/junit.xml"
output markdown "$out/report.md"
output html "$out/report.html"

# A shard leaves the rest to the joining job.
[[ -z $INPUT_SHARD ]] || exit 0
if is_recorded_event; then
  output record true
elif [[ $(jq .has_baseline "$out/summary.json") == false ]]; then
  gate accept --from "$out" --baseline "$out/grindgate.baseline.json" \
    ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} > /dev/null 2>&1 || true
fi
