grindgate_folder(app
  USES util model config judge report os vcs store history discover cache exec
  LIBRARIES Threads::Threads
  SOURCES accept.cpp command_line.cpp compare.cpp doctor.cpp import.cpp init.cpp list.cpp
    measure.cpp measure_commit.cpp output.cpp project.cpp publish.cpp run.cpp show.cpp
    with_history.cpp
    cached_tests.cpp changes.cpp dropped_profiles.cpp measure_plan.cpp)
