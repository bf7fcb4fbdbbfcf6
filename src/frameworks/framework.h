#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/results.h"
#include "protocol/protocol.h"

namespace grindgate {

struct Case {
  std::string name;      // the CASE of its id, as the framework spells it
  std::string suite;     // may be empty
  std::string selector;  // what the framework's command line takes to run it alone
  bool disabled = false;
};

// What a framework's own report says of the run of one case.
struct CaseReport {
  Outcome outcome = Outcome::measured;  // or skipped, failed or refused
  std::string message;                  // the cause, or a note on a measured case
};

using Arguments = std::vector<std::string>;

// The functions take the user's arguments and give the whole list. They refuse what they cannot
// read.
struct Framework {
  std::string_view name;   // as in the config
  std::string_view title;  // as in messages
  protocol::Scope scope;
  std::vector<std::string> signs;  // globs over mangled symbols; any one shows that it is in use
  std::string_view stripped_sign;  // a text that shows the same without symbols
  std::vector<std::string> hooks;  // the probe needs all of these
  std::vector<std::string> stops;  // and these, to fork after the framework's start-up

  Arguments (*list_arguments)(Arguments own, const std::string& report_path);
  std::vector<Case> (*read_list)(const Arguments& own, std::string_view output,
                                 std::string_view report);
  Arguments (*run_arguments)(Arguments own, const Case& wanted, const std::string& report_path);
  CaseReport (*confirm)(const Case& wanted, std::string_view report);

  // A selector that matches no case, and the bytes in which the framework keeps a selector once it
  // has read its arguments, padded to one size. GoogleTest has neither.
  std::string placeholder;
  std::string (*in_memory)(std::string selector) = nullptr;
};

// A name may have a row for each major version. A program that shows the signs of several, as one
// that uses gMock under another framework does, is taken for the first.
std::span<const Framework* const> frameworks();

const Framework& gtest();
const Framework& catch2_v3();
const Framework& catch2_v2();
const Framework& doctest();
const Framework& boost_test();

// For frameworks that select by name. A longer selector is cut, and so confirms no case.
std::string padded(std::string selector, char filler);
std::string placeholder_name();

// GoogleTest's arguments where the probe picks the case. They name no case and no file, since each
// test copies the flags, and so would pay for their length.
Arguments gtest_arguments_for_all(Arguments own);

}  // namespace grindgate
