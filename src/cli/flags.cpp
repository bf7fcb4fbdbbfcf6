#include "cli/flags.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cstdlib>

#include "util/text.h"

namespace grindgate {
namespace {

template <typename Value>
CLI::Option* add_single(CLI::App& parser, const char* name, const char* type, const char* help,
                        const std::function<void(const Value&)>& handle) {
  const auto check = [](const std::string& given) { return given.empty() ? "it is empty" : ""; };
  return parser.add_option_function<Value>(name, handle, help)->type_name(type)->check(check);
}

template <typename Number>
void add_number(CLI::App& parser, const char* name, const char* type, const char* help,
                std::optional<Number>& value, double least, double most) {
  add_single<Number>(parser, name, type, help, [&value](const Number& given) {
    value = given;
  })->check([=](const std::string& given) {
    const double number = std::strtod(given.c_str(), nullptr);
    return number >= least && number <= most
               ? ""
               : fmt::format("{} is not a number from {} to {}", given, least, most);
  });
}

}  // namespace

void Flags::section(const char* title) { parser_.option_defaults()->group(title); }

void Flags::option(const char* name, const char* type, const char* help, const Handler& handle) {
  add_single(parser_, name, type, help, handle);
}

void Flags::option(const char* name, const char* type, const char* help,
                   std::optional<std::string>& value) {
  option(name, type, help, [&value](const std::string& given) { value = given; });
}

void Flags::number(const char* name, const char* type, const char* help, std::optional<int>& value,
                   int least, int most) {
  add_number(parser_, name, type, help, value, least, most);
}

void Flags::number(const char* name, const char* type, const char* help,
                   std::optional<double>& value, double least, double most) {
  add_number(parser_, name, type, help, value, least, most);
}

void Flags::choice(const char* name, const char* help, const std::vector<std::string>& choices,
                   const Handler& handle) {
  CLI::Option* option = add_single(parser_, name, join(choices, "|").c_str(), help, handle);
  option->check(CLI::IsMember(choices).description(""))->required(option->get_positional());
}

void Flags::list(const char* name, const char* type, const char* help,
                 std::vector<std::string>& values, char delimiter) {
  // It takes one value each time, so that it never swallows an operand.
  parser_.add_option(name, values, help)
      ->type_name(type)
      ->allow_extra_args(false)
      ->delimiter(delimiter);
}

void Flags::flag(const char* name, const char* help, bool& value) {
  parser_.add_flag(name, value, help);
}

void Flags::operand(const char* name, const char* help, std::string& value) {
  parser_.add_option(name, value, help)->type_name("")->required();
}

void Flags::operands(const char* name, const char* help, std::vector<std::string>& values,
                     Count count) {
  CLI::Option* operands =
      parser_.add_option(name, values, help)->type_name("")->required(count != Count::any);
  if (count == Count::one) operands->expected(1);
}

CommandHelp Flags::help() const {
  CommandHelp command{parser_.get_name(), parser_.get_description(), {}, takes_arguments_};
  for (const CLI::Option* option : parser_.get_options()) {
    if (option == parser_.get_help_ptr()) continue;
    const std::string names = option->get_name(option->get_positional(), !option->get_positional());
    FlagHelp flag{{}, option->get_type_name(), option->get_description()};
    for (const std::string_view name : split(names, ',')) flag.names.emplace_back(name);
    if (option->get_expected_max() == 0) flag.value.clear();
    flag.repeats = option->get_expected_max() > 1;
    command.flags.push_back(std::move(flag));
  }
  return command;
}

std::vector<std::string> Flags::typed(const char* name) const {
  return parser_.get_option(name)->results();
}

}  // namespace grindgate
