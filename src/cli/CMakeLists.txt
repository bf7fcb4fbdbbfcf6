add_executable(grindgate accept.cpp audit.cpp bisect.cpp compare.cpp doctor.cpp flags.cpp
  generate.cpp history.cpp import.cpp init.cpp list.cpp main.cpp record.cpp run.cpp shared_flags.cpp
  show.cpp standard_console.cpp)
add_executable(grindgate::grindgate ALIAS grindgate)
grindgate_check_includes(grindgate util model report os app)
target_link_libraries(grindgate PRIVATE grindgate_app CLI11::CLI11)
target_link_options(grindgate PRIVATE
  "$<$<BOOL:${GRINDGATE_STATIC}>:-static-libstdc++;-static-libgcc>")
target_compile_definitions(grindgate PRIVATE GRINDGATE_VERSION="${PROJECT_VERSION}")
set_target_properties(grindgate PROPERTIES UNITY_BUILD ${GRINDGATE_UNITY} UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
