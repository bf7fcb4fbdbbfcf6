"""Every red result names the function that changed, with figures that Valgrind's tools confirm."""

import json
import re
import shutil
from xml.etree import ElementTree

from harness import GTEST, PROGRAMS, Gate, build, check, unpacked

PLANTED = {"Copy": "total_length", "Reserve": "labels", "Quadratic": "count_known",
           "Columns": "sum_cells", "Deep": "make_node", "Inlined": "mix",
           "Thread": "background_job", "Template": "distinct", "Leak": "acquire"}


def test_the_first_culprit_is_the_function_that_changed(gate: Gate) -> None:
    gate.write("grindgate.yml", "reruns: 0\nbudgets: [{tests: '*Leak', leaked_bytes: 0}]")
    gate("run", build("culprits.cpp", "-DCHANGED=0", *GTEST)).expect(0)
    gate("show", "Planted.Deep").expect(0, "shop::make_node", "free(keep(malloc(2000)))")
    gate("accept").expect(0)
    assert (gate.folder / "grindgate.baseline.json").stat().st_size < 10 * 4000
    run = gate("run", build("culprits.cpp", "-DCHANGED=1", *GTEST)).expect(1, "1 unchanged")
    named = {}
    for case in ElementTree.parse(run.out / "junit.xml").iterfind(".//testcase[failure]"):
        text = case.findtext("failure", "")
        first = re.search(r"^ +\+?[\d,.]+(?: \w*B)? +(\S+)(?: +\(new\))? +(\S+):(\d+)", text, re.M)
        assert first and "grindgate run" in text, text
        assert first[2] == str(PROGRAMS / ("culprits.h" if "mix" in first[1] else "culprits.cpp"))
        named[case.attrib["name"].split(".")[-1]] = first[1].removeprefix("shop::")
    assert named == PLANTED
    for test in run.tests.values():
        assert sum(site.get("ir", 0) for site in test["sites"]) == test["counters"]["Ir"]


def test_figures_agree_with_valgrind_s_own_tools(gate: Gate) -> None:
    gate.configure([build("culprits.cpp", "-DCHANGED=1", *GTEST)])
    run = gate("run", "--filter", "*Deep").expect(0)
    folder = run.out / run.tests["Planted.Deep"]["profiles"]
    functions = json.loads(unpacked(folder / "detail.json.gz").read_text())["functions"]
    for inclusive, key in (("no", "self_ir"), ("yes", "inclusive_ir")):
        table = check("callgrind_annotate", "--show=Ir", "--auto=no", "--threshold=100",
                      f"--inclusive={inclusive}", unpacked(folder / "callgrind.out.1.gz"))
        for name in ("shop::make_tree", "_int_free"):
            row = re.search(rf"^ *([\d,]+) .*:{name}\b.*\[", table, re.M)
            own = next(f[key] for f in functions if f["function"] == name)
            assert row and own == int(row[1].replace(",", ""))
    callers = next(f["callers"] for f in functions if f["function"] == "operator new")
    assert "(unnamed code)" not in [caller["function"] for caller in callers]

    printed = check("ms_print", folder / "massif.out.1")
    peak = re.search(r"(\d+) \(peak\)", printed)
    row = re.search(rf"^ *{peak and peak[1]} +[\d,]+ +([\d,]+)", printed, re.M)
    # The probe's own block of one byte, with its overhead, lies beneath the test's.
    assert row and int(row[1].replace(",", "")) == run.counters("Planted.Deep")["peak_heap"] + 9

    program = build("plain.c")
    counters = gate("run", program, "--", "heap", "never-free").expect(0).counters("plain")
    log = check("valgrind", "--tool=dhat", "--log-fd=1", program, "heap", "never-free",
                cwd=gate.folder).replace(",", "")
    assert f"{counters['allocated_bytes']} bytes in {counters['allocations']} blocks" in log
    assert re.search(rf"At t-end: +{counters['leaked_bytes']} bytes", log)


def test_import_makes_results_of_existing_profiles(gate: Gate) -> None:
    def profile(*arguments: str) -> list[str]:
        for tool in ("callgrind", "massif"):
            check("valgrind", f"--tool={tool}", f"--{tool}-out-file={tool}.out.1", build("plain.c"),
                  *arguments, cwd=gate.folder)
        return ["callgrind.out.1", "massif.out.1"]

    files = profile("child")
    counters = gate("import", *files).expect(0, "plain::child").counters("child")
    totals = re.search(r"^totals: (\d+)", (gate.folder / files[0]).read_text(), re.M)
    assert totals and counters == {"Ir": int(totals[1]), "peak_heap": 100_008}
    gate("show", "plain::child").expect(0, "main")
    gate("import", *files, "--name", "job").expect(0)
    gate("accept").expect(0)
    gate("import", *profile("process", "none"), "--name", "job").expect(0)
    gate("compare").expect(1, "borrow")

    shutil.copy(gate.folder / files[1], gate.folder / "again")
    gate("import", files[1], "again").expect(2, "same command")
    gate.write("cut", (gate.folder / files[0]).read_text()[:5000])
    gate("import", "cut").expect(3, "cut short")
    gate("import", gate.write("other", "text\n")).expect(2, "neither")
    gate("import", profile("heap", "never-free")[1]).expect(3, "lacks the true peak")


def test_a_tail_call_of_malloc_belongs_to_the_function_that_makes_it(gate: Gate) -> None:
    sites = gate("run", build("tail_call.c")).expect(0).tests["tail_call"]["sites"]
    assert {site["function"]: site["allocated_bytes"]
            for site in sites if "allocated_bytes" in site} == {"grow": 1000}
