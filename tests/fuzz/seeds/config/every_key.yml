---
x-tight: &tight {max_increase: +1 %, noise_floor: [10%, 1_000]}
baseline: ci/baseline.json
valgrind: valgrind
jobs: 2
reruns: 2
on_missing: fail
timeout: 10 min
stack_size: 128 MiB
max_threads: 600
targets:
  - name: unit  # a comment
    command: build/unit_tests
    working_directory: tests
    env: {DATA_DIR: fixtures}
    pass_env: [HOME, 'LC_*']
    framework: gtest
    isolation: process
    region: {function: convert}
  - command: [build/convert, big.csv]
    region: markers
    tools: [callgrind, massif]
    massif: {pages_as_heap: true, stacks: false, alloc_fn: xmalloc, ignore_fn: [log], depth: 30,
             heap_admin: 8, time_unit: B, detailed_freq: 10, max_snapshots: 100}
    callgrind: {I1: "32 KiB,8,64", D1: {size: 64 KiB, ways: 8, line: 64}, dump_instr: true,
                collect_jumps: false, separate_threads: false}
budgets:
  - tests: "*"
    ir: *tight
  - tests: ["unit::Parser.*", "unit::[AB]?"]
    peak_heap: {<<: *tight, max: 2 MiB, severity: warn}
    ir: 4e7
    d1_miss_rate: {max: 3%, max_increase: 0.5pp}
    ll_miss_rate: off
    allocations: {max: none, max_increase: 1.5k}
