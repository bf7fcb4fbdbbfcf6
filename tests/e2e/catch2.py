"""Finds Catch2 2 and 3. A system has only one of them, and the other comes from conda-forge."""

import os
from pathlib import Path

from harness import ROOT, check

HEADERS = {2: "catch.hpp", 3: "catch_test_macros.hpp"}


def prefix_of(version: int) -> Path:
    installed = Path(os.environ.get("GRINDGATE_FRAMEWORKS", "/usr"))
    if (installed / "include/catch2" / HEADERS[version]).exists():
        return installed
    return Path(check(ROOT / "scripts/conda-prefix", f"catch2={version}").strip())


def catch2_flags(version: int) -> list[str]:
    """For a program that uses Catch2's main. Not every package of version 2 has that compiled."""
    prefix = prefix_of(version)
    flags = [f"-DCATCH{version}", f"-I{prefix}/include", f"-L{prefix}/lib"]
    if version == 3:
        return [*flags, f"-Wl,-rpath,{prefix}/lib", "-lCatch2Main", "-lCatch2"]
    has_main = (prefix / "lib/libCatch2WithMain.a").exists()
    return [*flags, "-lCatch2WithMain" if has_main else "-DCATCH_CONFIG_MAIN"]
