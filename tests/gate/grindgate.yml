# Ceilings without a baseline, so that any toolchain can run the gate. Each is about 1.5 times the
# largest figure from GCC 11, GCC 12 and clang 14 at -O1 or -O3.
budgets:
  - tests: "*"
    leaked_bytes: 0
  - tests: "workloads::Parse.Callgrind"
    ir: 60M
    peak_heap: 5 MiB
    allocations: 52000
  - tests: "workloads::Parse.Massif"
    ir: 66M
    peak_heap: 300 KiB
    allocations: 34000
  - tests: "workloads::Parse.Config"
    ir: 66M
    peak_heap: 700 KiB
    allocations: 16000
  - tests: "workloads::Parse.Baseline"
    ir: 93M
    peak_heap: 1.6 MiB
    allocations: 48000
  - tests: "workloads::Judge.ManyTests"
    ir: 37M
    peak_heap: 1.8 MiB
    allocations: 32000
