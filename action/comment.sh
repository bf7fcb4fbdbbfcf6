#!/bin/bash
# Keeps one comment on the pull request up to date. Any failure is a warning.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

readonly attempts=3 longest_wait=60
marker="<!-- grindgate: $INPUT_NAME -->"
issues=repos/$GITHUB_REPOSITORY/issues
comments=$issues/$(event .pull_request.number)/comments
reply=$STATE/reply.json

header() {
  sed -n "s/^$1: *//Ip" "$STATE/headers" | tr -d '\r' | tail -n 1
}

# The seconds that a rate limit asks for; nothing if the reply is no rate limit.
seconds_to_wait() {
  local after reset
  after=$(header retry-after)
  reset=$(header x-ratelimit-reset)
  if [[ $status != 403 && $status != 429 ]]; then
    return
  elif [[ $after =~ ^[0-9]{1,9}$ ]]; then
    echo $((10#$after))
  elif [[ $(header x-ratelimit-remaining) == 0 && $reset =~ ^[1-9][0-9]{0,11}$ ]]; then
    echo $((reset > $(date +%s) ? reset - $(date +%s) + 1 : 1))
  elif [[ $status == 429 ]] || grep -qi 'rate limit' "$reply"; then
    echo 60
  fi
}

# api METHOD PATH [BODY_FILE]: sets `status` and `pause`, and leaves the answer in $reply.
api() {
  local attempt
  for ((attempt = 1; ; attempt++)); do
    : > "$reply"
    : > "$STATE/headers"
    # The token goes through stdin, since any process can read another's arguments.
    status=$(curl --silent --max-time 30 --request "$1" --header @- \
      --header 'Accept: application/vnd.github+json' --header 'Content-Type: application/json' \
      ${3:+--data-binary "@$3"} --dump-header "$STATE/headers" --output "$reply" \
      --write-out '%{http_code}' "$GITHUB_API_URL/$2" <<< "Authorization: Bearer $INPUT_TOKEN") ||
      status=none
    pause=$(seconds_to_wait)
    if [[ -z $pause ]] || ((attempt == attempts || pause > longest_wait)); then break; fi
    sleep "$pause"
  done
  [[ $status == 2?? ]]
}

give_up() {
  annotate warning "No comment was posted, since $1. The report is in the job summary."
  exit
}

give_up_on_reply() {
  if [[ $status == none ]]; then
    give_up "GitHub's API did not answer"
  elif [[ $pause ]]; then
    give_up "GitHub's rate limit was reached (HTTP $status)"
  elif [[ $status == 403 ]]; then
    give_up "the token may not write one (HTTP 403). A pull request from a fork has a read-only \
token; others need \"permissions: pull-requests: write\""
  fi
  give_up "GitHub's API answered with HTTP $status"
}

[[ $INPUT_TOKEN ]] || give_up "the token is empty"

# Anyone can write the marker, so the author counts too. An app's token, such as the workflow's own,
# is refused its name.
login=
if api GET user; then
  login=$(jq -r .login "$reply" 2> /dev/null) || give_up "GitHub's API did not answer in JSON"
elif [[ $status != 403 || $pause ]]; then
  give_up_on_reply
fi

for ((page = 1; ; page++)); do
  api GET "$comments?per_page=100&page=$page" || give_up_on_reply
  id=$(jq --arg marker "$marker" --arg login "$login" '
    map(select((.body // "" | startswith($marker))
      and if $login == "" then .user.type == "Bot" else .user.login == $login end))
    | .[0].id | numbers' "$reply" 2> /dev/null) || give_up "GitHub's API did not answer in JSON"
  [[ -z $id && $(header link) == *'rel="next"'* ]] || break
done

{
  printf '%s\n' "$marker"
  cat "$STATE/body.md"
  printf '· as of %s\n' "$(event .pull_request.head.sha)"
} | jq --raw-input --slurp '{body: .}' > "$STATE/comment.json"

if [[ $id ]]; then
  api PATCH "$issues/comments/$id" "$STATE/comment.json" || give_up_on_reply
elif [[ $MOVED == true || ${INPUT_COMMENT,,} == always ]]; then
  api POST "$comments" "$STATE/comment.json" || give_up_on_reply
fi
