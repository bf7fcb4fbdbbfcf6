#pragma once

#include "app/console.h"
#include "os/process.h"

namespace grindgate {

// Prints a command's output on stdout, and everything else on stderr.
class StandardConsole : public Console {
 public:
  StandardConsole();
  StandardConsole(const StandardConsole&) = delete;
  StandardConsole& operator=(const StandardConsole&) = delete;
  ~StandardConsole() override { erase_status(); }

  Terminal terminal() const override;
  bool is_terminal() const override;
  void print(std::string_view text) override;
  void log(const std::string& line) override;
  void status(const std::string& line) override;
  void progress(const std::string& line) override;

 private:
  void erase_status();

  bool rewrites_lines_;  // stderr is a terminal that can erase a line
  bool shows_status_ = false;
  Stopwatch since_status_;
};

}  // namespace grindgate
