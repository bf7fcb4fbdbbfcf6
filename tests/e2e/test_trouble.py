"""What cannot be measured is exit 3 with its cause, and costs no other test."""

import os
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import (DEADLINE, GRINDGATE, GTEST, PROGRAMS, Argument, Gate, Run, build, check,
                     in_background, wait_until)


def processes_in(folder: Path) -> list[str]:
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            found += [link.parent.name] if link.readlink() == folder else []
        except OSError:
            continue
    return found


@pytest.mark.quick
def test_a_plain_program_must_come_to_its_end(gate: Gate) -> None:
    gate("run", build("plain.c"), "--", "quit").expect(3, "it left through _exit")
    gate.configure(["sh", "-c", f"{build('plain.c')} quit"])
    assert gate("run").expect(0).counters("t")["Ir"] > 0


def test_a_bad_test_costs_only_itself(gate: Gate) -> None:
    run = gate("run", build("trouble.cpp", *GTEST), "--filter", "*::Bad.*", "--timeout", "20")
    run.expect(3, "SIGSEGV", "left in mid-test", "timed out after 20", "wait_for_ever()",
               "wrong]]>")
    assert {case: test["outcome"] for case, test in run.tests.items()} == {
        "Bad.Fails": "failed", "Bad.Crashes": "crashed", "Bad.Exits": "failed",
        "Bad.FailsWithoutDescriptors": "failed", "Bad.Hangs": "timed_out",
        "Bad.IsFollowedByAGoodOne": "measured"}
    assert [case for case, test in run.tests.items() if test.get("counters")] == [
        "Bad.IsFollowedByAGoodOne"]
    assert run.tests["Bad.IsFollowedByAGoodOne"]["isolation"] == "fork at test"
    assert len(ElementTree.parse(run.out / "junit.xml").findall(".//testcase/error")) == 5
    assert processes_in(gate.folder) == []


@pytest.mark.parametrize("trouble, isolation, reason", [
    ("static thread", "process", "a thread is running before main"),
    ("suite timer", "fork before main", "a timer is running"),
    ("suite thread", "fork before main", "a thread is running after the set-up of Suite")])
def test_a_thread_makes_it_fall_back(gate: Gate, trouble: str, isolation: str, reason: str) -> None:
    gate.configure([build("trouble.cpp", *GTEST)], env={"TROUBLE": trouble}, tools=["callgrind"])
    run = gate("run", "--filter", "*::Suite.*").expect(0, reason)
    assert run.tests["Suite.Works"]["isolation"] == isolation
    assert 1_000_000 < run.counters("Suite.Works")["Ir"] < 1_020_000


def test_a_test_that_minds_a_fork_gets_a_process(gate: Gate) -> None:
    run = gate("run", build("trouble.cpp", *GTEST), "--filter", "*::Fork.*")
    assert run.expect(0, "process of its own").tests["Fork.MindsIt"]["isolation"] == "process"


@pytest.mark.parametrize("trouble, cause", [
    ("global set-up", "no database"), ("global tear-down", "left dirty"),
    ("suite set-up", "no fixtures"), ("suite tear-down", "left dirty"), ("suite crash", "SIGABRT")])
def test_a_failure_around_the_tests_is_reported(gate: Gate, trouble: str, cause: str) -> None:
    gate.configure([build("trouble.cpp", *GTEST)], env={"TROUBLE": trouble}, tools=["massif"])
    gate("run", "--filter", "*::Suite.*").expect(3, cause)


@pytest.mark.parametrize("source, flags, arguments, cause", [
    ("plain.c", ["-static"], [], "link without -static"),
    ("plain.c", ["-fsanitize=address"], [], "build without -fsanitize"),
    ("plain.c", ["-fsanitize=undefined"], [], "build without -fsanitize"),
    ("plain.c", [], ["avx512"], "AVX-512"),
    ("plain.c", [], ["process", "raw"], "raw system call"),
    ("plain.c", [], ["process", "killed"], "killed with SIGKILL"),
    ("kinds.cpp", ["-s", *GTEST], [], "build without -s"),
    ("kinds.cpp", GTEST, ["--gtest_filter=Typo"], "lists no GoogleTest case"),
    ("mallocx.c", ["-ljemalloc"], [], "allocator of its own (mallocx"),
    ("own_new.cpp", [], ["arena"], "its own operator new")])
def test_a_diagnosis(
        gate: Gate, source: str, flags: list[str], arguments: list[str], cause: str) -> None:
    gate("run", build(source, *flags), "-j", "1", "--", *arguments).expect(3, cause)


def test_a_library_s_operator_new_is_refused(gate: Gate) -> None:
    library = build("own_new.cpp", "-shared", "-fPIC", "-Dmain=other", name="libown.so")
    gate("run", build("plain.c", "-Wl,--no-as-needed", library)).expect(3, "replaces operator new")


def test_a_static_child_is_refused(gate: Gate) -> None:
    gate("run", build("plain.c"), "--env", f"SELF={build('plain.c', '-static')}", "--", "process",
         "system").expect(3, "linked statically")


def test_clang_s_dwarf_5_is_read_or_diagnosed(gate: Gate) -> None:
    second = ("-Dmain=other", "-c", "-gdwarf-5")
    program = build("plain.c", "-gdwarf-5", build("plain.c", *second, compiler="clang"),
                    compiler="clang")
    run = gate("run", program)
    if check("valgrind", "--version") < "valgrind-3.20":
        run.expect(3, "-gdwarf-4")
    else:
        assert 1_000_000 < run.expect(0).counters("plain")["Ir"] < 1_020_000


@pytest.mark.parametrize("arguments, cause", [
    (["absent"], "absent does not exist"),
    ([PROGRAMS / "plain.c"], "is not an executable file"),
    (["/bin/true", "--filter", "typo"], "no test matches the filter typo"),
    (["/bin/true", "--valgrind", "/absent/valgrind"], "Valgrind was not found"),
    (["/bin/true", "--valgrind", "/bin/false"], "no working Valgrind"),
    (["/bin/true", "--working-directory", "absent"], "working directory absent")])
def test_nothing_to_measure(gate: Gate, arguments: list[Argument], cause: str) -> None:
    run = gate("run", *arguments).expect(3, cause)
    assert (run.out / "junit.xml").exists() and "improved" not in run.output


@pytest.mark.parametrize("tool", ["callgrind", "massif"])
def test_a_profile_that_is_cut_short_is_refused(gate: Gate, tool: str) -> None:
    # A limit on the size of files cuts them as a full disk does.
    valgrind = gate.write(
        "valgrind", '#!/bin/sh\ntrap "" XFSZ\nexec prlimit --fsize=3000 valgrind "$@"\n')
    valgrind.chmod(0o755)
    gate.configure([build("plain.c"), "heap", "never-free"], tools=[tool], pass_env=["PATH"])
    gate("run", "--valgrind", valgrind).expect(3, "disk is full")


@pytest.mark.parametrize("wrapper", [
    ["./wrapper"], ["sh", "-c", '"$0" child; true'], ["cmake", "-E", "env", "A=1"], ["env", "A=1"]])
def test_a_wrapper_measures_the_real_program(gate: Gate, wrapper: list[str]) -> None:
    gate.write("wrapper", '#!/usr/bin/env bash\ncd "$(dirname "$1")" && exec "$@"\n').chmod(0o755)
    gate.configure([*wrapper, build("plain.c")])
    counters = gate("run").expect(0).counters("t")
    assert 1_000_000 < counters["Ir"] < 1_005_000 and 100_000 <= counters["peak_heap"] < 101_000


def test_a_wrapped_framework_is_measured_case_by_case(gate: Gate) -> None:
    gate.write("wrapper", f'#!/bin/sh\nexec {build("kinds.cpp", *GTEST)} "$@"\n').chmod(0o755)
    gate.configure(["./wrapper"], framework="gtest")
    run = gate("run", "--filter", "*Fixture").expect(0)
    assert 300_000 < run.counters("Suite.Fixture")["Ir"] < 305_000


def test_a_script_alone_is_refused(gate: Gate) -> None:
    gate("run", "sh", "--", "-c", "true").expect(3, "starts no program but the system's own")


def test_gigabytes_of_output_cost_bounded_memory(gate: Gate) -> None:
    gate.configure([build("plain.c"), "flood"], tools=["massif"])
    peaks = []
    log = gate.folder / "log"
    with log.open("w") as output, in_background(
            [GRINDGATE, "run", "-j", "1"], cwd=gate.folder, stdout=output, stderr=output) as child:
        # getrusage would give the peak of the largest descendant, which is Valgrind.
        def has_ended() -> bool:
            status = Path(f"/proc/{child.pid}/status").read_text()
            peaks.extend(int(kib) for kib in re.findall(r"VmHWM:\s*(\d+)", status))
            return child.poll() is not None

        wait_until(has_ended, "grindgate to end")
    run = Run(child.returncode, log.read_text(), gate.folder / "grindgate-out")
    assert len(run.expect(3, "exit code 1").tests["t"]["output"]) < 10_000
    assert "GiB left out" in run.tests["t"]["output"]
    assert max(peaks) < 16 * 1024  # in KiB; it needs about 10 MiB, and the program prints 2 GiB


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupt_leaves_no_process(gate: Gate, sent: signal.Signals) -> None:
    with in_background(
            [GRINDGATE, "run", build("trouble.cpp", *GTEST), "--filter", "*Hangs"], cwd=gate.folder,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        # grindgate, and for one tool its supervisor, two servers, the test and its daemon.
        wait_until(lambda: len(processes_in(gate.folder)) >= 6 or child.poll() is not None,
                   "the test to start")
        assert child.poll() is None
        os.kill(child.pid, sent)
        assert child.wait(DEADLINE) == -sent
    if sent == signal.SIGKILL:
        wait_until(lambda: not processes_in(gate.folder), "the processes to end", seconds=30)
    assert processes_in(gate.folder) == []
    assert not (gate.folder / "grindgate-out/junit.xml").exists()
