"""grindgate run --ctest, on the properties of tests that add_test made."""

import os

import pytest

from cmake_projects import MULTI, Project
from harness import GRINDGATE, Gate, Run, build

# witness(NAME [PROPERTY VALUE]...) and script(NAME TEXT [PROPERTY VALUE]...) add a test each.
# The shell is a copy, since grindgate refuses a script that runs only the system's programs, and
# bash, since dash leaves through _exit.
HELPERS = """
function(witness name)
  add_test(NAME "${name}" COMMAND "%s")
  set_tests_properties("${name}" PROPERTIES COST 0 ${ARGN})
endfunction()
file(COPY_FILE /bin/bash "${CMAKE_BINARY_DIR}/interpreter")
function(script name text)
  add_test(NAME "${name}" COMMAND "${CMAKE_BINARY_DIR}/interpreter" -c "${text}")
  set_tests_properties("${name}" PROPERTIES COST 0 ${ARGN})
endfunction()
"""


def configured(gate: Gate, lists: str, generator: str = "Ninja") -> Project:
    gate.write("grindgate.yml", "tools: [callgrind]\non_missing: fail\n")
    project = Project.written(HELPERS % build("witness.c") + lists, gate.folder, generator)
    project.configure().expect(0)
    return project


def outcomes(run: Run) -> dict[str, str]:
    return {test["id"]: test["outcome"] for test in run.results["tests"]}


def test_each_test_ends_as_ctest_says(gate: Gate) -> None:
    project = configured(gate, r"""
        witness(passes)
        witness(fails ENVIRONMENT WITNESS_CODE=1)
        witness(disabled DISABLED ON ENVIRONMENT WITNESS_CODE=1)
        witness(skip_code SKIP_RETURN_CODE 7 ENVIRONMENT WITNESS_CODE=7)
        witness(skip_text SKIP_REGULAR_EXPRESSION "no (GPU|net)" ENVIRONMENT "WITNESS_SAYS=no GPU")
        witness(will_fail WILL_FAIL ON ENVIRONMENT WITNESS_CODE=1)
        witness(should_fail WILL_FAIL ON)
        witness(pass_text PASS_REGULAR_EXPRESSION "^o+k" ENVIRONMENT WITNESS_SAYS=ook
          ENVIRONMENT_MODIFICATION WITNESS_CODE=set:1)
        witness(no_pass_text PASS_REGULAR_EXPRESSION ok)
        witness(fail_text FAIL_REGULAR_EXPRESSION "E[0-9]" ENVIRONMENT WITNESS_SAYS=E1)
        witness(lacks_file REQUIRED_FILES absent.txt)
        witness(has_file REQUIRED_FILES CMakeCache.txt)
        add_test(NAME unbuilt COMMAND "${CMAKE_BINARY_DIR}/unbuilt")""")
    said = {"Passed": "measured", "Failed": "failed", "Skipped": "skipped",
            "Not Run (Disabled)": "skipped", "Not Run": "refused"}
    expected = {}
    for line in project.ctest().output.splitlines():
        if " Test " in line and "#" in line:
            name, rest = line.split(": ", 1)[1].split(" ", 1)
            expected[name] = next(said[word] for word in said if word in rest)
    log = (project.build / "Testing/Temporary/LastTest.log").read_text()

    run = gate("run", "--ctest", project.build).expect(3, "build it first", "absent.txt")
    assert len(expected) == 13 and outcomes(run) == expected
    assert (project.build / "Testing/Temporary/LastTest.log").read_text() == log


def test_folder_and_environment(gate: Gate) -> None:
    project = configured(gate, r"""
        file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/a b" "${CMAKE_BINARY_DIR}/c")
        witness(set WORKING_DIRECTORY "${CMAKE_BINARY_DIR}/a b" ENVIRONMENT WITNESS=/b
          ENVIRONMENT_MODIFICATION WITNESS=path_list_prepend:/a)
        witness(unset WORKING_DIRECTORY c ENVIRONMENT_MODIFICATION WITNESS=unset:)""")
    gate.write("grindgate.yml", "tools: [callgrind]\npass_env: [WITNESS]\n")
    gate("run", "--ctest", project.build, env={"WITNESS": "outer"}).expect(0)
    assert (project.build / "a b/seen.txt").read_text() == "WITNESS=/a:/b\n"
    assert (project.build / "c/seen.txt").read_text() == "WITNESS=(unset)\n"


def test_a_timeout_is_scaled_for_valgrind(gate: Gate) -> None:
    project = configured(gate, """
        add_test(NAME hangs COMMAND sleep 300)
        set_tests_properties(hangs PROPERTIES TIMEOUT 0.02)""")
    assert outcomes(gate("run", "--ctest", project.build).expect(3)) == {"hangs": "timed_out"}


def test_what_a_selection_leaves_out_is_not_missing(gate: Gate) -> None:
    project = configured(gate, f"""
        witness("ns::a [1]" LABELS fast)
        witness(b LABELS slow)
        add_test(NAME own COMMAND "{GRINDGATE}" run --ctest .)""")
    for flags, ids in [((), "b ns.a [1]"), (("--ctest-tests", "^n"), "ns.a [1]"),
                       (("--ctest-exclude", "^n"), "b"), (("--ctest-label", "sl.w"), "b"),
                       (("--ctest-exclude-label", "slow"), "ns.a [1]"), (("--filter", "b"), "b")]:
        listed = gate("list", "--ctest", project.build, *flags).expect(0)
        assert " ".join(listed.output.split()) == ids

    gate("run", "--ctest", project.build).expect(0)
    gate("accept").expect(0, "2 added")
    gate("run", "--ctest", project.build, "--ctest-label", "slow").expect(0)
    gate("accept").expect(0, "0 dropped")
    gate("run", "--ctest", project.build, "--ctest-label", "none").expect(3, "no such test")

    (project.build / "CTestCustom.cmake").write_text("set(CTEST_CUSTOM_TESTS_IGNORE b)\n")
    gate("run", "--ctest", project.build).expect(1, "1 baseline test is missing")


def test_fixtures_surround_the_measuring(gate: Gate) -> None:
    project = configured(gate, r"""
        script(stop "echo stop >> log" FIXTURES_CLEANUP server)
        script("fill (1+)" "echo fill >> log" FIXTURES_SETUP data FIXTURES_REQUIRED server
          WORKING_DIRECTORY .)
        script(start "echo start >> log; sleep 300 > /dev/null 2>&1 & echo $! > pid"
          FIXTURES_SETUP server)
        script(query "read p < pid && kill -0 $p && echo query >> log" FIXTURES_REQUIRED data
          REQUIRED_FILES pid)
        script(unused "echo unused >> log" FIXTURES_SETUP other)""")
    gate("list", "--ctest", project.build).expect(0, "query")
    run = gate("run", "--ctest", project.build, "--ctest-tests", "query").expect(0)
    assert outcomes(run) == {"query": "measured"}
    assert (project.build / "log").read_text().split() == ["start", "fill", "query", "stop"]
    with pytest.raises(ProcessLookupError):
        os.kill(int((project.build / "pid").read_text()), 0)


def test_a_failed_fixture_is_never_a_pass(gate: Gate) -> None:
    project = configured(gate, r"""
        script(start "echo no port" FIXTURES_SETUP server FAIL_REGULAR_EXPRESSION "no port")
        script(fill "echo fill >> log" FIXTURES_SETUP data FIXTURES_REQUIRED server)
        script(query "echo query >> log" FIXTURES_REQUIRED data)
        script(stop "echo stop >> log" FIXTURES_CLEANUP server)
        witness(apart FIXTURES_REQUIRED files)
        script(wipe "echo still busy; exit 1" FIXTURES_CLEANUP files)""")
    run = gate("run", "--ctest", project.build, "--ctest-exclude", "apart")
    run.expect(3, 'set-up "start" failed')
    assert outcomes(run) == {"query": "refused"} and "no port" in run.tests["query"]["output"]
    assert (project.build / "log").read_text() == "stop\n"

    run = gate("run", "--ctest", project.build, "--filter", "apart")
    assert outcomes(run.expect(3, 'clean-up "wipe" failed', "still busy")) == {"apart": "measured"}


def test_a_test_finds_what_was_made_before_it(gate: Gate) -> None:
    project = configured(gate, f"""
        script(read "read line < made" DEPENDS write)
        script(write "echo x > made")
        script(make "cp '{build("witness.c")}' late" FIXTURES_SETUP built)
        add_test(NAME late COMMAND "${{CMAKE_BINARY_DIR}}/late")
        set_tests_properties(late PROPERTIES FIXTURES_REQUIRED built)""")
    run = gate("run", "--ctest", project.build).expect(0)
    assert outcomes(run) == dict.fromkeys(["late", "read", "write"], "measured")


@pytest.mark.parametrize("first, second", [("RESOURCE_LOCK db", "RESOURCE_LOCK db"),
                                           ("RUN_SERIAL ON", "")])
def test_locked_and_serial_tests_never_overlap(gate: Gate, first: str, second: str) -> None:
    project = configured(gate, f"""
        set(text "echo in >> log && sleep 0.5 && echo out >> log")
        script(a "${{text}}" {first})
        script(b "${{text}}" {second})""")
    gate("run", "--ctest", project.build, "-j", "2").expect(0)
    assert (project.build / "log").read_text().split() == ["in", "out"] * 2


def test_a_build_with_several_configurations_needs_one_named(gate: Gate) -> None:
    project = configured(gate, """
        witness(a)
        file(WRITE "${CMAKE_BINARY_DIR}/only-Debug.cmake" "")
        file(WRITE "${CMAKE_BINARY_DIR}/by-name.cmake"
          [[include("${CMAKE_CURRENT_LIST_DIR}/only-${CTEST_CONFIGURATION_TYPE}.cmake")]])
        set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_BINARY_DIR}/by-name.cmake")
        """, MULTI)
    for flags in (), ("--ctest-config", "Fast"):
        gate("run", "--ctest", project.build, *flags).expect(2, "Debug, RelWithDebInfo, Release")
    gate("list", "--ctest", project.build, "--ctest-config", "debug").expect(0, "a")


def test_bad_use_is_named(gate: Gate) -> None:
    project = configured(gate, "")
    gate("run", "--ctest", "absent").expect(2, "absent does not exist")
    gate("run", "--ctest", project.source).expect(2, "holds no CTestTestfile.cmake")
    gate("run", "--ctest", project.build, "binary").expect(2, "give no binary")
    gate("run", "--ctest-label", "x").expect(2, "need --ctest")
    gate("run", "--ctest", project.build, "--ctest-exclude", "(").expect(2, "Unmatched paren")
    gate("run", "--ctest", project.build).expect(3, "no test to measure")
    (project.build / "CTestTestfile.cmake").write_text("add_test(")
    gate("run", "--ctest", project.build).expect(3, "could not list")
