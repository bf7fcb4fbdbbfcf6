#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace grindgate {

enum class ExitCode { passed = 0, over_budget = 1, bad_input = 2, not_measured = 3 };

// The exception that stops a command. Its message names the thing, the cause and any next step.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

// An error in the command line, the config or a stored file.
template <typename... Args>
Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitCode::bad_input, fmt::format(format, std::forward<Args>(args)...)};
}

// An error that means that a figure could not be measured, or cannot be trusted.
template <typename... Args>
Error refusal(fmt::format_string<Args...> format, Args&&... args) {
  return {ExitCode::not_measured, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace grindgate
