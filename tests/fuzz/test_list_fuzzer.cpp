#include "frameworks/framework.h"
#include "fuzzer.h"

void grindgate::fuzz(std::string_view input) {
  for (const Framework* framework : frameworks()) {
    Case wanted{"a"};
    try {
      const auto cases = framework->read_list({"--gtest_filter=*"}, input, input);
      if (!cases.empty()) wanted = cases[0];
    } catch (const Error&) {
    }
    try {
      framework->confirm(wanted, input);
    } catch (const Error&) {
    }
  }
}
