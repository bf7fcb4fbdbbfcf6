# These headers are also compiled into the probe, so they use no other folder and no library.
add_library(grindgate_protocol INTERFACE fixed_text.h mode.h protocol.h)
grindgate_check_includes(grindgate_protocol)
