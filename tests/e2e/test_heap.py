"""Memory that massif would miss, or would charge to the wrong code."""

import re
from pathlib import Path

import pytest

from harness import BUILD, GTEST, ROOT, Gate, build, check

MIB = 1 << 20


@pytest.fixture(params=["installed", "newest"])
def valgrind_prefix(request: pytest.FixtureRequest) -> Path:
    if request.param == "newest":
        return Path(check(ROOT / "scripts/conda-prefix", "valgrind").strip())
    return Path(check("sh", "-c", "command -v valgrind").strip()).resolve().parents[1]


def exported(library: Path) -> set[str]:
    lines = check("nm", "-D", "--defined-only", library).splitlines()
    return {line.split()[-1] for line in lines}


def test_the_probe_has_every_allocation_function_of_massif(valgrind_prefix: Path) -> None:
    [preload] = valgrind_prefix.glob("lib*/**/vgpreload_massif-amd64-linux.so")
    replaced = {match[1] for name in exported(preload)
                if (match := re.fullmatch(r"_vgr\d+ZU_[^_]+_(.+)", name))}
    assert {"malloc", "_Znwm"} <= replaced
    takes_no_block = {"mallinfo", "mallinfo2", "malloc_stats", "malloc_trim", "mallopt",
                      "malloc_get_state", "malloc_set_state"}
    # These are macOS's, or those of GCC 2.
    not_in_glibc = {"malloc_size", "builtin_new", "__builtin_new", "__builtin_vec_new",
                    "__builtin_delete", "__builtin_vec_delete"}
    probe = exported(BUILD / "lib/grindgate/grindgate-heap.so")
    assert replaced - takes_no_block - not_in_glibc - probe == set()


def test_reallocarray(gate: Gate, valgrind_prefix: Path) -> None:
    gate.configure([build("reallocarray.cpp", *GTEST)], tools=["massif"])
    run = gate("run", "--valgrind", valgrind_prefix / "bin/valgrind").expect(0)
    assert len(run.tests) == 3
    for case in run.tests:
        counters = run.counters(case)
        assert (counters["allocated_bytes"], counters["leaked_bytes"]) == (1000, 0), case
        assert 1000 <= counters["peak_heap"] < 2000, case


def test_mapped_memory_is_counted_and_warned_of(gate: Gate) -> None:
    gate.configure([build("untracked.cpp", *GTEST)], tools=["massif"])
    run = gate("run").expect(0)
    assert len(run.tests) == 18
    for case, test in run.tests.items():
        expected = {"Mapped": 8 * MIB, "Break": 2 * MIB, "Ordinary": 0}[case.split(".")[0]]
        assert run.counters(case)["untracked_bytes"] == expected, case
        warnings = test.get("warnings", [])
        assert ["not in peak_heap" in text for text in warnings] == [True] * (expected > 0), case


def test_a_pool_behind_operator_new_is_counted(gate: Gate) -> None:
    gate.configure([build("hybrid_new.cpp", *GTEST)], tools=["massif"])
    run = gate("run").expect(0)
    assert {case: run.counters(case)["untracked_bytes"] for case in run.tests} == {
        "Pool.Plain": 8_000_000, "Pool.Array": 8_000_000, "Pool.Aligned": 8_000_000,
        "Pool.Reused": 8_000_000, "Malloc.Small": 0}
    assert not run.tests["Malloc.Small"].get("warnings")


def test_an_inlined_operator_new_with_a_pool_is_warned_of(gate: Gate) -> None:
    program = build("hybrid_new.cpp", "-DINLINING=always_inline", "-Wno-attributes", *GTEST)
    gate.configure([program, "--gtest_filter=Pool.Plain"], tools=["massif"])
    [warning] = gate("run").expect(0).tests["Pool.Plain"]["warnings"]
    assert "operator new may be inlined" in warning


@pytest.mark.parametrize("allocate, is_hidden", [("mi_malloc", True), ("malloc", False)])
def test_a_plugin_s_own_allocator_is_named(gate: Gate, allocate: str, is_hidden: bool) -> None:
    plugin = build("plugin.c", "-shared", "-fPIC", "-DPLUGIN", f"-DALLOCATE={allocate}",
                   f"-DFROM_POOL={allocate if is_hidden else 'unused'}", name="libplug.so")
    gate.configure([build("plugin.c"), plugin], tools=["massif"])
    run = gate("run").expect(0)
    assert (run.counters("t")["peak_heap"] < 1_000_000) == is_hidden
    assert ["libplug.so with dlopen, which has an allocator of its own (mi_malloc)" in text
            for text in run.tests["t"].get("warnings", [])] == [True] * is_hidden


def test_a_library_that_the_framework_calls_is_the_framework_s(gate: Gate) -> None:
    gate.configure([build("dependency.cpp", *GTEST)], tools=["massif"])
    run = gate("run").expect(0)
    assert {case: run.counters(case)["allocations"] for case in run.tests} == {
        "Calls.Framework": 0, "Calls.Library": 2, "Calls.Both": 1, "Calls.Back": 2}


@pytest.mark.parametrize("tool", ["massif", "callgrind"])
def test_an_imported_profile_may_end_in_blank_lines(gate: Gate, tool: str) -> None:
    profile = gate.folder / "profile"
    check("valgrind", f"--tool={tool}", f"--{tool}-out-file={profile}", build("plain.c"))
    before = gate("import", profile).expect(0).counters("plain")
    profile.write_text(profile.read_text() + "\n \t\r\n\n ")
    assert gate("import", profile).expect(0).counters("plain") == before
