#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/target.h"
#include "protocol/mode.h"

namespace grindgate {

// The name of the file with Valgrind's messages is this prefix and Image::key().
inline constexpr std::string_view log_prefix = protocol::log_prefix;

// The address of the block of code, if the line says that Valgrind translated one.
std::optional<std::uint64_t> translated_block_in(std::string_view line);

// If Valgrind's messages show that it could not do its work, the cause and the fix. Otherwise
// empty.
std::string diagnose_log(std::string_view log, const Target& target);

// What Valgrind said when it crashed itself. Empty if it did not.
std::string valgrind_crash_in(std::string_view log);

// Whether Valgrind's table of threads was full.
bool shows_too_many_threads(std::string_view log);

// Whether the main thread's stack reached its limit.
bool shows_stack_overflow(std::string_view log);

// If Valgrind could not read a file's symbols, and so cannot find a region, the cause and the fix.
// Otherwise empty.
std::string diagnose_missing_symbols(std::string_view log);

// Valgrind's warnings that may explain a failure, each once.
std::vector<std::string> warnings_in(std::string_view log);

// Each way in which Valgrind says that it changed what the program does, with the remedy.
std::vector<std::string> behaviour_changes_in(std::string_view log);

// Where a signal ended the process, with one frame on each line. Empty if no signal did.
std::string backtrace_in(std::string_view log);

}  // namespace grindgate
