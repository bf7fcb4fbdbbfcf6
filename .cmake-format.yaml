# For cmake-lint. Left out: naming and size rules that only restate a taste, and two checks that
# predate file(CONFIGURE) and ranges with a variable bound.
format:
  line_width: 100
lint:
  disabled_codes: [C0103, C0113, R0912, R0915, E1120, E1126]
