#pragma once

// Unity, cmocka and Check can neither list their cases nor run only one. But each hands all its
// cases to one function. The lister replaces that function, and the probe hooks it. This is what
// the two must agree on.

#include "protocol/fixed_text.h"

namespace grindgate::probe {

// Mirrors cmocka's CMUnitTest.
struct CmockaTest {
  const char* name;
  void (*function)(void**);
  int (*set_up)(void**);
  int (*tear_down)(void**);
  void* initial_state;

  // An array may end with empty entries, which cmocka passes over.
  bool is_case() const { return name != nullptr && function != nullptr; }
};

// These mirror Check's TTest, and the first member of its TCase.
struct CheckTest {
  const char* name;
  void (*function)(int);
  const char* file;
  int line;
};
struct CheckGroup {
  const char* name;
};

using CaseName = protocol::FixedText<1000>;

// A loop test is a case for each index from `start` to before `end`.
inline CaseName check_case_name(const CheckGroup& group, const CheckTest& test, int index,
                                int start, int end) {
  CaseName name;
  name << group.name << '/' << test.name;
  if (start != 0 || end != 1)
    (name << (index < 0 ? "/-" : "/")).number(index < 0 ? -static_cast<long>(index) : index);
  return name;
}

}  // namespace grindgate::probe
