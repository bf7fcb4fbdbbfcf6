#include "exec/serve.h"

#include <algorithm>
#include <csignal>

namespace grindgate {
namespace {

constexpr double seconds_to_die = 2;
// A test may be waiting for a child process that has run out of threads. Valgrind's logs tell, but
// can be long, so each further check waits twice as long.
constexpr double seconds_to_first_check = 4;

// Ends every process but the fork servers, and returns whether a server reported its child's exit.
// SIGXCPU comes first because it makes Valgrind write a backtrace, and few programs handle it.
bool kill_hung_processes(ValgrindSession& session, const Worker& worker) {
  for (const int signal : {SIGXCPU, SIGKILL}) {
    session.signal_all(signal, worker.waiting_servers());
    const auto message = session.next_message(seconds_to_die);
    if (message && std::holds_alternative<protocol::ForkExit>(*message)) return true;
    if (session.exit_status()) break;
  }
  return false;
}

}  // namespace

void serve(ValgrindSession& session, Worker& worker) {
  const double timeout = session.plan.program->target.timeout;
  while (worker.state() != Worker::State::ended) {
    const double spent = worker.seconds_in_step();
    const double wait = std::min(std::max(seconds_to_first_check, spent), timeout - spent);
    if (const auto message = session.next_message(wait)) {
      if (const auto* question = std::get_if<protocol::Question>(&*message)) {
        session.answer(worker.on_question(*question));
      } else {
        const int wait_status = std::get<protocol::ForkExit>(*message).wait_status;
        worker.on_fork_exit(ExitStatus::from_wait_status(wait_status));
      }
    } else if (session.exit_status()) {
      worker.on_session_exit(*session.exit_status());
    } else if (worker.seconds_in_step() < timeout && !worker.ran_out_of_threads()) {
      continue;
    } else if (kill_hung_processes(session, worker)) {
      worker.on_fork_exit({.timed_out = true});
    } else {
      worker.on_session_exit({.timed_out = true});
    }
  }
}

}  // namespace grindgate
