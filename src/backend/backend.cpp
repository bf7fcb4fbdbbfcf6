#include "backend/backend.h"

#include <array>

#include "backend/callgrind/callgrind.h"
#include "backend/common.h"
#include "backend/log.h"
#include "backend/massif/massif.h"
#include "util/architecture.h"

namespace grindgate {

const Backend& backend_for(Tool tool) {
  static const CallgrindBackend callgrind;
  static const MassifBackend massif;
  static const std::array<const Backend*, tool_names.size()> by_tool = {&callgrind, &massif};
  return *by_tool.at(static_cast<std::size_t>(tool));
}

std::vector<std::string> valgrind_arguments(Tool tool, const Target& target,
                                            const RegionSwitch& region, const std::string& folder) {
  auto arguments = backend_for(tool).arguments(target, region, folder);
  arguments.insert(arguments.end(), {"--command-line-only=yes", "--trace-children=yes", "--vgdb=no",
                                     "--run-libc-freeres=no", "--run-cxx-freeres=no",
                                     "--fullpath-after=", "--num-callers=30", "--show-emwarns=yes",
                                     fmt::format("--main-stacksize={}", target.stack_size),
                                     // Valgrind never uses the first entry of its table of threads.
                                     fmt::format("--max-threads={}", target.max_threads + 1),
                                     "--log-file=" + file_pattern(folder, log_prefix)});
  // A real store-exclusive fails at random, and each retry would count. On some CPUs it never
  // succeeds under Valgrind.
  if (own_architecture == "aarch64") arguments.emplace_back("--sim-hints=fallback-llsc");
  return arguments;
}

ToolSettings option_settings(const Target& target) {
  ToolSettings settings;
  for (std::size_t tool = 0; tool < tool_names.size(); ++tool)
    settings.merge(backend_for(static_cast<Tool>(tool)).settings(target));
  return settings;
}

}  // namespace grindgate
