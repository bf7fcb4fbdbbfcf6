"""How and where a program was built: its flags, its debug information and its paths."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

import pytest
from harness import GRINDGATE, GTEST, Gate, Run, check, run_command

LIBRARY = """\
volatile long sink;
static inline void grow(long n) { for (long i = 0; i < n; ++i) sink += i; }
void work(long n) { grow(n); }
"""
MAIN = """\
#include <stdlib.h>
void work(long n);
int main(void) { work(atol(getenv("N"))); }
"""
OPENMP = """\
double a[20000];
int main(void) {
  for (int r = 0; r < 20; ++r) {
#pragma omp parallel for
    for (int i = 0; i < 20000; ++i) a[i] += i;
  }
}
"""


def shell(gate: Gate, script: str) -> None:
    gate.write("work.c", LIBRARY)
    gate.write("main.c", MAIN)
    check("bash", "-ec", script, cwd=gate.folder)


def measure(gate: Gate, rounds: int = 100_000) -> Run:
    gate.configure(["./t"], env={"N": str(rounds)}, tools=["callgrind"])
    return gate("run")


def conditions(run: Run) -> Any:
    return run.results["conditions"]["t"]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("script", [
    "$CC $LEVEL -c work.c; $CC -O2 main.c work.o -o t",
    "$CC $LEVEL -shared -fPIC work.c -o libwork.so; $CC -O2 main.c $PWD/libwork.so -o t"],
    ids=["static", "shared"])
def test_a_library_built_without_optimisation_is_named(
        gate: Gate, compiler: str, script: str) -> None:
    shell(gate, f"CC='{compiler} -gdwarf-4' LEVEL=-O2; {script}")
    assert "-O0" not in json.dumps(conditions(measure(gate).expect(0)))
    gate("accept").expect(0)
    assert "toolchain" not in measure(gate).expect(0).output
    shell(gate, f"CC='{compiler} -gdwarf-4' LEVEL=; {script}")
    run = measure(gate).expect(1, "toolchain differs", "-O0")
    assert run.output.index("-O0") < run.output.index("REGRESSED")
    gate("accept").expect(0, "-O0")


def test_the_toolchain_behind_a_launcher_is_the_programs(gate: Gate) -> None:
    shell(gate, "gcc -O2 -g main.c work.c -o t")
    direct = conditions(measure(gate))["toolchain"]
    gate.configure(["timeout", "500", "./t"], env={"N": "1"}, tools=["callgrind"])
    assert conditions(gate("run").expect(0))["toolchain"] == direct


def test_the_programs_own_glibc_is_recorded(gate: Gate) -> None:
    shell(gate, "gcc -O2 -g main.c work.c -o t; mkdir own")
    version = check("getconf", "GNU_LIBC_VERSION").split()[1]
    assert conditions(measure(gate))["toolchain"]["libc"] == f"glibc {version}"
    libc = Path(check("gcc", "-print-file-name=libc.so.6").strip()).read_bytes()
    banner = b" release version "
    (gate.folder / "own/libc.so.6").write_bytes(
        libc.replace(banner + version.encode(), banner + b"9" + version[1:].encode()))
    shell(gate, "gcc -O2 -g main.c work.c -Wl,-rpath,$PWD/own -o t")
    assert conditions(measure(gate))["toolchain"]["libc"] == f"glibc 9{version[1:]}"


SEPARATE = ("objcopy --only-keep-debug t {0}t.debug; strip t; "
            "objcopy --add-gnu-debuglink={0}t.debug t")


@pytest.mark.parametrize("flags, then", [
    ("gcc -gz=zlib", ""), ("gcc -gz=zlib-gnu", ""),
    ("gcc -gsplit-dwarf -gdwarf-4", ""), ("clang -gsplit-dwarf -gdwarf-4", ""),
    ("gcc -flto", ""), ("gcc", SEPARATE.format("")),
    ("gcc", "mkdir .debug; " + SEPARATE.format(".debug/"))])
def test_each_form_of_debug_information_gives_the_inlined_function(
        gate: Gate, flags: str, then: str) -> None:
    shell(gate, f"{flags} -O2 -g -c main.c work.c; {flags} -O2 -g main.o work.o -o t; {then}")
    run = measure(gate).expect(0)
    site = max(run.tests["t"]["sites"], key=lambda site: site.get("ir", 0))
    assert (site["function"], Path(site["file"]).name, site["line"]) == ("grow", "work.c", 2)
    assert run.results["notices"] == []


@pytest.mark.parametrize("flags, then, cause", [
    ("-gsplit-dwarf -gdwarf-4", "rm work.dwo", "some of its .dwo files are missing"),
    ("", SEPARATE.format("") + "; rm t.debug", "separate file, which is missing"),
    ("-g0", "", "has no debug information")])
def test_debug_information_that_cannot_be_read_is_named(
        gate: Gate, flags: str, then: str, cause: str) -> None:
    shell(gate, f"gcc -O2 -g {flags} -c main.c work.c; gcc main.o work.o -o t; {then}")
    assert measure(gate).expect(0, cause).counters("t")["Ir"] > 400_000


def test_split_dwarf_5_is_read_or_named(gate: Gate) -> None:
    shell(gate, "gcc -O2 -g -gdwarf-5 -gsplit-dwarf -c main.c work.c; gcc main.o work.o -o t")
    run = measure(gate)
    if "grow" not in [site["function"] for site in run.tests["t"].get("sites", [])]:
        run.expect(3, "-gsplit-dwarf", "-gdwarf-4")


def test_zstd_sections_are_read_or_named(gate: Gate) -> None:
    shell(gate, "gcc -O2 -g main.c work.c -Wl,--compress-debug-sections=zstd -o t")
    run = measure(gate)
    if "grow" not in [site["function"] for site in run.tests["t"].get("sites", [])]:
        run.expect(run.code, "zstd", "zlib")


def test_a_stripped_framework_is_found_in_its_debug_file(gate: Gate) -> None:
    gate.write("t.cpp", "#include <gtest/gtest.h>\nTEST(A, B) {}\n")
    shell(gate, f"g++ -g t.cpp {' '.join(GTEST)} -o t; {SEPARATE.format('')}")
    assert 0 < measure(gate).expect(0).counters("A.B")["Ir"] < 10_000


def test_a_longer_path_is_named_only_where_a_figure_moved(gate: Gate) -> None:
    gate.write("p/t.c", "#include <string.h>\n#include <stdlib.h>\n"
               "const char* volatile file = __FILE__;\nvolatile long sink;\n"
               "int main(void) { for (int i = 0; i < 1000; ++i)\n"
               "  for (const char* at = file; *at; ++at) sink += *at; }\n")
    first = Gate(gate.folder / "p")
    shell(first, "gcc -O2 -g $PWD/t.c -o t")
    measure(first).expect(0)
    first("accept").expect(0)
    moved = Gate(shutil.copytree(first.folder, gate.folder / ("long" * 10) / "p"))
    assert "characters" not in measure(moved).expect(0).output
    shell(moved, "gcc -O2 -g $PWD/t.c -o t")
    measure(moved).expect(1, "source folder", "characters")


def test_openmp_does_not_depend_on_the_cores(gate: Gate) -> None:
    gate.write("t.c", OPENMP)
    shell(gate, "gcc -O2 -g -fopenmp t.c -o t")
    on_all_cores = [measure(gate).expect(0).counters("t")["Ir"] for _ in range(2)]
    gate("accept").expect(0)
    one_core = str(min(os.sched_getaffinity(0)))
    done = run_command(["taskset", "-c", one_core, GRINDGATE, "run"], cwd=gate.folder)
    on_one_core = Run(done.returncode, "", gate.folder / "grindgate-out").expect(0).counters("t")
    assert on_all_cores == pytest.approx([on_one_core["Ir"]] * 2, rel=0.01)
