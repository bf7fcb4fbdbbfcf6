"""A jump inside a function is no call, although Valgrind takes it for one on aarch64."""

from harness import Gate, build


def test_a_jump_moves_no_cost_and_adds_no_call(gate: Gate) -> None:
    plugin = build("jumps.c", "-DPLUGIN", "-shared", "-fPIC", name="plugin.so")
    test = gate("run", build("jumps.c"), "--", plugin).expect(0).tests["jumps"]
    sites = {(site.get("object", ""), site["function"]): site for site in test["sites"]}
    for library in ("", "plugin.so"):
        caller, jumper = sites[library, "caller"], sites[library, "jumper"]
        assert 1_000_000 <= sites[library, "spin"]["ir"] < 1_000_010
        assert caller["ir"] < 1000 and jumper["ir"] < 30_000
        assert (caller["calls"], jumper["calls"]) == (1, 100)
        assert jumper["allocations"] == 100
