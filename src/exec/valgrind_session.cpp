#include "exec/valgrind_session.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>

#include "backend/backend.h"
#include "backend/log.h"
#include "backend/setup.h"
#include "discover/corpus.h"
#include "exec/collect.h"
#include "exec/outcome.h"
#include "exec/wrapping_probe.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The FIFO is opened for both reading and writing, so that neither side ever blocks in open() or
// reads an end of file.
Descriptor make_fifo(const std::filesystem::path& path) {
  Descriptor fifo(
      mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1);
  if (fifo.get() < 0) throw refusal("cannot make {}: {}", path.string(), last_error());
  return fifo;
}

const char* probe_library_for(const SessionPlan& plan, protocol::Meter meter) {
  if (meter == protocol::Meter::heap || meter == protocol::Meter::stacks)
    return protocol::heap_library;
  const bool massif_watches_files =
      plan.tool != Tool::massif && plan.program->target.tools.contains(Tool::massif);
  return massif_watches_files ? protocol::probe_library : protocol::files_library;
}

// A set-up gets its arguments in the same way whether or not it is forked from its tests' server.
bool takes_arguments_from_file(const Program& program) {
  return can_fork_before_main(program.setup_of != nullptr ? *program.setup_of : program);
}

protocol::Scope scope_for(const SessionPlan& plan) {
  if (plan.selects_by_name()) return protocol::Scope::gtest_asking;
  if (plan.program->target.region.kind != RegionKind::test) return protocol::Scope::whole;
  return plan.program->framework->scope;
}

}  // namespace

ValgrindSession::ValgrindSession(const Installation& installation, const SessionPlan& how,
                                 const Case& wanted, CodeIndex& index, KeptProfiles& kept,
                                 const std::function<void(Command&, const Sandbox&)>& prepare)
    : Session(how, output_limit_for(how.program->target.rules)),
      index_(index),
      kept_(kept),
      events_(make_fifo(sandbox_.path() / protocol::events_file)),
      answers_(make_fifo(sandbox_.path() / protocol::answers_file)) {
  sandbox_.link_libraries();
  select_case(wanted);
  Command command = command_for(installation, wanted);
  if (prepare) prepare(command, sandbox_);
  child_.emplace(command, true);
}

Arguments ValgrindSession::arguments_for(const Case& wanted) const {
  const Framework* framework = program().framework;
  if (framework == nullptr) {
    const Arguments command = with_input(program().target, wanted).command;
    return {command.begin() + 1, command.end()};
  }
  if (plan.selects_by_name()) return framework->arguments_for_all(program().own_arguments());
  if (plan.measures_setup() && framework->setup_arguments != nullptr) {
    return framework->setup_arguments(program().own_arguments(),
                                      plan.selects_no_case ? std::vector<Case>() : program().cases);
  }
  const bool names_placeholder = plan.selects_by_placeholder() || plan.measures_setup();
  const Case named = names_placeholder ? Case{.selector = framework->placeholder} : wanted;
  return framework->run_arguments(program().own_arguments(), named, sandbox_.report_path());
}

std::string ValgrindSession::probe_path(protocol::Meter meter) const {
  const std::string library = probe_library_for(plan, meter);
  const std::filesystem::path installed = sandbox_.path() / "lib" / library;
  if (!plan.has_function_cases()) return installed;
  const std::string copy = "own/" + library;
  std::filesystem::create_directory(sandbox_.path() / "own");
  write_for_probe(copy.c_str(), with_case_wrappers(read_file(installed), program().cases));
  return sandbox_.path() / copy;
}

void ValgrindSession::add_probe_variables(Environment& env) const {
  const CallgrindOptions& options = program().target.callgrind;
  const bool is_callgrind = plan.tool == Tool::callgrind;
  const std::string directory = sandbox_.path();
  const protocol::Mode mode = {.meter = backend_for(plan.tool).meter(program().target),
                               .scope = scope_for(plan),
                               .asks_before_main = takes_arguments_from_file(program()),
                               .skips_tests = plan.measures_setup(),
                               .measures_branches = is_callgrind && options.measures_branches,
                               .measures_stack = is_callgrind && options.measures_stack,
                               .directory = directory.c_str()};
  env[protocol::mode_variable] = protocol::to_text(mode).c_str();
  env[protocol::image_variable] = "000";
  const protocol::DataCaches caches = {{options.d1.size, options.d1.ways, options.d1.line},
                                       {options.ll.size, options.ll.ways, options.ll.line}};
  write_for_probe(protocol::caches_file, {reinterpret_cast<const char*>(&caches), sizeof caches});
  const std::string probe = probe_path(mode.meter);
  env["LD_PRELOAD"] = probe + (env.contains("LD_PRELOAD") ? ':' + env["LD_PRELOAD"] : "");
}

Command ValgrindSession::command_for(const Installation& installation, const Case& wanted) const {
  Command command =
      takes_arguments_from_file(program())
          ? sandbox_.command(program().target, program().own_arguments())
          : sandbox_.command(with_input(program().target, wanted), arguments_for(wanted));
  Target target = program().target;
  if (plan.has_few_threads) target.max_threads = SessionPlan::few_threads;
  Arguments valgrind =
      valgrind_arguments(plan.tool, target, {program().toggle, plan.markers}, sandbox_.path());
  valgrind.insert(valgrind.begin(), installation.valgrind);
  command.argv.insert(command.argv.begin(), valgrind.begin(), valgrind.end());
  add_probe_variables(command.env);
  return command;
}

void ValgrindSession::write_for_probe(const char* name, const std::string& bytes) const {
  if (!(std::ofstream(sandbox_.path() / name) << bytes).flush())
    throw refusal("cannot write in {}: {}", sandbox_.path().string(), last_error());
}

void ValgrindSession::select_input(const Case& wanted) const {
  const Target target = with_input(program().target, wanted);
  std::string variables;
  for (const auto& [name, value] : target.env) {
    if (value != program().target.env.at(name))
      variables.append(name).append("=").append(value) += '\0';
  }
  write_for_probe(protocol::variables_file, variables);
  if (target.standard_input.empty()) return;
  std::filesystem::remove(sandbox_.path() / protocol::input_link);
  std::filesystem::create_symlink(target.standard_input, sandbox_.path() / protocol::input_link);
}

void ValgrindSession::select_case(const Case& wanted) {
  std::string arguments;
  for (const std::string& argument : arguments_for(wanted)) arguments += argument + '\0';
  write_for_probe(protocol::arguments_file, arguments);
  if (!program().target.inputs.empty() || !program().target.standard_input.empty())
    select_input(wanted);
  if (program().framework == &google_benchmark()) {
    write_for_probe(protocol::iterations_file,
                    std::to_string(wanted.has_own_iterations ? 0 : program().target.iterations));
  }
  if (!plan.selects_by_placeholder()) return;
  const Framework& framework = *program().framework;
  write_for_probe(protocol::selector_file, framework.in_memory(framework.placeholder) +
                                               framework.in_memory(wanted.selector));
}

std::optional<protocol::Message> ValgrindSession::next_message(double seconds) {
  const Stopwatch watch;
  for (;;) {
    for (std::size_t end = 0; (end = unread_.find('\n')) != std::string::npos;) {
      auto message = protocol::parse_message(std::string_view(unread_).substr(0, end));
      unread_.erase(0, end + 1);
      if (!message) continue;
      if (const auto* event = std::get_if<protocol::TraceEvent>(&*message)) {
        trace.record(*event);
        continue;
      }
      child_->drain(output);
      return message;
    }
    // The last events of processes that have ended are read however late it is.
    if (!exit_status() && watch.seconds() > seconds) return std::nullopt;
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

void ValgrindSession::answer(protocol::Answer answer) {
  if (write(answers_.get(), &answer, 1) != 1)
    throw refusal("cannot answer the probe: {}", last_error());
}

void ValgrindSession::begin_test() { sandbox_.remember_temporary_files(); }

void ValgrindSession::end_test() {
  sandbox_.remove_new_temporary_files();
  remove_files_of_ended_processes();
}

void ValgrindSession::end_suite() {
  if (!trace.suite_images().empty()) share_translations(trace.suite_images()[0]);
  trace.end_suite();
  remove_files_of_ended_processes();
}

void ValgrindSession::remove_files_of_ended_processes() const {
  // Apart from the report, only Valgrind's files have a dot in their names.
  for (const auto& entry : std::filesystem::directory_iterator(sandbox_.path())) {
    const std::string name = entry.path().filename();
    const auto wrote_it = [&](const Image& server) { return contains(name, '.' + server.key()); };
    if (contains(name, ".") && entry.path() != sandbox_.report_path() &&
        std::ranges::none_of(trace.images(), wrote_it))
      std::filesystem::remove(entry);
  }
}

std::vector<std::string> ValgrindSession::logs() const {
  std::vector<std::string> texts;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox_.path())) {
    if (!entry.path().filename().native().starts_with(log_prefix)) continue;
    BoundedText log(1 << 20);
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (!translated_block_in(line)) log.append(line + '\n');
    }
    texts.push_back(log.text());
  }
  return texts;
}

// Tells the fork servers which code a test or a suite that has ended has in common with earlier
// ones.
void ValgrindSession::share_translations(const Image& fork) {
  std::vector<std::uint64_t> blocks;
  std::ifstream log(sandbox_.path() / (std::string(log_prefix) + fork.key()));
  std::string messages;
  for (std::string line; std::getline(log, line);) {
    if (const auto block = translated_block_in(line)) {
      blocks.push_back(*block);
    } else {
      messages += line;
    }
  }
  // A test may survive an instruction that Valgrind lacks, but a server must not meet it.
  if (!diagnose_log(messages, program().target).empty()) return;
  if (!shared_blocks_) shared_blocks_.emplace(trace.images()[0].objects);
  blocks = shared_blocks_->add_test(std::move(blocks));
  std::ofstream file(sandbox_.path() / protocol::shared_blocks_file, std::ios::app);
  if (!file.write(reinterpret_cast<const char*>(blocks.data()),
                  static_cast<std::streamsize>(std::span(blocks).size_bytes()))
           .flush())
    throw refusal("cannot write in {}: {}", sandbox_.path().string(), last_error());
}

Figures ValgrindSession::collect_figures(std::size_t test_index) {
  const auto own = trace.test_images();
  if (!own.empty() && own.size() < trace.images().size()) share_translations(own[0]);
  Figures figures = collect(plan, trace, files_in(sandbox_.path()), index_);
  if (plan.measures_setup() && plan.tool == Tool::massif)
    keep_project_heap(figures, program().target, trace.images(), files_in(sandbox_.path()), index_);
  read_source(figures.detail.lines, index_);
  kept_.keep(test_index, plan.tool, sandbox_.path(), std::exchange(figures.files_to_keep, {}),
             std::exchange(figures.detail, {}));
  return figures;
}

}  // namespace grindgate
