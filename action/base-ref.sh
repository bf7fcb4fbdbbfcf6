#!/bin/bash
# Prints the commit or branch that the checked-out change is based on.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

# The commit's own text names its parents even in a clone of depth 1.
mapfile -t parents < <(git cat-file commit HEAD 2> /dev/null | sed -n '/^$/q; s/^parent //p')
default_branch=$(event .repository.default_branch)
before=$(event .before)

if [[ $GITHUB_EVENT_NAME == pull_request ]]; then
  # base.sha can be older than what GitHub merged into, but serves where the branch is checked out.
  if [[ ${parents[1]:-} == "$(event .pull_request.head.sha)" ]]; then
    echo "${parents[0]}"
  else
    event .pull_request.base.sha
  fi
elif [[ $GITHUB_EVENT_NAME == merge_group ]]; then
  event .merge_group.base_sha
elif [[ $default_branch && $GITHUB_REF == refs/heads/* &&
  $GITHUB_REF != "refs/heads/$default_branch" ]]; then
  # Against its own last push, a branch would turn green by pushing again.
  echo "origin/$default_branch"
elif [[ $GITHUB_EVENT_NAME == push && $before == *[1-9a-f]* ]]; then
  echo "$before"
else
  echo "${parents[0]:-HEAD}"
fi
