# grindgate's own gate. Valgrind cannot run a build with sanitizers, so that needs
# GRINDGATE_ENABLE=OFF.
add_executable(workloads workloads.cpp)
target_link_libraries(workloads PRIVATE grindgate_app GTest::gtest_main)
grindgate_add_tests(workloads CONFIG grindgate.yml)
