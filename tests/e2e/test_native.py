"""Where Valgrind changes what a test does, the report says so."""

from pathlib import Path

from harness import GTEST, Gate, build, check


def program() -> Path:
    return build("native.cpp", *GTEST)


def test_a_failure_says_whether_valgrind_is_to_blame(gate: Gate) -> None:
    gate.configure([program()], tools=["massif"])
    run = gate("run", "--filter", "*::Differs.*").expect(3, "long double", "rounding modes")
    only = "it failed with exit code 1 (only under Valgrind: it passes natively)"
    assert {case: test["cause"].splitlines()[0] for case, test in run.tests.items()} == {
        "Differs.LongDouble": only, "Differs.Rounding": only,
        "Differs.Nowhere": "it failed with exit code 1 (it fails natively too)"}


def test_only_a_few_of_many_failures_are_run_natively(gate: Gate) -> None:
    gate.configure([program()], tools=["massif"], env={"RUNS": "runs"})
    run = gate("run", "--filter", "*::Many.*").expect(3)
    assert (gate.folder / "runs").read_text().count("n") == 5
    assert [test["parameter"] for test in run.tests.values()] == [f'"{c}"' for c in "abcdefg"]


def test_valgrinds_own_assertion_is_passed_on(gate: Gate) -> None:
    gate("run", program(), "--filter", "*::Guard.*").expect(
        3, "Valgrind itself crashed", "it passes natively", "Assertion", "siglongjmp")


def test_a_passing_test_is_warned_of_changed_behaviour(gate: Gate) -> None:
    run = gate("run", program(), "--filter", "*::Warned.*").expect(0, "syscall: 999")
    warnings = {case: test.get("warnings", []) for case, test in run.tests.items()}
    assert warnings.pop("Warned.OfNothing") == []
    for case, sign in [("Syscall", "ENOSYS"), ("FlushToZero", "mxcsr.fz")]:
        (warning,) = warnings[f"Warned.{case}"]
        assert sign in warning


def test_a_big_stack_is_measured_and_an_overflow_names_the_key(gate: Gate) -> None:
    assert gate("run", program(), "--filter", "*Stack").expect(0).counters(
        "Needs.Stack")["Dw"] > 60_000
    gate.configure([program()], stack_size="16 MiB", tools=["massif"])
    gate("run", "--filter", "*Stack").expect(3, "stack overflow", '"stack_size"', "16")


def test_many_threads_need_the_key(gate: Gate) -> None:
    gate.configure([program()], tools=["massif"])
    gate("run", "--filter", "*Threads").expect(3, "more than 500 threads", '"max_threads"')
    gate.configure([program()], max_threads=601)
    assert gate("run", "--filter", "*Threads").expect(0).counters("Needs.Threads")["Ir"] > 600_000


def test_zstd_debug_sections_are_read_or_named(gate: Gate) -> None:
    packed = build("kinds.cpp", *GTEST, "-Wl,--compress-debug-sections=zstd")
    run = gate("run", packed, "--filter", "*Fixture")
    if "unsupported" in check("valgrind", "--tool=none", "--log-fd=1", packed, "--help"):
        assert "never began" not in run.expect(3, "zstd", "zlib").output
    else:
        assert 300_000 < run.expect(0).counters("Suite.Fixture")["Ir"] < 305_000
