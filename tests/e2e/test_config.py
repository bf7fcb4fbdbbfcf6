"""Finding and reading the config, its JSON Schema, and the examples in the manual."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import jsonschema
import pytest
import yaml
from harness import ROOT, Gate, Run
from sample_results import measured, store

SCHEMA = json.loads((ROOT / "config/grindgate.schema.json").read_text())
TIGHT = 'budgets:\n  - tests: "unit::*"\n    ir: {max_increase: 1%}\n'

# Makes a whole config that holds a value at one place.
Place = Callable[[Any], Any]


def grown(gate: Gate) -> str:
    """Results that are 1.5% above their baseline."""
    return store(gate, [measured("A")], [measured("A", ir=15_000)])


def load(gate: Gate, config: str) -> Run:
    """`accept` reads the config, and holds nothing in it to the results."""
    gate.write("grindgate.yml", config)
    return gate("accept", "--from", grown(gate), "--baseline", "accepted.json")


def test_the_config_in_the_current_folder_applies_unless_another_is_named(gate: Gate) -> None:
    results = grown(gate)
    gate("compare", results).expect(0)
    gate.write("grindgate.yml", TIGHT)
    gate("compare", results).expect(1, "+1.50% limit +1%")
    gate("compare", results, "--config", gate.write("loose.yml", "")).expect(0)


def test_a_config_that_would_be_passed_over_is_an_error(gate: Gate) -> None:
    results = grown(gate)
    gate("compare", results, "--config", "typo.yml").expect(2, "typo.yml: No such file")
    gate("compare", results, "--config", "stored").expect(2, "stored: Is a directory")
    gate.write("grindgate.yaml", TIGHT)
    gate("compare", results).expect(2, "grindgate.yaml would be ignored")
    (gate.folder / "grindgate.yml").symlink_to("moved.yml")
    gate("compare", results).expect(2, "cannot read grindgate.yml")


def test_the_baseline_lies_beside_the_config_and_the_flag_beats_it(gate: Gate) -> None:
    results = grown(gate)
    gate.write("ci/default.yml", "")
    gate.write("ci/named.yml", "baseline: sub/named.json")
    gate("accept", "--from", results, "--config", "ci/default.yml").expect(0)
    gate("accept", "--from", results, "--config", "ci/named.yml").expect(0)
    gate("accept", "--from", results, "--config", "ci/named.yml", "--baseline", "f.json").expect(0)
    for path in ("ci/grindgate.baseline.json", "ci/sub/named.json", "f.json"):
        assert '"Ir": 1015000' in (gate.folder / path).read_text()


def test_an_error_is_exit_2_with_file_line_and_cause(gate: Gate) -> None:
    load(gate, TIGHT + "    peak_hep: 2 MiB\n").expect(
        2, 'grindgate.yml:4: unknown key "peak_hep"; did you mean "peak_heap"?')
    load(gate, "#" * (2 << 20)).expect(2, "grindgate.yml is larger than the limit of 1.00 MiB")


def places(schema: Any, place: Place) -> Iterator[tuple[Any, Place]]:
    """Each part of the schema, with the place in a config that it describes."""
    if "$ref" in schema:
        schema = SCHEMA["definitions"][schema["$ref"].split("/")[-1]]
    yield schema, place
    for choice in schema.get("anyOf", []) + schema.get("allOf", []):
        yield from places(choice, place)
    if "items" in schema:
        yield from places(schema["items"], lambda value: place([value]))
    keys = schema.get("properties", {})
    # What a target and a rule need in order to be whole.
    needs = {"name": "t", "tests": "*", "ir": 5}
    rest = {key: value for key, value in needs.items() if key in keys}

    def under(key: str) -> Place:
        return lambda value: place({**rest, key: value})

    for key in keys:
        yield from places(keys[key], under(key))


def places_with(keyword: str) -> list[tuple[Any, Place]]:
    found = [one for one in places(SCHEMA, lambda value: value) if keyword in one[0]]
    assert len(found) > 10
    return found


def expected_by_parser(gate: Gate, config: Any) -> set[str]:
    output = load(gate, json.dumps(config)).expect(2, "expected one of: ").output
    return set(output.split("expected one of: ")[1].strip().split(", "))


def test_the_schema_has_the_parsers_keys(gate: Gate) -> None:
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for schema, place in places_with("properties"):
        assert set(schema["properties"]) == expected_by_parser(gate, place({"?": 1}))
        assert schema["additionalProperties"] is False


def test_the_schema_has_the_parsers_choices(gate: Gate) -> None:
    listed = set()
    for schema, place in places_with("enum"):
        assert set(schema["enum"]) == expected_by_parser(gate, place("???"))
        listed.add(json.dumps(place("???")))
    for schema, place in places_with("const"):
        load(gate, json.dumps(place(schema["const"]))).expect(0)
    for schema, place in places_with("type"):
        config = json.dumps(place("???"))
        if schema["type"] == "string" and config not in listed:
            assert "expected one of" not in load(gate, config).output, config


def test_the_schema_has_the_parsers_ranges_and_flags(gate: Gate) -> None:
    for schema, place in places_with("maximum"):
        load(gate, json.dumps(place(schema["maximum"] + 1))).expect(
            2, f"from {schema['minimum']} to {schema['maximum']:,},")
    for schema, place in places_with("type"):
        if schema["type"] == "boolean":
            assert {"true", "false"} < expected_by_parser(gate, place("???"))


def examples() -> Iterator[Any]:
    """Each YAML block of the manual but those for a CI system, and the configs in the tree."""
    for_ci = r"^\s*(- )?(uses|run|runs-on|steps|script|with|permissions):"
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        blocks = re.findall(r"^ *```ya?ml\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
        for number, block in enumerate(blocks, 1):
            if not re.search(for_ci, block, re.MULTILINE):
                yield pytest.param(block, id=f"{page.name}-{number}")
    for pattern in ("config/*.yml", "examples/**/grindgate.yml", "tests/fuzz/seeds/config/*"):
        for path in sorted(ROOT.glob(pattern)):
            yield pytest.param(path.read_text(), id=str(path.relative_to(ROOT)))


def as_editors_read(text: str) -> Any:
    """They follow YAML 1.2, where `off` is a word."""
    return yaml.safe_load(re.sub(r": off\b", ': "off"', text))


@pytest.mark.parametrize("text", list(examples()))
def test_an_example_loads_and_fits_the_schema(gate: Gate, text: str) -> None:
    load(gate, text).expect(0)
    jsonschema.validate(as_editors_read(text), SCHEMA)


@pytest.mark.parametrize("limit", [-1, "fast", {}, {"min": 1}, [1, 2], True])
def test_the_schema_and_the_parser_both_refuse_a_bad_limit(gate: Gate, limit: object) -> None:
    config = {"budgets": [{"tests": "*", "ir": limit}]}
    load(gate, json.dumps(config)).expect(2, "grindgate.yml:1:")
    assert not jsonschema.Draft7Validator(SCHEMA).is_valid(config)
