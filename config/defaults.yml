# grindgate's built-in budgets. The rules in your grindgate.yml come after these and override them,
# limit by limit. A limit here is passed over for a target that does not measure its metric.
budgets:
  - tests: "*"

    # Harmless commits moved isolated tests by up to 1.5%, or about 2,400 instructions.
    ir: {max_increase: 2%, noise_floor: 5000}
    peak_heap: {max_increase: 2%, noise_floor: 1 KiB}

    # An optimisation often raises a miss rate, by removing references that hit. So a rate fails
    # only if the misses behind it also rise by both amounts of its noise floor.
    d1_miss_rate: {max_increase: 0.5pp, noise_floor: [10%, 1000]}
    ll_miss_rate: {max_increase: 0.5pp, noise_floor: [10%, 1000]}

    # Memory that massif cannot see is mapped in whole pages, and pools grow in large steps.
    untracked_bytes: {max_increase: 10%, noise_floor: 256 KiB, severity: warn}

    # These gate only where a config gives them a limit, as do allocations, allocated_bytes,
    # leaked_bytes and syscalls, which have no noise floor.
    lld_miss_rate: {noise_floor: [10%, 1000]}
    d1_misses: {noise_floor: 1000}
    ll_misses: {noise_floor: 1000}
    branch_misses: {noise_floor: 1000}
    peak_stack: {noise_floor: 1 KiB}
    estimated_cycles: {noise_floor: 20k}

  # A program's static initialisers, and its global and suite set-up. The rule above does not apply
  # here, and these limits only warn. They are wide because registering each new case adds a little.
  - tests: "*::(set-up)"
    ir: {max_increase: 25%, noise_floor: 500k}
    peak_heap: {max_increase: 25%, noise_floor: 256 KiB}
    untracked_bytes: {max_increase: 25%, noise_floor: 1 MiB}
