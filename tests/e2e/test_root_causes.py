"""The first culprit is the function that was edited, at the line that matters."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import GTEST, PROGRAMS, Gate, Run, check

GUILTY = {
    "Levels": "read_book", "Rebuilt": "parse_line", "Copy": "total_length", "Reserve": "squares",
    "Buffer": "checksum", "Traversal": "sum_grid", "NewLoop": "simulate",
    "Template": "count_distinct", "Lambda": "rank_items", "Recursion": "walk",
    "Virtual": "Circle::area", "Rename": "verify", "Split": "tidy", "LostCache": "cached_price",
    "InlinedCallee": "digest", "InlinedCulprit": "blend", "MoreBlocks": "build_list",
    "SharedLibrary": "encode"}
# The cost whose line is checked, where that is not the first one that is over budget.
COST = {"Traversal": "by D1 misses", "Reserve": "\npeak heap"}
ROW = re.compile(r"^ +(?:at least )?\+[\d,.]+(?: \w*B)? +(\S+)(?: +\(.*?\))? +(\S+:\d+)", re.M)


def write_version(gate: Gate, version: str) -> dict[str, str]:
    """Writes one version of the sources without their marks, and returns each mark's place."""
    places = {}
    for name in ("changes.cpp", "changes_shared.cpp"):
        lines = []
        for line in (PROGRAMS / f"{name}.in").read_text().splitlines():
            code, _, comment = line.partition("  // ")
            marks = comment.split()
            if {"old", "new"} & set(marks) - {version}:
                continue
            lines.append(code)
            for mark in marks:
                for kind in ("edit", "cost"):
                    places[mark.replace("guilty", kind)] = f"{name}:{len(lines)}"
        gate.write(name, "\n".join(lines) + "\n")
    return places


def git(folder: Path, *arguments: str) -> None:
    check("git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", *arguments, cwd=folder)


def commit_all(gate: Gate) -> None:
    gate.write(".gitignore", "*\n!*/\n!*.cpp\n!*.baseline.json\n")
    git(gate.folder, "init", "-q")
    git(gate.folder, "add", ".")
    git(gate.folder, "commit", "-qm", "Before")


def first_culprits(run: Run) -> dict[str, tuple[str, str]]:
    """The first function of each failed case, and its place in the case's cost."""
    found = {}
    for case in ElementTree.parse(run.out / "junit.xml").iterfind(".//testcase[failure]"):
        name, text = case.attrib["name"].split(".")[-1], case.findtext("failure", "")
        first, row = ROW.search(text), ROW.search(text, text.index(COST.get(name, "")))
        assert first and row and first[1] == row[1], text
        found[name] = (row[1], row[2])
    return found


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_the_guilty_function_is_first_at_its_line(gate: Gate, compiler: str) -> None:
    def compile_(*arguments: str) -> None:
        check(compiler, "-std=c++17", "-O2", "-gdwarf-4", *arguments, cwd=gate.folder)

    def build_version(version: str) -> dict[str, str]:
        places = write_version(gate, version)
        compile_("-shared", "-fPIC", "changes_shared.cpp", "-o", "libshared.so")
        compile_("changes.cpp", "cases.o", "libshared.so", "-Wl,-rpath,$ORIGIN", *GTEST, "-o", "t")
        return places

    gate.write("cases.cpp", "#include <gtest/gtest.h>\nextern volatile long sink;\n" + "".join(
        f"long {case}();\nTEST(Change, {case}) {{ sink = {case}(); }}\n" for case in GUILTY))
    compile_("-c", "cases.cpp")
    gate.write("grindgate.yml", "reruns: 0\n")
    build_version("old")
    gate("run", "./t").expect(0)
    gate("accept").expect(0)
    baseline = (gate.folder / "grindgate.baseline.json").read_text()
    assert len(baseline) < len(GUILTY) * 4000 and "changes.cpp" not in baseline
    commit_all(gate)
    places = build_version("new")

    def check_culprits(run: Run, kind: str) -> None:
        run.expect(1, "read_book now calls read_page 500 times (was 100)",
                   "read_row now calls read_cell 2,000 times (was 400)",
                   "parse_line now calls Pattern::Pattern 1,000 times (was 1)")
        found = first_culprits(run)
        assert {case: function for case, (function, _) in found.items()} == GUILTY, run.output
        wrong = {case: (place, places[f"{kind}:{case}"]) for case, (_, place) in found.items()
                 if place != places[f"{kind}:{case}"]}
        print(f"{compiler}, {kind}: {len(GUILTY) - len(wrong)} of {len(GUILTY)} lines; {wrong}")
        assert len(wrong) <= len(GUILTY) / 10, wrong

    run = gate("run", "./t").expect(1, "(changed)")
    check_culprits(run, "edit")
    assert re.search(r"```diff\n@@ .* changes.cpp\n", (run.out / "report.md").read_text())
    shutil.rmtree(gate.folder / ".git")
    check_culprits(gate("compare"), "cost")


SPIN = "volatile long sink;\n#define SPIN(n) for (long i = 0; i < (n); ++i) sink = sink + i\n"


def run_both(gate: Gate, source: str, old: str, new: str, name: str = "main.cpp") -> Run:
    """Accepts and commits a program, replaces `old` in its source, and runs it again."""
    for text in (source, source.replace(old, new)):
        gate.write(name, text)
        check("g++", "-O2", "-g", name, "-o", "t", cwd=gate.folder)
        run = gate("run", "./t")
        if text is source:
            gate("accept").expect(0)
            commit_all(gate)
    return run


def test_a_changed_constant_is_no_executed_line(gate: Gate) -> None:
    source = SPIN + "const long rounds = 100000;\n\nint main() {\n  SPIN(rounds);\n}\n"
    run = run_both(gate, source, "100000", "900000")
    run.expect(1, "No executed line changed", "in main.cpp")
    assert "+const long rounds = 900000;" in (run.out / "report.md").read_text()


def test_a_new_case_in_a_test_program_is_blamed_on_the_test(gate: Gate) -> None:
    gate.write("library.cpp", SPIN + "__attribute__((noinline)) void sort() { SPIN(200000); }\n")
    source = '#include "../library.cpp"\nint main() {\n  sort();\n  return 0;\n}\n'
    run = run_both(gate, source, "  return", "  sort(), sink = 1;\n  return", "tests/all.cpp")
    run.expect(1, "The change is in the test's own code.", "main now calls sort 2 times (was 1)")
    assert first_culprits(run)["t"] == ("main", "tests/all.cpp:4")


def test_unusual_functions_are_named(gate: Gate) -> None:
    gate.write("grindgate.yml", "reruns: 0\n")
    gate.write("plugin.c", "#include <stdlib.h>\nvoid* volatile kept;\n"
               "void grow(void) { kept = malloc(300000); free(kept); }\n")
    gate.write("main.cpp", SPIN + """
        #include <dlfcn.h>
        #include <cstdlib>
        #include <functional>
        struct Key {};
        template <> struct std::hash<Key> {
          __attribute__((noinline)) size_t operator()(Key) const { SPIN(1000); return 1; }
        };
        namespace app {
        void (*volatile handler)() = [] { SPIN(1000); };
        __attribute__((noinline)) void* make_buffer() { return malloc(200000); }
        inline void step() { SPIN(3); }
        }
        void* volatile buffer;
        int main() {
          std::hash<Key>()({});
          app::handler();
          for (int n = 0; n < 1000; ++n) app::step();
          buffer = app::make_buffer();
          void* plugin = dlopen("./plugin.so", RTLD_NOW);
          reinterpret_cast<void (*)()>(dlsym(plugin, "grow"))();
          dlclose(plugin);
        }""")
    check("gcc", "-O2", "-g", "-shared", "-fPIC", "plugin.c", "-o", "plugin.so", cwd=gate.folder)
    check("g++", "-O2", "-g", "main.cpp", "-o", "t", cwd=gate.folder)
    sites = {site["function"]: site for site in gate("run", "./t").expect(0).tests["t"]["sites"]}
    assert sites["std::hash::operator()"]["ir"] > 3000
    assert any(name.endswith("::(lambda)") and site["ir"] > 3000 for name, site in sites.items())
    assert sites["app::make_buffer"]["peak_heap"] == 200000
    assert (sites["grow"]["object"], sites["grow"]["peak_heap"]) == ("plugin.so", 300000)
    assert sites["app::step"]["inlined_calls"] > 0 and "calls" not in sites["app::step"]
