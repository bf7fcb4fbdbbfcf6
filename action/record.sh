#!/bin/bash
# Records the results, pushes the history and adds its page to the reports. A failure is a warning.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

trust_workspace
cd -- "$INPUT_WORKING_DIRECTORY"

# The token goes through the environment, since any process can read another's arguments. The empty
# value drops the header that actions/checkout may have left, as GitHub refuses two.
if [[ $INPUT_TOKEN ]]; then
  credentials=$(printf 'x-access-token:%s' "$INPUT_TOKEN" | base64 --wrap=0)
  count=${GIT_CONFIG_COUNT:-0}
  for value in "" "Authorization: Basic $credentials"; do
    export "GIT_CONFIG_KEY_$count=http.$GITHUB_SERVER_URL/.extraheader" \
      "GIT_CONFIG_VALUE_$count=$value" GIT_CONFIG_COUNT=$((count + 1))
    count=$((count + 1))
  done
fi

if ! grindgate record --from "$STATE/out" --push 2>&1 | tee "$STATE/record.log"; then
  annotate warning "The results were not recorded. $(last_error "$STATE/record.log")
Pushing needs \"permissions: contents: write\"."
  exit
fi
grindgate history --since "90 days" --html "$STATE/out/history.html" \
  ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} > /dev/null
