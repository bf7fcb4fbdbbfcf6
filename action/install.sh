#!/bin/bash
# Installs what is missing. PREFIX is where grindgate belongs; it is empty if one is on PATH.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

[[ -z $PREFIX ]] || PATH=$PREFIX/bin:$PATH

is_ready() {
  grindgate --version && { [[ $INPUT_RESULTS ]] || valgrind --version; }
} > /dev/null 2>&1

for tool in jq curl; do
  command -v "$tool" > /dev/null || fail "The action needs $tool; install it in an earlier step."
done

if ! is_ready; then
  echo "::group::Install packages"
  bash "$GITHUB_ACTION_PATH/scripts/install-packages" build ||
    fail "The packages could not be installed. Outside Debian and Ubuntu, put grindgate and \
valgrind on PATH first."
  echo "::endgroup::"
fi

if [[ $PREFIX ]] && ! grindgate --version > /dev/null 2>&1; then
  echo "::group::Build grindgate"
  # The job's compiler and flags are meant for its own code.
  unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS DESTDIR "${!CMAKE_@}"
  build=$(mktemp -d "$RUNNER_TEMP/grindgate-XXXXXX")
  cmake -S "$GITHUB_ACTION_PATH" -B "$build" -DCMAKE_BUILD_TYPE=Release
  cmake --build "$build" --parallel "$(nproc)"
  cmake --install "$build" --prefix "$PREFIX" --strip
  echo "::endgroup::"
  output built true
fi

[[ -z $PREFIX ]] || echo "$PREFIX/bin" >> "$GITHUB_PATH"
grindgate --version
