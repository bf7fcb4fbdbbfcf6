grindgate_folder(app
  USES util model config judge report os vcs store discover exec
  LIBRARIES Threads::Threads
  SOURCES accept.cpp against.cpp base_tree.cpp cdash.cpp compare.cpp ctest.cpp ctest_build.cpp
    ctest_survey.cpp ctest_workload.cpp doctor.cpp import.cpp init.cpp list.cpp measuring.cpp
    output_folder.cpp progress.cpp project.cpp publish.cpp review.cpp run.cpp show.cpp
    stored_base.cpp stored_results.cpp terminal.cpp workload.cpp)
