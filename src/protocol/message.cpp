#include "protocol/message.h"

#include <csignal>
#include <sstream>

#include "util/text.h"

namespace grindgate::protocol {

std::optional<Message> parse_message(std::string_view line) {
  std::istringstream in{std::string(line)};
  TraceEvent message;
  char event = 0;
  if (!(in >> message.pid >> message.image >> event)) return std::nullopt;
  message.event = static_cast<Event>(event);
  std::string text;
  std::getline(in, text);
  switch (message.event) {
    case Event::ask:
      if (text.size() < 2) return std::nullopt;
      return Question{message.pid, static_cast<Point>(text[0]), static_cast<Hazard>(text[1]),
                      text.substr(2)};
    // A status that cannot be read must not pass for a success.
    case Event::done: return ForkExit{static_cast<int>(whole_number(text).value_or(SIGKILL))};
    case Event::object: {
      const auto space = text.find(' ');
      message.number = whole_number(text.substr(0, space)).value_or(0);
      message.path = text.substr(space + 1);
      break;
    }
    case Event::fork:
    case Event::untracked:
    case Event::stack:
    case Event::open: message.number = whole_number(text).value_or(0); break;
    default: message.path = text;
  }
  return message;
}

}  // namespace grindgate::protocol
