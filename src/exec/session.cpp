#include "exec/session.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "backend/arguments.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

using protocol::Meter;
using protocol::Scope;

// Opened both ways, so that neither side ever blocks in open() or sees an end.
Descriptor make_fifo(const std::filesystem::path& path) {
  Descriptor fifo(
      mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1);
  if (fifo.get() < 0) throw refusal("cannot make {}: {}", path.string(), last_error());
  return fifo;
}

Meter meter_for(const Target& target, Tool tool) {
  if (tool == Tool::massif)
    return target.massif.pages_as_heap ? Meter::pages
           : target.massif.stacks      ? Meter::stacks
                                       : Meter::heap;
  return target.region.is_marked() ? Meter::marked : Meter::calls;
}

Arguments switching_arguments(const Program& program, int convention) {
  if (!program.toggle.empty())
    return {"--collect-atstart=no", "--toggle-collect=" + program.toggle};
  if (program.target.region.kind != RegionKind::markers) return {"--instr-atstart=no"};
  // Both kinds of marker; START and STOP alone; TOGGLE alone. In this order, a program of a later
  // kind counts exactly nothing under an earlier one.
  const std::array<Arguments, marker_conventions> conventions = {
      {{"--instr-atstart=no", "--collect-atstart=no"},
       {"--instr-atstart=no"},
       {"--collect-atstart=no"}}};
  return conventions.at(convention);
}

std::size_t output_limit(const ExitRules& rules) {
  const bool is_searched = !rules.pass_patterns.empty() || !rules.fail_patterns.empty();
  return is_searched ? 32 << 20 : 64 << 10;
}

}  // namespace

Session::Session(const Installation& installation, const Program& measured, const SessionPlan& how,
                 const Case& wanted)
    : program(measured),
      plan(how),
      output(output_limit(measured.target.rules)),
      events_(make_fifo(sandbox.path() / protocol::events_file)),
      answers_(make_fifo(sandbox.path() / protocol::answers_file)) {
  // The link spares LD_PRELOAD any space in the real path.
  std::filesystem::create_directory_symlink(installation.probes, sandbox.path() / "lib");
  set_case(wanted);
  child_.emplace(command_for(installation, wanted), true);
}

bool Session::asks_before_main(const Program& program) {
  return program.target.region.kind == RegionKind::test && !program.is_wrapper;
}

Arguments Session::arguments_for(const Case& wanted) const {
  if (asks_at_tests()) return program.framework->arguments_for_all(program.own_arguments());
  if (program.framework == nullptr) return program.own_arguments();
  const Case named = selects_late() ? Case{.selector = program.framework->placeholder} : wanted;
  return program.framework->run_arguments(program.own_arguments(), named, sandbox.report_path());
}

Command Session::command_for(const Installation& installation, const Case& wanted) const {
  const Target& target = program.target;
  const bool asks = asks_before_main(program);
  Command command = sandbox.command(target, asks ? program.own_arguments() : arguments_for(wanted));
  const Meter meter = meter_for(target, plan.tool);
  Arguments words = tool_arguments(target, plan.tool, sandbox.path());
  if (plan.tool == Tool::callgrind)
    std::ranges::copy(switching_arguments(program, plan.convention), std::back_inserter(words));
  words.insert(words.begin(), installation.valgrind);
  command.argv.insert(command.argv.begin(), words.begin(), words.end());

  Scope scope = target.region.kind == RegionKind::test ? program.framework->scope : Scope::whole;
  if (asks_at_tests()) scope = Scope::gtest_asking;
  const CallgrindOptions& caches = target.callgrind;
  Environment& env = command.env;
  const std::string directory = sandbox.path();
  const protocol::Mode mode = {.meter = meter,
                               .scope = scope,
                               .asks_before_main = asks,
                               .largest_cache_bytes = std::max(caches.ll.size, caches.d1.size),
                               .shortest_line_bytes = std::min(caches.ll.line, caches.d1.line),
                               .directory = directory.c_str()};
  env[protocol::mode_variable] = protocol::to_text(mode).c_str();
  env[protocol::image_variable] = "000";
  const bool has_allocator = meter == Meter::heap || meter == Meter::stacks;
  const std::string probe =
      sandbox.path() / "lib" / (has_allocator ? protocol::heap_library : protocol::probe_library);
  env["LD_PRELOAD"] = probe + (env.contains("LD_PRELOAD") ? ':' + env["LD_PRELOAD"] : "");
  return command;
}

void Session::write_for_probe(const char* name, const std::string& bytes) const {
  if (!(std::ofstream(sandbox.path() / name) << bytes).flush())
    throw refusal("cannot write in {}: {}", sandbox.path().string(), last_error());
}

void Session::set_case(const Case& wanted) {
  std::string words;
  for (const std::string& word : arguments_for(wanted)) words += word + '\0';
  write_for_probe(protocol::arguments_file, words);
  if (!selects_late()) return;
  const Framework& framework = *program.framework;
  write_for_probe(protocol::selector_file, framework.in_memory(framework.placeholder) +
                                               framework.in_memory(wanted.selector));
}

std::optional<Message> Session::next(double seconds) {
  const Stopwatch watch;
  for (;;) {
    for (std::size_t end = 0; (end = unread_.find('\n')) != std::string::npos;) {
      auto message = Message::parse(std::string_view(unread_).substr(0, end));
      unread_.erase(0, end + 1);
      if (!message) continue;
      if (message->event != protocol::Event::ask && message->event != protocol::Event::done) {
        trace.record(*message);
        continue;
      }
      child_->drain(output);
      return message;
    }
    if (watch.seconds() > seconds) return std::nullopt;
    std::array<char, 1 << 14> buffer;
    if (const ssize_t size = read(events_.get(), buffer.data(), buffer.size()); size > 0) {
      unread_.append(buffer.data(), size);
    } else if (exit_status()) {
      return std::nullopt;
    } else {
      child_->wait(output, seconds - watch.seconds(), events_.get());
    }
  }
}

void Session::answer(protocol::Answer answer) {
  if (write(answers_.get(), &answer, 1) != 1)
    throw refusal("cannot answer the probe: {}", last_error());
}

void Session::begin_test() {
  trace.begin_test();
  output.clear();
  sandbox.remember_temporary_files();
}

void Session::end_test() {
  trace.end_test();
  sandbox.take_report();
  sandbox.remove_new_temporary_files();
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.path())) {
    const std::string name = entry.path().filename();
    const auto is_servers = [&](const Image& image) { return contains(name, '.' + image.key()); };
    if (contains(name, ".") && entry.path() != sandbox.report_path() &&
        std::ranges::none_of(trace.images, is_servers))
      std::filesystem::remove(entry);
  }
}

std::vector<std::string> Session::logs() const {
  std::vector<std::string> texts;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.path())) {
    if (!entry.path().filename().native().starts_with(log_prefix)) continue;
    BoundedText log(1 << 20);
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) log.append(line + '\n');
    texts.push_back(log.text());
  }
  return texts;
}

}  // namespace grindgate
