# shellcheck shell=bash
# What the action's scripts share. Inputs reach them as INPUT_* variables, set in action.yml.

set -euo pipefail

# annotate LEVEL MESSAGE
annotate() {
  local text=${2//%/%25}
  text=${text//$'\r'/%0D}
  text=${text//$'\n'/%0A}
  printf '::%s title=grindgate::%s\n' "$1" "${text//##\[/##\\[}"
}

fail() {
  annotate error "$1"
  exit 1
}

# output NAME VALUE
output() {
  printf '%s=%s\n' "$1" "${2//[$'\r\n']/ }" >> "$GITHUB_OUTPUT"
}

# event FILTER: a field of the event's payload, or nothing.
event() {
  jq -r "$1 // empty" "$GITHUB_EVENT_PATH"
}

# Reads true or false in any case, as the expressions in action.yml do.
fails_on_regression() {
  [[ ${INPUT_FAIL_ON_REGRESSION,,} != false ]]
}

uses_history() {
  [[ ${INPUT_HISTORY,,} == true ]]
}

# In a container, the job's user does not own the checkout, and git refuses to work in it. The job
# runs that code anyway, so this trusts it, with its submodules. The setting must be in a global
# config, because git drops those of the environment when it fetches from a local repository.
trust_workspace() {
  [[ $(LC_ALL=C git -C "$GITHUB_WORKSPACE" rev-parse 2>&1) == *safe.directory* ]] || return 0
  local own=("${XDG_CONFIG_HOME:-$HOME/.config}/git/config" "$HOME/.gitconfig") file
  [[ -z ${GIT_CONFIG_GLOBAL:-} ]] || own=("$GIT_CONFIG_GLOBAL")
  GIT_CONFIG_GLOBAL=$(mktemp "$RUNNER_TEMP/grindgate-XXXXXX")
  export GIT_CONFIG_GLOBAL
  for file in "${own[@]}"; do git -C / config --global --add include.path "$file"; done
  git -C / config --global --add safe.directory '*'
}

# last_error FILE: grindgate's last message in its log, or else the end of the log.
last_error() {
  tail -n 20 "$1" | tac | sed '/^grindgate: /q' | tac | head -c 4000 | tr '\r' ' ' |
    iconv -c -f UTF-8 -t UTF-8 || true
}
