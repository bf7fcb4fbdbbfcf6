#pragma once

#include <string>
#include <vector>

#include "discover/plan.h"
#include "exec/queue.h"
#include "exec/trace.h"
#include "frameworks/framework.h"

namespace grindgate {

// A program and its planned tests. It is measured under callgrind alone unless a test says more.
struct SampleProgram {
  SampleProgram(const Framework* framework, const std::vector<std::string>& names) {
    program.target.name = "unit";
    program.target.tools = {Tool::callgrind};
    program.target.region.kind = framework != nullptr ? RegionKind::test : RegionKind::process;
    program.framework = framework;
    program.forks_at_tests = framework != nullptr;
    for (const std::string& name : names)
      program.cases.push_back({name, name.substr(0, name.find('.')), name});
    for (const Case& test_case : program.cases)
      tests.push_back({"unit::" + test_case.name, &program, &test_case});
  }
  SampleProgram(const SampleProgram&) = delete;

  Program program;
  std::vector<PlannedTest> tests;
};

// Records lines as the probe writes them.
inline void record_lines(Trace& trace, const std::vector<std::string>& lines) {
  for (const std::string& line : lines)
    trace.record(std::get<protocol::TraceEvent>(protocol::parse_message(line).value()));
}

inline void ignore_progress(const Progress&) {}

// The names of the cases that wait in the assignment's group for a run in `mode`.
inline std::vector<std::string> waiting_in(const Assignment& assignment, RunMode mode) {
  std::vector<std::string> names;
  for (const Job* job : assignment.group->waiting[mode])
    names.push_back(job->test->test_case->name);
  return names;
}

}  // namespace grindgate
