#include "exec/installation.h"

#include "discover/sandbox.h"
#include "os/process.h"
#include "protocol/protocol.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {

Installation find_installation(const std::string& valgrind) {
  namespace fs = std::filesystem;
  Environment env = current_environment();
  const auto found = find_program(valgrind, env["PATH"]);
  if (!found) {
    throw refusal(
        "Valgrind was not found{}; install it (apt-get install valgrind), or name it with "
        "--valgrind",
        valgrind == "valgrind" ? " on PATH" : " at " + valgrind);
  }
  // Debian's "valgrind" is a script that changes the measured program's environment.
  Installation installation{find_program(*found + ".bin", "").value_or(*found)};

  const CommandResult answer = run_and_capture(
      {{installation.valgrind, "--command-line-only=yes", "--tool=massif", "--version"}}, 60);
  std::string_view version = trim(answer.output);
  if (!answer.status.succeeded() || !consume(version, "valgrind-")) {
    throw refusal("{} is no working Valgrind ({}): {}", *found, answer.status.describe(),
                  abridge(version, 300));
  }
  installation.valgrind_version = version;

  installation.probes = probe_folder();
  for (const char* library :
       {protocol::probe_library, protocol::files_library, protocol::heap_library}) {
    if (!fs::exists(installation.probes / library)) {
      throw refusal("the probe {} is missing; install grindgate whole, with lib/ beside bin/",
                    (installation.probes / library).string());
    }
  }
  return installation;
}

}  // namespace grindgate
