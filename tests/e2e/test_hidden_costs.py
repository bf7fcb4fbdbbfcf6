"""System calls, branch misses, the stack and estimated cycles."""

from harness import GTEST, Gate, build

RULES = """
budgets:
  - tests: "*"
    ir: off
    d1_miss_rate: off
    ll_miss_rate: off
  - {tests: "*.Writes", syscalls: {max_increase: 10}}
  - {tests: "*.Stack", peak_stack: {max_increase: 10%}}
  - {tests: "*.Branches", branch_misses: {max_increase: 10%}}
  - {tests: "*.Misses", estimated_cycles: {max_increase: 10%}}
"""


def test_each_cost_moves_by_its_known_amount_and_fails_its_budget(gate: Gate) -> None:
    program = build("hidden_costs.cpp", *GTEST)
    gate.write("grindgate.yml", RULES)
    before = gate("run", program, "--env", "AMOUNT=1000", "--out", "before").expect(0)
    gate("accept", "--from", "before").expect(0)
    after = gate("run", program, "--env", "AMOUNT=2000").expect(
        1, "4 of 7 tests", "+1,000 write_often", "by LL misses", "only the main thread's stack",
        "leaves out that process's stack")

    def rise(case: str, counter: str) -> int:
        return after.counters("Costs." + case)[counter] - before.counters("Costs." + case)[counter]

    nothing = before.counters("Costs.Nothing")
    assert nothing["sysCount"] <= 4  # GoogleTest reads the clock
    assert nothing["peak_stack"] < 2048
    assert before.counters("Costs.Writes")["sysCount"] == nothing["sysCount"] + 1001
    assert rise("Writes", "sysCount") == 1000
    # Joining the thread waits only if it is still running.
    assert abs(rise("WritesInAThread", "sysCount") - 1000) <= 1
    assert rise("Stack", "peak_stack") == 96_000
    assert 96_000 < before.counters("Costs.Stack")["peak_stack"] < 97_000
    # Half of 10,000 more random branches go the wrong way.
    assert 4500 < rise("Branches", "Bcm") < 6000


def test_the_figures_do_not_depend_on_what_ran_before(gate: Gate) -> None:
    gate.write("grindgate.yml", "tools: [callgrind]\nenv: {AMOUNT: '1000'}\nbudgets:\n"
               "  - {tests: '*', branch_misses: 1M, peak_stack: 1 MiB}")
    program = build("hidden_costs.cpp", *GTEST)
    forked = gate("run", program, "--out", "forked").expect(0)
    alone = gate("run", program, "--isolation", "process", "--filter", "*.Branches").expect(0)
    for counter in ("Bcm", "Bim", "peak_stack", "sysCount"):
        assert (alone.counters("Costs.Branches")[counter]
                == forked.counters("Costs.Branches")[counter]), counter


def test_a_whole_programs_stack_does_not_depend_on_its_environment(gate: Gate) -> None:
    gate.write("grindgate.yml", "budgets: [{tests: '*', peak_stack: 1 MiB}]")
    program = build("sized.c")
    peaks = {gate("run", program, "--env", "PADDING=" + "x" * size, "--", "16").expect(0)
             .counters("sized")["peak_stack"] for size in (1, 20_000)}
    assert len(peaks) == 1 and 0 < peaks.pop() < 20_000


def test_the_slow_ones_are_measured_only_when_a_rule_names_them(gate: Gate) -> None:
    counters = gate("run", build("sized.c"), "--", "16").expect(0).counters("sized")
    assert "sysCount" in counters and not {"Bcm", "Bim", "peak_stack"} & set(counters)


def test_a_limit_on_system_calls_needs_costs_by_instruction(gate: Gate) -> None:
    gate.write("grindgate.yml",
               "callgrind: {dump_instr: false}\nbudgets: [{tests: '*', syscalls: 9}]")
    gate("run", build("sized.c")).expect(2, "syscalls has a limit but is not measured")
