#include "exec/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "util/text.h"

namespace grindgate {

std::optional<Message> Message::parse(std::string_view line) {
  std::istringstream in{std::string(line)};
  Message message;
  char event = 0;
  if (!(in >> message.pid >> message.image >> event)) return std::nullopt;
  message.event = static_cast<protocol::Event>(event);
  std::getline(in, message.text);
  return message;
}

std::string Image::key() const { return fmt::format("{}.{:03}", pid, number); }

const Image* Trace::find(pid_t pid, int number) const {
  const auto found = std::find_if(images.rbegin(), images.rend(), [&](const Image& image) {
    return image.pid == pid && image.number == number;
  });
  return found == images.rend() ? nullptr : &*found;
}

void Trace::begin_test() {
  first = images.size();
  started = finished = forks_ = 0;
  failed = skipped = called_exit = has_quit = heap_unseen = false;
}

void Trace::end_test() {
  images.resize(first);
  tester_.reset();
}

void Trace::add_image(const Message& message) {
  Image image{message.pid, message.image, message.text};
  image.origin = images.size();
  if (message.event == protocol::Event::image) {
    const Image* before = find(message.pid, message.image - 1);
    const std::string name = clean_line(std::filesystem::path(image.path).filename().native());
    if (before != nullptr) image.label = before->label + ", exec " + name;
  } else if (const Image* parent =
                 find(static_cast<pid_t>(whole_number(message.text).value_or(0)), message.image)) {
    image.path = parent->path;
    image.objects = parent->objects;
    if (images.size() > first) image.label = fmt::format("fork {}", ++forks_);
    if (parent->open) {
      image.origin = parent->origin;
      image.depth = parent->depth + 1;
      image.ballast = parent->ballast;
    }
  }
  images.push_back(std::move(image));
}

void Trace::record(const Message& message) {
  using protocol::Event;
  if (message.event == Event::image || message.event == Event::fork) return add_image(message);
  const Image* known = find(message.pid, message.image);
  if (known == nullptr) return;
  Image& image = images[known - images.data()];
  if (message.event == Event::started && !tester_) tester_ = message.pid;
  // What a death test's child says of the test does not count.
  const bool from_tester = tester_.value_or(message.pid) == message.pid;
  switch (message.event) {
    case Event::object: {
      const auto space = message.text.find(' ');
      std::error_code ignored;
      const auto path = std::filesystem::canonical(message.text.substr(space + 1), ignored);
      if (!path.empty())
        image.objects[whole_number(message.text.substr(0, space)).value_or(0)] = path;
      break;
    }
    case Event::open:
      image.counted = image.open = true;
      image.ballast += whole_number(message.text).value_or(0);
      break;
    case Event::close: image.open = false; break;
    case Event::exec:
    case Event::no_exec: image.exec = message.text; break;
    case Event::unseen: heap_unseen = true; break;
    case Event::started:
      // A skip in a suite's set-up stands only if GoogleTest honours it.
      if (from_tester && started++ == 0) skipped = false;
      break;
    case Event::finished: finished += from_tester ? 1 : 0; break;
    case Event::exit: called_exit |= from_tester && started > finished; break;
    case Event::quit: has_quit = true; break;
    case Event::failure: failed |= from_tester; break;
    case Event::skip: skipped |= from_tester && finished == 0; break;
    default: break;
  }
}

}  // namespace grindgate
