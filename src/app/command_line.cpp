#include "app/command_line.h"

#include <fmt/ranges.h>

#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct CommandLine {
  std::vector<std::string> argv;

  void add(const char* flag, const std::optional<std::string>& value) {
    if (value) argv.insert(argv.end(), {flag, *value});
  }
};

}  // namespace

std::string reproduce_command(const RunRequest& request, const std::string& id,
                              const std::optional<std::string>& binary) {
  const TestRequest& tests = request.measure.tests;
  CommandLine line{{"grindgate", "run"}};
  if (binary) line.argv.push_back(*binary);
  // A set-up is measured along with its program's tests.
  line.add("--filter", is_setup_id(id) ? glob_escape(target_of(id)) + "::*" : glob_escape(id));
  if (const BuildSource* build = tests.build()) {
    line.add(build->system == BuildSystem::meson ? "--meson" : "--ctest", build->folder);
    line.add("--ctest-config", build->config);
  }
  line.add("--config", request.paths.config);
  line.add("--baseline", request.paths.baseline);
  if (request.against) {
    line.add("--against", request.against->ref);
    line.add("--build-command", request.against->build_command);
  }
  const BinarySource* binaries = tests.binaries();
  if (binaries != nullptr) line.add("--name", binaries->name);
  if (tests.overrides.sizes)
    line.add("--sizes", fmt::format("{}", fmt::join(*tests.overrides.sizes, ",")));
  line.add("--valgrind", request.measure.valgrind);
  line.add("--working-directory", tests.overrides.working_directory);
  if (tests.overrides.isolation)
    line.add("--isolation", std::string(name_in(isolation_names, *tests.overrides.isolation)));
  for (const auto& [name, value] : tests.overrides.env) line.add("--env", join({name, value}, "="));
  if (binaries != nullptr && !binaries->arguments.empty()) {
    line.argv.emplace_back("--");
    line.argv.insert(line.argv.end(), binaries->arguments.begin(), binaries->arguments.end());
  }
  return shell_command(line.argv);
}

std::string with_filter(const std::string& command, const std::string& id) {
  const std::string filter = shell_command({"--filter", glob_escape(id)}) + ' ';
  const auto first = command.find("--filter ");
  if (first == std::string::npos || contains(command, filter)) return command;
  return command.substr(0, first) + filter + command.substr(first);
}

std::string gate_command(const InitRequest& request) {
  CommandLine line{{"grindgate", "run"}};
  line.add("--config", request.paths.config);
  // In the config, it would not override a build folder's own directories.
  if (const TestRequest& tests = request.measure.tests; tests.build() != nullptr)
    line.add("--working-directory", tests.overrides.working_directory);
  return shell_command(line.argv);
}

std::string audit_command(const ProjectPaths& paths) {
  CommandLine line{{"grindgate", "audit"}};
  line.add("--config", paths.config);
  line.add("--out", paths.out);
  return shell_command(line.argv);
}

std::string accept_command(const ProjectPaths& paths, const std::vector<std::string>& patterns) {
  CommandLine line{{"grindgate", "accept", "--changed"}};
  line.argv.insert(line.argv.end(), patterns.begin(), patterns.end());
  line.add("--config", paths.config);
  line.add("--baseline", paths.baseline);
  line.add("--out", paths.out);
  return shell_command(line.argv);
}

}  // namespace grindgate
