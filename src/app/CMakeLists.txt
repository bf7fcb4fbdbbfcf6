grindgate_folder(app
  USES util model config judge report os vcs store history discover cache exec
  LIBRARIES Threads::Threads
  SOURCES accept.cpp audit.cpp bisect.cpp cached_tests.cpp case_suggestions.cpp changes.cpp
    command_line.cpp commit_samples.cpp compare.cpp doctor.cpp dropped_profiles.cpp history.cpp
    import.cpp init.cpp init_hints.cpp invocation.cpp list.cpp measure.cpp measure_commit.cpp
    measure_plan.cpp output.cpp project.cpp project_code.cpp publish.cpp record.cpp
    recorded_base.cpp run.cpp show.cpp with_history.cpp)
