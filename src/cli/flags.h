#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "report/command_help.h"

namespace CLI {
class App;
}

namespace grindgate {

// Declares one command's flags. It keeps CLI11, which is slow to compile, out of the other files.
class Flags {
 public:
  using Handler = std::function<void(const std::string&)>;
  // `arguments` are those after "--", which are filled in before the command runs.
  Flags(CLI::App& parser, const std::vector<std::string>& arguments)
      : parser_(parser), arguments_(arguments) {}

  // A new value for flags to fill in, which lives as long as this object.
  template <typename Value>
  Value& make() {
    const auto value = std::make_shared<Value>();
    values_.push_back(value);
    return *value;
  }

  // The heading in the help of the flags that follow.
  void section(const char* title);
  // A flag that may be given once. `type` stands for its value in the help.
  void option(const char* name, const char* type, const char* help, const Handler& handle);
  void option(const char* name, const char* type, const char* help,
              std::optional<std::string>& value);
  void number(const char* name, const char* type, const char* help, std::optional<int>& value,
              int least, int most);
  void number(const char* name, const char* type, const char* help, std::optional<double>& value,
              double least, double most);
  // With a name that has no dashes, it is a required operand.
  void choice(const char* name, const char* help, const std::vector<std::string>& choices,
              const Handler& handle);
  // A flag that may be repeated. With a delimiter, each value is a list.
  void list(const char* name, const char* type, const char* help, std::vector<std::string>& values,
            char delimiter = '\0');
  void flag(const char* name, const char* help, bool& value);

  // A required operand, which comes before any others.
  void operand(const char* name, const char* help, std::string& value);
  enum class Count { any, one, at_least_one };
  void operands(const char* name, const char* help, std::vector<std::string>& values,
                Count count = Count::any);
  // The arguments after "--". Without this call, the command rejects them.
  const std::vector<std::string>& arguments() {
    takes_arguments_ = true;
    return arguments_;
  }
  bool takes_arguments() const { return takes_arguments_; }

  // The command and all that has been declared for it.
  CommandHelp help() const;
  // What was typed for a flag or for the operands, even if parsing failed.
  std::vector<std::string> typed(const char* name) const;

 private:
  CLI::App& parser_;
  const std::vector<std::string>& arguments_;
  bool takes_arguments_ = false;
  std::vector<std::shared_ptr<void>> values_;
};

}  // namespace grindgate
