#pragma once

#include <gmock/gmock.h>

#include <string>

#include "util/error.h"

namespace grindgate {

// The message of the error, with exit code `code`, that `action` must throw.
template <typename Action>
std::string error_of(Action action, ExitCode code = ExitCode::bad_input) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    return error.what();
  }
  return "no error";
}

}  // namespace grindgate
