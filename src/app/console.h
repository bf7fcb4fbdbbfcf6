#pragma once

#include <string>
#include <string_view>

#include "report/reports.h"

namespace grindgate {

// Where a use case sends its text, which it has made safe for a CI log.
class Console {
 public:
  virtual ~Console() = default;

  virtual Terminal terminal() const = 0;
  virtual bool is_terminal() const = 0;
  // The command's output.
  virtual void print(std::string_view text) = 0;
  // A line about the work, apart from the output.
  virtual void log(const std::string& line) = 0;
  // Like log, but on a terminal the next line replaces it.
  virtual void status(const std::string& line) = 0;
  // Like status, but in a log it is dropped if the last one was recent.
  virtual void progress(const std::string& line) = 0;
};

}  // namespace grindgate
