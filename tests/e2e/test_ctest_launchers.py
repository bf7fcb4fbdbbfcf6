"""CTest tests that start through another program, and runs that end early."""

import signal

import pytest
from catch2 import prefix_of
from cmake_projects import Project
from harness import GRINDGATE, Gate, build, in_background, wait_until


@pytest.mark.parametrize("command", [
    '${CMAKE_COMMAND} -E chdir sub "%s"', '${CMAKE_COMMAND} "-DT=%s" -P run.cmake',
    '${CMAKE_COMMAND} -E time "%s"', 'timeout 500 "%s"'])
def test_a_launcher_is_not_counted(gate: Gate, command: str) -> None:
    project = Project.written(f"add_test(NAME t COMMAND {command % build('plain.c')})", gate.folder)
    project.configure().expect(0)
    (project.build / "sub").mkdir()
    (project.build / "run.cmake").write_text(
        'execute_process(COMMAND "${T}" COMMAND_ERROR_IS_FATAL ANY)')
    counters = gate("run", "--ctest", project.build).expect(0).counters("t")
    assert 1_000_000 < counters["Ir"] < 1_005_000 and 100_000 <= counters["peak_heap"] < 101_000


def test_a_name_that_discovery_mangled_is_named(gate: Gate) -> None:
    project = Project.written("""
        enable_language(CXX)
        find_package(Catch2 2 REQUIRED)
        include(Catch)
        add_executable(t t.cpp)
        target_link_libraries(t Catch2::Catch2)
        catch_discover_tests(t)""", gate.folder)
    (project.source / "t.cpp").write_text(
        '#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n'
        'TEST_CASE("in [0, 1)") {}\nTEST_CASE("last") {}\n')
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix_of(2)}").expect(0)
    project.make().expect(0)
    gate("list", "--ctest", project.build).expect(3, 'mangled the name of the case "in [0, 1)"')


@pytest.mark.parametrize("hangs", ["set_up", "test"])
def test_an_interrupt_still_runs_the_clean_up(gate: Gate, hangs: str) -> None:
    commands = {"set_up": "true", "test": "true", hangs: 'sh -c "touch started && sleep 900"'}
    project = Project.written(f"""
        add_test(NAME set_up COMMAND {commands["set_up"]})
        add_test(NAME test COMMAND {commands["test"]})
        add_test(NAME clean_up COMMAND touch cleaned)
        set_tests_properties(set_up PROPERTIES FIXTURES_SETUP f)
        set_tests_properties(test PROPERTIES FIXTURES_REQUIRED f)
        set_tests_properties(clean_up PROPERTIES FIXTURES_CLEANUP f)""", gate.folder)
    project.configure().expect(0)
    with in_background([GRINDGATE, "run", "--ctest", project.build], cwd=gate.folder) as process:
        wait_until((project.build / "started").exists, "the test to start")
        process.terminate()
        wait_until(lambda: process.poll() is not None, "grindgate to end")
        assert process.returncode == -signal.SIGTERM
    assert (project.build / "cleaned").exists()
