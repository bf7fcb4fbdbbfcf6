#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "discover/sandbox.h"
#include "exec/installation.h"
#include "exec/kept_profiles.h"
#include "exec/session.h"
#include "exec/shared_blocks.h"
#include "profile/code_index.h"
#include "protocol/message.h"

namespace grindgate {

// A running Valgrind, its sandbox, and the FIFOs to and from the probe inside it.
class ValgrindSession final : public Session {
 public:
  // Starts Valgrind. `wanted` is the case to run, unless select_case() replaces it in time.
  // `prepare` may change the command just before it starts.
  ValgrindSession(const Installation& installation, const SessionPlan& how, const Case& wanted,
                  CodeIndex& index, KeptProfiles& kept,
                  const std::function<void(Command&, const Sandbox&)>& prepare = {});

  // Waits for the next Question or ForkExit, and records the events before it in `trace`. Returns
  // nothing once the time is up or all processes have ended.
  std::optional<protocol::Message> next_message(double seconds);
  void answer(protocol::Answer answer);
  const std::optional<ExitStatus>& exit_status() const { return child_->exit_status(); }
  void signal_all(int signal, const std::set<pid_t>& except) const {
    child_->signal_all(signal, except);
  }

  void select_case(const Case& wanted) override;
  void begin_test() override;
  void end_test() override;
  void end_suite() override;
  std::vector<std::string> logs() const override;
  std::string take_report() override { return sandbox_.take_report(); }
  Figures collect_figures(std::size_t test_index) override;

 private:
  const Program& program() const { return *plan.program; }
  Arguments arguments_for(const Case& wanted) const;
  void write_for_probe(const char* name, const std::string& bytes) const;
  void remove_files_of_ended_processes() const;
  void share_translations(const Image& fork);
  void select_input(const Case& wanted) const;
  std::string probe_path(protocol::Meter meter) const;
  void add_probe_variables(Environment& env) const;
  Command command_for(const Installation& installation, const Case& wanted) const;

  CodeIndex& index_;
  KeptProfiles& kept_;
  Sandbox sandbox_;
  Descriptor events_;
  Descriptor answers_;
  std::string unread_;
  std::optional<SharedBlocks> shared_blocks_;
  std::optional<Child> child_;
};

}  // namespace grindgate
