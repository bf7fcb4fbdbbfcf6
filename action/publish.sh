#!/bin/bash
# Writes the job summary and the annotations, and leaves the comment's text in $STATE/body.md.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

out=$STATE/out
run_url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID

last_message() {
  if [[ -s $STATE/log ]]; then
    last_error "$STATE/log"
  else
    echo "It could not be installed or started. See the job's log."
  fi
}

{
  if [[ -f $out/summary.json ]]; then
    cat "$out/report.md"
  else
    printf '## ❌ grindgate failed: there is no report\n\n'
    last_message | sed 's/^/    /'
  fi
  if [[ -f $out/grindgate.baseline.json ]]; then
    echo
    echo "**To start the gate,** commit the baseline that the command above writes. The artifact"
    echo "also holds it ready-made, as \`grindgate.baseline.json\`."
  fi
  printf '\n[The run](%s)' "$run_url"
  [[ -z $ARTIFACT_URL ]] || printf " · [Reports and results](%s) (\`%s\`)" "$ARTIFACT_URL" "$ARTIFACT"
  echo
} > "$STATE/body.md"
cat "$STATE/body.md" >> "$GITHUB_STEP_SUMMARY"

if [[ ! -f $out/summary.json ]]; then
  annotate error "$(last_message)"
  output moved true
  exit
fi
output moved "$(jq '.exit_code + .edits + .accepted + (.tests | .warned + .improved + .missing) > 0' \
  "$out/summary.json")"

# A shard leaves the annotations to the joining job, which would repeat them.
if [[ -z $INPUT_SHARD ]]; then
  level=error
  fails_on_regression || [[ $(jq .exit_code "$out/summary.json") != 1 ]] || level=warning
  jq -r --arg failure "$level" -f "${BASH_SOURCE%/*}/annotations.jq" "$out/summary.json"
fi
