add_executable(tool tool.c)
grindgate_add_tests(tool LABELS tools)
