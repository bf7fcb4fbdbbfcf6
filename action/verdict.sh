#!/bin/bash
# Fails the step, unless grindgate gave a verdict that lets it pass.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

if [[ $VERDICT == passed ]] || { [[ $VERDICT == regressed ]] && ! fails_on_regression; }; then
  echo "grindgate: $HEADLINE"
else
  fail "${HEADLINE:-There is no verdict; an earlier error says why}."
fi
