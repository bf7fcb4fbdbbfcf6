#include "profile/names.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "frameworks/framework.h"
#include "protocol/protocol.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Texts = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Texts prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

bool contains_any(std::string_view text, Texts parts) {
  return std::ranges::any_of(parts, [&](auto part) { return contains(text, part); });
}

// Whether `matches` accepts an entry of this list in any framework's description of its code.
bool in_any_framework(std::vector<std::string_view> FrameworkCode::*list, const auto& matches) {
  return std::ranges::any_of(frameworks(), [&](const Framework* framework) {
    return std::ranges::any_of(framework->code.*list, matches);
  });
}

auto is_prefix_of(std::string_view text) {
  return [text](std::string_view prefix) { return text.starts_with(prefix); };
}

auto is_part_of(std::string_view text) {
  return [text](std::string_view part) { return contains(text, part); };
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Removes a bracketed group from the front. Inside parentheses, < and > may be operators.
void skip_brackets(std::string_view& text) {
  int round = 0;
  int angle = 0;
  do {
    const char c = text[0];
    text.remove_prefix(1);
    if (c == '(' || c == '[') ++round;
    if (c == ')' || c == ']') --round;
    if (round == 0) angle += c == '<' ? 1 : c == '>' ? -1 : 0;
  } while (!text.empty() && (round > 0 || angle > 0));
}

// Takes what follows the word "operator": a sign, or words such as " new[]" and " bool".
std::string_view take_operator(std::string_view& text) {
  std::size_t length = text.starts_with("()") || text.starts_with("[]")
                           ? 2
                           : text.find_first_not_of("+-*/%^&|~!=<>,");
  if (length == 0) length = text.find_first_of("(<");
  // In "operator+<int>" no space comes before the template arguments.
  length = std::min(length, text.find('<', text.find_first_not_of('<')));
  const std::string_view sign = text.substr(0, length);
  text.remove_prefix(sign.size());
  if (text.starts_with(" <")) text.remove_prefix(1);
  return sign;
}

}  // namespace

std::string plain_name(std::string_view function) {
  if (function == "(below main)") return std::string(function);
  if (function.starts_with("0x") || function.starts_with("???")) return "(unnamed code)";
  // A numbered name would change whenever a test is added above it.
  if (in_any_framework(&FrameworkCode::numbered_tests,
                       is_part_of(function.substr(0, function.find('<')))))
    return "(test body)";

  std::string name;
  bool is_function = false;
  for (std::string_view text = function; !text.empty();) {
    // The symbol of a lambda in main has no parameters after "main".
    if (starts_with_any(text, {"::{lambda", "::$_"}) && !is_function && name != "main")
      name += "::(lambda)";
    if (starts_with_any(text, {"::{lambda", "::$_", " [clone", "'", ".", "@"})) break;
    if (consume(text, "(anonymous namespace)::")) continue;
    const bool at_word = name.empty() || !is_word_character(name.back());
    if (at_word && text.size() > 8 && !is_word_character(text[8]) && consume(text, "operator")) {
      name.append("operator").append(take_operator(text));
    } else if (text[0] == '(' || text[0] == '<' || text[0] == '[') {
      const bool parameters = text[0] == '(';
      is_function |= parameters;
      skip_brackets(text);
      while (parameters && (consume(text, " const") || consume(text, " volatile") ||
                            consume(text, " &&") || consume(text, " &"))) {
      }
    } else if (consume(text, " ")) {
      name.clear();  // that was the return type
      is_function = false;
    } else {
      name += text[0];
      text.remove_prefix(1);
    }
  }
  if (name.empty() || name.starts_with("{lambda") || name.starts_with("$_")) return "(lambda)";
  return clean_line(abridge(name, 200));
}

bool is_lambda(std::string_view function) { return contains_any(function, {"::{lambda", "::$_"}); }

Origin origin_of_object(std::string_view object) {
  const std::string_view name = file_name(object);
  if (name == protocol::probe_library || name == protocol::files_library ||
      name == protocol::heap_library)
    return Origin::probe;
  if (in_any_framework(&FrameworkCode::libraries, is_prefix_of(name))) return Origin::framework;
  const bool is_system =
      starts_with_any(object, {"/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/", "???"}) &&
      contains_any(name, {".so", "???"});
  return is_system || starts_with_any(
                          name, {"vgpreload_", "libc.so", "libstdc++.so", "libgcc_s.so",
                                 "libc++.so", "libc++abi.so", "libjemalloc.so", "libtcmalloc"})
             ? Origin::library
             : Origin::project;
}

Origin origin_of(std::string_view object, std::string_view function, std::string_view file) {
  if (const Origin origin = origin_of_object(object); origin != Origin::project) return origin;
  if (function.ends_with("::TestBody")) return Origin::project;
  // A project may specialise these templates. The standard library's own are in its headers.
  const bool may_be_specialised = starts_with_any(function, {"std::hash::", "std::formatter::"}) &&
                                  !file.empty() && file != "???";
  if (in_any_framework(&FrameworkCode::headers, is_part_of(file)) ||
      in_any_framework(&FrameworkCode::namespaces, is_prefix_of(function))) {
    return Origin::framework;
  }
  const bool is_system =
      (function.starts_with("std::") && !may_be_specialised) ||
      starts_with_any(function, {"__gnu_cxx::", "__cxxabiv1::", "(below main)", "operator new",
                                 "operator delete"}) ||
      starts_with_any(file,
                      {"/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/bin/../lib/"}) ||
      contains_any(file, {"/include/c++/", "/sysdeps/", "/lib/gcc/", "/catch.hpp", "/doctest.h"}) ||
      function == "_start" || (function.starts_with("boost::") && (file.empty() || file == "???"));
  return is_system ? Origin::library : Origin::project;
}

bool calls_tests(std::string_view function) {
  return in_any_framework(&FrameworkCode::test_callers, is_prefix_of(function));
}

bool is_framework_dependency(std::string_view function) {
  return !function.ends_with("::TestBody") &&
         in_any_framework(&FrameworkCode::dependencies, is_prefix_of(function));
}

bool creates_fixture(std::string_view function) {
  return std::ranges::any_of(frameworks(), [&](const Framework* framework) {
    const std::string_view factory = framework->code.fixture_factory;
    return !factory.empty() && function.ends_with(factory);
  });
}

std::string object_name(std::string_view path) {
  const std::string_view name = file_name(path);
  const auto version = name.find(".so.");
  return clean_line(version == std::string_view::npos ? name : name.substr(0, version + 3));
}

}  // namespace grindgate
