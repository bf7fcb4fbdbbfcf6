targets:
  - command: build/index_tests

# The built-in limits on growth come first. These add ceilings, which hold without a baseline.
budgets:
  - tests: "index_tests::Index.*"
    ir: 20M
    peak_heap: 128 KiB
  - tests: "index_tests::Similarity.*"
    peak_heap: 4 MiB
    d1_miss_rate: {max: 15%}
  - tests: "index_tests::Sizes/Indexing.AddsDocuments/{n}"
    ir: {growth: n}
    peak_heap: {growth: n}
