#include "exec/trace.h"

#include <fmt/format.h>

#include <algorithm>

#include "util/text.h"

namespace grindgate {

const Image* Trace::find(pid_t pid, int number) const {
  const auto found = std::find_if(images_.rbegin(), images_.rend(), [&](const Image& image) {
    return image.pid == pid && image.number == number;
  });
  return found == images_.rend() ? nullptr : &*found;
}

void Trace::begin_test() {
  server_count_ = images_.size();
  forks_ = 0;
  events = {};
}

void Trace::end_test() {
  images_.resize(server_count_);
  test_pid_.reset();
}

void Trace::add_image(const protocol::TraceEvent& message) {
  Image image{message.pid, message.image, message.path};
  image.region_opener = image.key();
  if (message.event == protocol::Event::image) {
    const Image* before = find(message.pid, message.image - 1);
    const std::string name = clean_line(std::filesystem::path(image.path).filename().native());
    if (before != nullptr) image.label = before->label + ", exec " + name;
  } else if (const Image* parent = find(static_cast<pid_t>(message.number), message.image)) {
    image.path = parent->path;
    image.objects = parent->objects;
    if (!test_images().empty()) image.label = fmt::format("fork {}", ++forks_);
    // The parent may have left the region since the fork, so only the child's own Event::open tells
    // whether these hold.
    image.region_opener = parent->region_opener;
    image.forks_in_region = parent->forks_in_region + 1;
    image.ballast = parent->ballast;
  }
  images_.push_back(std::move(image));
}

void Trace::record(const protocol::TraceEvent& message) {
  using protocol::Event;
  if (message.event == Event::image || message.event == Event::fork) return add_image(message);
  const Image* known = find(message.pid, message.image);
  if (known == nullptr) return;
  Image& image = images_[known - images_.data()];
  if (message.event == Event::started && !test_pid_) test_pid_ = message.pid;
  // The child of a death test reports on the test too, and must not be believed.
  const bool from_test = test_pid_.value_or(message.pid) == message.pid;
  switch (message.event) {
    case Event::object: {
      std::error_code ignored;
      const auto path = std::filesystem::canonical(working_directory_ / message.path, ignored);
      if (!message.path.empty() && !path.empty()) image.objects[message.number] = path;
      break;
    }
    case Event::open:
      if (!image.counted && message.number == 0) {
        image.region_opener = image.key();
        image.forks_in_region = 0;
        image.ballast = 0;
      }
      image.counted = image.region_is_open = true;
      image.ballast += message.number;
      break;
    case Event::close: image.region_is_open = false; break;
    case Event::exec: image.exec_path = message.path; break;
    case Event::no_exec: image.exec_path.clear(); break;
    case Event::unseen: events.heap_unseen = true; break;
    case Event::untracked:
      image.untracked_bytes = std::max(image.untracked_bytes, message.number);
      break;
    case Event::stack:
      image.peak_stack = std::max(image.peak_stack.value_or(0), message.number);
      break;
    case Event::library: {
      const std::string path = working_directory_ / message.path;
      if (std::ranges::count(events.late_libraries, path) == 0)
        events.late_libraries.push_back(path);
      break;
    }
    case Event::thread: events.thread_cut_off = true; break;
    case Event::unpaused: events.others_ran_in_pause = true; break;
    case Event::write:
      (image.region_is_open ? events.files.written : written_by_set_up_).insert(message.path);
      break;
    case Event::lookup:
      if (!events.files.written.contains(message.path) &&
          !written_by_set_up_.contains(message.path))
        events.files.looked_up.insert(message.path);
      break;
    case Event::started:
      // Some versions of GoogleTest run a test although its suite's set-up asked to skip it.
      if (from_test && events.started++ == 0) events.skipped = false;
      break;
    case Event::finished: events.finished += from_test ? 1 : 0; break;
    case Event::exit: events.called_exit |= from_test && events.started > events.finished; break;
    case Event::quit: events.called_raw_exit = true; break;
    case Event::failure: events.failed |= from_test; break;
    case Event::skip: events.skipped |= from_test && events.finished == 0; break;
    default: break;
  }
}

}  // namespace grindgate
