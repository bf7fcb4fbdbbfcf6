#!/bin/bash
# Installs what is missing. PREFIX is where grindgate belongs; it is empty if one is on PATH.

# shellcheck source=action/common.sh
source "${BASH_SOURCE%/*}/common.sh"

[[ -z $PREFIX ]] || PATH=$PREFIX/bin:$PATH

runs() { "$1" --version > /dev/null 2>&1; }

for tool in jq curl; do
  command -v "$tool" > /dev/null || fail "The action needs $tool; install it in an earlier step."
done

[[ -z $PREFIX ]] || runs grindgate || bash "${BASH_SOURCE%/*}/download.sh"

packages=
[[ $INPUT_RESULTS ]] || runs valgrind || packages=run
runs grindgate || packages=build
if [[ $packages ]]; then
  echo "::group::Install packages"
  bash "$GITHUB_ACTION_PATH/scripts/install-packages" "$packages" ||
    fail "The packages could not be installed. Outside Debian and Ubuntu, put grindgate and \
valgrind on PATH first."
  echo "::endgroup::"
fi

if [[ $PREFIX ]] && ! runs grindgate; then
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
