#include "cli/standard_console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace grindgate {
namespace {

bool is_dumb_terminal() { return current_environment()["TERM"] == "dumb"; }

}  // namespace

StandardConsole::StandardConsole()
    : rewrites_lines_(isatty(STDERR_FILENO) == 1 && !is_dumb_terminal()) {}

Terminal StandardConsole::terminal() const {
  Terminal terminal;
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return terminal;
  if (size.ws_col > 0) terminal.columns = std::clamp<int>(size.ws_col, 40, 160);
  terminal.colour = current_environment()["NO_COLOR"].empty() && !is_dumb_terminal();
  return terminal;
}

bool StandardConsole::is_terminal() const { return isatty(STDOUT_FILENO) == 1; }

void StandardConsole::print(std::string_view text) {
  erase_status();
  fmt::print("{}", text);
  std::fflush(stdout);
}

void StandardConsole::log(const std::string& line) {
  erase_status();
  std::fputs((line + '\n').c_str(), stderr);
}

void StandardConsole::status(const std::string& line) {
  since_status_ = {};
  if (!rewrites_lines_) return log(line);
  // Wrapping is off meanwhile, since only the last row of a long line could be erased.
  std::fputs(("\r\x1b[K\x1b[?7l" + line + "\x1b[?7h").c_str(), stderr);
  shows_status_ = true;
}

void StandardConsole::progress(const std::string& line) {
  if (rewrites_lines_ || since_status_.seconds() >= 15) status(line);
}

void StandardConsole::erase_status() {
  if (std::exchange(shows_status_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace grindgate
