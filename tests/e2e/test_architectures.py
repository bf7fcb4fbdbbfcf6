"""What can be checked of aarch64 without running it. scripts/test-aarch64 does the rest."""

import json
import re

import pytest
from harness import ROOT, Gate, check, run_command
from sample_results import measured, results_file


def test_the_probe_builds_for_aarch64(gate: Gate) -> None:
    # The rest of the project would need arm64 libraries, so this stands in for its CMakeLists.txt.
    gate.write("CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.22)
        project(probe CXX)
        set(PROJECT_SOURCE_DIR "{ROOT}")
        set(CMAKE_CXX_STANDARD 20)
        include("{ROOT}/cmake/Architecture.cmake")
        include("{ROOT}/cmake/Folders.cmake")
        add_custom_target(grindgate)
        add_subdirectory("{ROOT}/src/probe" probe)""")
    check("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++",
          "-DGRINDGATE_WERROR=ON", cwd=gate.folder)
    check("cmake", "--build", "build", cwd=gate.folder)
    libraries = list(gate.folder.glob("build/lib/grindgate/*.so"))
    assert libraries and all("aarch64" in check("file", "-b", path) for path in libraries)


def test_the_runner_s_code_for_each_cpu_compiles_for_aarch64() -> None:
    sources = [path for path in ROOT.glob("src/**/*.cpp") if ROOT / "src/probe" not in path.parents
               and re.search(r"\bSYS_|__aarch64__|__x86_64__", path.read_text())]
    assert sources
    check("aarch64-linux-gnu-g++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}/src", *sources)


@pytest.mark.parametrize("target", [
    "riscv64-linux-gnu", "i686-linux-gnu", "x86_64-linux-gnux32", "aarch64-apple-darwin"])
def test_cmake_refuses_another_platform(gate: Gate, target: str) -> None:
    done = run_command(
        ["cmake", "-S", ROOT, "-B", gate.folder, "-DCMAKE_CXX_COMPILER=clang++",
         f"-DCMAKE_CXX_FLAGS=--target={target}", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"],
        capture_output=True)
    assert done.returncode != 0 and done.stderr.count("CMake Error") == 1
    assert "only on 64-bit Linux on x86-64 or aarch64" in " ".join(done.stderr.split())


def results_on(gate: Gate, architecture: str, more_instructions: int) -> str:
    return results_file(gate, "results.json", [measured("A", ir=more_instructions)],
                        conditions={"unit": {"settings": {"architecture": architecture}}})


def test_each_architecture_has_its_own_baseline(gate: Gate) -> None:
    gate.write("grindgate.yml", "baseline: grindgate.{arch}.baseline.json")
    gate("accept", "--from", results_on(gate, "x86-64", 0)).expect(0)
    gate("compare", results_on(gate, "aarch64", 0)).expect(2, "grindgate.aarch64.baseline.json")
    gate("accept", "--from", results_on(gate, "aarch64", 100_000)).expect(0)
    for architecture in ("x86-64", "aarch64"):
        stored = json.loads((gate.folder / f"grindgate.{architecture}.baseline.json").read_text())
        assert stored["conditions"]["unit"]["settings"]["architecture"] == architecture
    gate("compare", results_on(gate, "aarch64", 100_000)).expect(0, "1 unchanged")
    gate("compare", results_on(gate, "x86-64", 100_000)).expect(1)


def test_the_baseline_of_another_architecture_is_refused(gate: Gate) -> None:
    gate("accept", "--from", results_on(gate, "x86-64", 0)).expect(0)
    gate("compare", results_on(gate, "aarch64", 0)).expect(3, "not comparable", "put {arch} into")
