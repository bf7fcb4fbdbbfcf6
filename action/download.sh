#!/bin/bash
# Unpacks the release that was built from this action's own sources into PREFIX. It leaves PREFIX as
# it is if there is no such release, and fails only if the checksum is wrong.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

# It is empty for an action that is used by its path.
[[ $ACTION_REPOSITORY ]] || exit 0
version=$(sed -n 's/^project(grindgate VERSION \([0-9.]*\).*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
name=grindgate-$version-linux-$(uname -m)
cd "$(mktemp -d "$RUNNER_TEMP/grindgate-XXXXXX")"

fetch() {
  curl --fail --silent --location --retry 2 --max-time 120 --output "$1" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version/$1"
}

give_up() {
  echo "grindgate will be built from source, because $1."
  exit 0
}

fetch SOURCES || give_up "there is no release v$version"
[[ $(< SOURCES) == "$(bash "$GITHUB_ACTION_PATH/action/sources.sh")" ]] ||
  give_up "its sources have changed since release v$version"
{ fetch "$name.tar.gz.sha256" && fetch "$name.tar.gz"; } || give_up "the release lacks $name.tar.gz"
[[ $(sha256sum "$name.tar.gz") == "$(< "$name.tar.gz.sha256")" ]] ||
  fail "$name.tar.gz does not have the checksum that its release states. Run the job again."
tar -xf "$name.tar.gz"
"$name/bin/grindgate" --version || give_up "the release needs a newer C library"
rm -rf "$PREFIX"
mv "$name" "$PREFIX"
