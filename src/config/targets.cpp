#include "config/targets.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "frameworks/framework.h"
#include "model/sizes.h"
#include "util/text.h"

namespace grindgate::yaml {
namespace {

std::uint64_t cache_size_of(const Node& node) {
  const auto [value, dimension] = quantity_of(node);
  if (dimension > Dimension::bytes || value < 1 || value > 1 << 30) {
    throw error_at(node, "a cache's size must be bytes, up to 1 GiB, not {}", quote(node.text));
  }
  return static_cast<std::uint64_t>(value);
}

void read_cache(const Node& node, Cache& cache) {
  const std::vector<Field> fields = {
      {"size", [&](const Node& n) { cache.size = cache_size_of(n); }},
      {"ways", [&](const Node& n) { cache.ways = integer_of(n, 1, 1024); }},
      {"line", [&](const Node& n) { cache.line = integer_of(n, 32, 4096); }},
  };
  if (node.kind == Kind::map) {
    read_map(node, fields);
  } else {
    const auto parts = split(text_of(node), ',');
    if (parts.size() != fields.size()) {
      throw error_at(node, "{} takes \"SIZE,WAYS,LINE\" in quotes, or a map of size, ways and line",
                     node.key);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Node part = node;
      part.text = parts[i];
      part.key = fields[i].key;
      fields[i].read(part);
    }
  }
  const std::uint64_t set = cache.ways * cache.line;
  if (!std::has_single_bit(cache.line) || cache.size <= cache.line || cache.size % set != 0 ||
      !std::has_single_bit(cache.size / set)) {
    throw error_at(
        node,
        "Valgrind cannot simulate {} as {},{},{}: the line, and size / (ways * line), must "
        "be powers of two, as in \"32 KiB,8,64\"",
        node.key, cache.size, cache.ways, cache.line);
  }
}

void read_callgrind(const Node& node, CallgrindOptions& options) {
  read_map(node,
           {
               {"I1", [&](const Node& n) { read_cache(n, options.i1); }},
               {"D1", [&](const Node& n) { read_cache(n, options.d1); }},
               {"LL", [&](const Node& n) { read_cache(n, options.ll); }},
               {"dump_instr", [&](const Node& n) { options.dump_instr = flag_of(n); }},
               {"collect_jumps", [&](const Node& n) { options.collect_jumps = flag_of(n); }},
               {"separate_threads", [&](const Node& n) { options.separate_threads = flag_of(n); }},
           });
}

void read_massif(const Node& node, MassifOptions& options) {
  static constexpr std::array<std::string_view, 3> time_units = {"i", "ms", "B"};
  read_map(node,
           {
               {"pages_as_heap", [&](const Node& n) { options.pages_as_heap = flag_of(n); }},
               {"stacks", [&](const Node& n) { options.stacks = flag_of(n); }},
               {"alloc_fn", [&](const Node& n) { options.alloc_fn = names_of(n); }},
               {"ignore_fn", [&](const Node& n) { options.ignore_fn = names_of(n); }},
               {"depth", [&](const Node& n) { options.depth = integer_of(n, 1, 200); }},
               {"heap_admin", [&](const Node& n) { options.heap_admin = integer_of(n, 0, 1024); }},
               {"time_unit",
                [&](const Node& n) { options.time_unit = time_units[choice_of(n, time_units)]; }},
               {"detailed_freq",
                [&](const Node& n) { options.detailed_freq = integer_of(n, 1, 1'000'000); }},
               {"max_snapshots",
                [&](const Node& n) { options.max_snapshots = integer_of(n, 10, 1000); }},
           });
  // Massif itself prints "Bad option" for the pair, but runs on and exits 0.
  if (options.pages_as_heap && options.stacks) {
    throw error_at(node,
                   "pages_as_heap already counts the stacks; turn off one of it and \"stacks\"");
  }
}

Region region_of(const Node& node) {
  if (node.kind != Kind::map && !says(node, "function")) {
    return {static_cast<RegionKind>(choice_of(node, std::span(region_names).first(4)))};
  }
  Region region{RegionKind::function};
  if (node.kind == Kind::map) {
    read_map(node, {{"function", [&](const Node& n) { region.function = name_of(n); }}});
  }
  if (region.function.empty())
    throw error_at(node, "name the function: region: {{function: NAME}}");
  return region;
}

std::string_view framework_of(const Node& node) {
  std::vector<std::string_view> names = {"auto", "none"};
  for (const Framework* framework : frameworks()) {
    if (framework->name != names.back()) names.push_back(framework->name);
  }
  return names[choice_of(node, names)];
}

std::set<Tool> tools_of(const Node& node) {
  std::set<Tool> tools;
  for (const Node& item : one_or_more(node))
    tools.insert(static_cast<Tool>(choice_of(item, tool_names)));
  if (tools.empty()) throw error_at(node, "\"tools\" is empty, so nothing would be measured");
  return tools;
}

double timeout_of(const Node& node) {
  const auto [value, dimension] = quantity_of(node);
  if ((dimension != Dimension::plain && dimension != Dimension::seconds) || value == 0 ||
      value > 1e7) {
    throw error_at(node, "timeout: {} is not a time such as 600, 90 s or 10 min", quote(node.text));
  }
  return value;
}

// A larger stack would reach down to the addresses that the probe gives to the heap.
std::uint64_t stack_size_of(const Node& node) {
  const auto [value, dimension] = quantity_of(node);
  if (dimension > Dimension::bytes || value < 1 << 20 || value > 8.0 * (1 << 30)) {
    throw error_at(node, "stack_size: {} is not a size from 1 MiB to 8 GiB", quote(node.text));
  }
  return static_cast<std::uint64_t>(value);
}

const std::string& variable_name(const Node& at, const std::string& name) {
  if (name.empty() || contains(name, "=") || clean_line(name) != name) {
    throw error_at(at, "{} is not a variable's name; set one with env: {{NAME: value}}",
                   quote(name));
  }
  return name;
}

std::vector<std::string> command_of(const Node& node, const ConfigFolder& folder) {
  std::vector<std::string> arguments;
  for (const Node& argument : one_or_more(node)) {
    // YAML reads an unquoted {n} as a map.
    if (argument.kind == Kind::map)
      throw error_at(argument, "put quotes around \"{{n}}\" and any other argument in braces");
    arguments.push_back(arguments.empty() ? folder.program(argument) : text_of(argument));
  }
  if (arguments.empty()) throw error_at(node, "\"command\" is empty");
  if (node.kind == Kind::scalar && contains(node.text, " -") &&
      !(folder.is_file && folder.is_file(arguments[0]))) {
    throw error_at(node, "{} is taken as one path; give arguments as a list: [program, --flag]",
                   quote(node.text));
  }
  return arguments;
}

std::uint64_t size_of(const Node& node) {
  const auto [value, dimension] = quantity_of(node);
  // A leading zero shows a thousands separator, as in [100, 1,000].
  if (dimension > Dimension::bytes || value < 1 || value > largest_size ||
      value != std::floor(value) || node.text.starts_with('0')) {
    throw error_at(node, "a size must be a whole number from 1 to 10^12, not {}", quote(node.text));
  }
  return static_cast<std::uint64_t>(value);
}

std::vector<std::uint64_t> sizes_of(const Node& node) {
  std::vector<std::uint64_t> sizes;
  if (node.kind == Kind::map) {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    read_map(node, {{"from", [&](const Node& n) { from = size_of(n); }},
                    {"to", [&](const Node& n) { to = size_of(n); }}});
    if (from == 0 || to < from)
      throw error_at(node, "give a range of sizes with both ends, as in {{from: 16, to: 256}}");
    for (std::uint64_t size = from; size < to; size *= 2) sizes.push_back(size);
    sizes.push_back(to);
  } else {
    for (const Node& item : items_of(node)) sizes.push_back(size_of(item));
  }
  try {
    return checked_sizes(std::move(sizes));
  } catch (const Error& error) {
    throw error_at(node, "{}", error.what());
  }
}

std::vector<std::string> case_functions_of(const Node& node) {
  std::vector<std::string> globs;
  if (node.kind == Kind::map)
    read_map(node, {{"function", [&](const Node& n) { globs = names_of(n); }}});
  if (globs.empty()) throw error_at(node, "name the functions: cases: {{function: \"test_*\"}}");
  return globs;
}

std::string standard_input_of(const Node& node, const ConfigFolder& folder) {
  // YAML reads an unquoted {input} as a map.
  if (node.kind == Kind::map) throw error_at(node, "put quotes around \"{{input}}\"");
  if (name_of(node).starts_with(input_placeholder)) return node.text;
  if (contains(node.text, input_placeholder))
    throw error_at(node, "\"{{input}}\" is a whole path, so it must come first in \"stdin\"");
  return folder.path(node);
}

std::vector<int> exit_codes_of(const Node& node) {
  std::vector<int> codes;
  for (const Node& item : one_or_more(node)) codes.push_back(integer_of(item, 0, 255));
  if (codes.empty()) throw error_at(node, "\"exit_code\" is empty, so no run could pass");
  return codes;
}

void check_inputs(const Node& node, const Target& target) {
  const auto has_placeholder = [](const std::string& text) {
    return contains(text, input_placeholder);
  };
  const bool names_framework = target.framework != "auto" && target.framework != "none";
  if (target.runs_whole() && (names_framework || target.region.kind == RegionKind::test)) {
    throw error_at(node,
                   "\"inputs\" and \"exit_code\" are for runs of a whole program; remove them, or "
                   "\"framework\" and \"region: test\"");
  }
  if (target.inputs.empty()) {
    if (has_placeholder(target.standard_input))
      throw error_at(node, "\"stdin\" has \"{{input}}\", but the target has no \"inputs\"");
    return;
  }
  if (!target.command.empty() && has_placeholder(target.command[0]))
    throw error_at(node, "\"{{input}}\" cannot be part of the program's own path");
  // Every file would cost the same, whatever it holds.
  if (std::ranges::none_of(target.command, has_placeholder) &&
      std::ranges::none_of(target.env, [&](auto& one) { return has_placeholder(one.second); }) &&
      !has_placeholder(target.standard_input)) {
    throw error_at(
        node,
        "the target has \"inputs\", but no \"{{input}}\" in its command, env or stdin to "
        "pass them in");
  }
}

}  // namespace

std::string ConfigFolder::path(const Node& node) const { return (folder / name_of(node)).string(); }

std::string ConfigFolder::program(const Node& node) const {
  const std::string beside = path(node);
  if (!contains(node.text, "/") && !(is_file && is_file(beside))) return node.text;
  return contains(beside, "/") ? beside : "./" + beside;
}

std::vector<Field> target_fields(Target& target, const ConfigFolder& folder) {
  return {
      {"working_directory", [&](const Node& n) { target.working_directory = folder.path(n); }},
      {"env",
       [&](const Node& n) {
         for (const Node& one : entries_of(n))
           target.env[variable_name(one, one.key)] = text_of(one);
       }},
      {"pass_env",
       [&](const Node& n) {
         for (const auto& name : names_of(n)) target.pass_env.push_back(variable_name(n, name));
       }},
      {"framework", [&](const Node& n) { target.framework = framework_of(n); }},
      {"cases", [&](const Node& n) { target.case_functions = case_functions_of(n); }},
      {"iterations", [&](const Node& n) { target.iterations = integer_of(n, 1, 1'000'000'000); }},
      {"region", [&](const Node& n) { target.region = region_of(n); }},
      {"tools", [&](const Node& n) { target.tools = tools_of(n); }},
      {"massif", [&](const Node& n) { read_massif(n, target.massif); }},
      {"callgrind", [&](const Node& n) { read_callgrind(n, target.callgrind); }},
      {"isolation",
       [&](const Node& n) {
         target.isolation = static_cast<Isolation>(choice_of(n, isolation_names));
       }},
      {"timeout", [&](const Node& n) { target.timeout = timeout_of(n); }},
      {"stack_size", [&](const Node& n) { target.stack_size = stack_size_of(n); }},
      {"max_threads", [&](const Node& n) { target.max_threads = integer_of(n, 2, 10'000); }},
  };
}

Target read_target(const Node& node, Target target, const ConfigFolder& folder) {
  auto fields = target_fields(target, folder);
  fields.push_back({"name", [&](const Node& n) { target.name = name_of(n); }});
  fields.push_back({"command", [&](const Node& n) { target.command = command_of(n, folder); }});
  fields.push_back({"sizes", [&](const Node& n) { target.sizes = sizes_of(n); }});
  fields.push_back({"inputs", [&](const Node& n) {
                      target.inputs = names_of(n);
                      target.inputs_folder = folder.folder;
                      if (target.inputs.empty()) throw error_at(n, "\"inputs\" is empty");
                    }});
  fields.push_back(
      {"stdin", [&](const Node& n) { target.standard_input = standard_input_of(n, folder); }});
  fields.push_back({"exit_code", [&](const Node& n) { target.exit_codes = exit_codes_of(n); }});
  // An item with one of these is read by read_build. They are here to be suggested for a typo.
  for (const std::string_view key : build_system_names) fields.push_back({key, [](const Node&) {}});
  read_map(node, fields);
  check_inputs(node, target);

  if (!target.command.empty()) {
    if (target.name.empty()) target.name = std::filesystem::path(target.command[0]).filename();
    if (target.working_directory.empty())
      target.working_directory = folder.folder.empty() ? "." : folder.folder;
  }
  if (target.name.empty()) throw error_at(node, "a target needs a name or a command");
  if (contains(target.name + ':', "::")) {
    throw error_at(node, "the target's name {} cannot hold \"::\" or end in a colon",
                   quote(target.name));
  }
  if (target.framework == "none" && target.region.kind == RegionKind::test) {
    throw error_at(node, R"("region: test" needs a test framework, but "framework" is none)");
  }
  return target;
}

}  // namespace grindgate::yaml
