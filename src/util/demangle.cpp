#include "util/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace grindgate {

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  if (!name.starts_with("_Z")) return name;
  // A shared library's symbol may end in its version, as in "_Znwm@@GLIBCXX_3.4".
  const std::string unversioned = name.substr(0, name.find('@'));
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(unversioned.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() + name.substr(unversioned.size()) : name;
}

}  // namespace grindgate
