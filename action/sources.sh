#!/bin/bash
# Prints a checksum of the sources that grindgate is built from. A branch or a tag moves, and a local
# action has no revision, so this is what identifies a build.
set -euo pipefail
cd "${BASH_SOURCE%/*}/.."
find CMakeLists.txt cmake config src -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum |
  sha256sum | cut -d ' ' -f 1
