# grindgate_add_tests(<target> [NAME name] [CONFIG file] [BASELINE file] [FILTER pattern...]
#                     [ARGS argument...] [WORKING_DIRECTORY folder] [ENVIRONMENT NAME=VALUE...]
#                     [LABELS label...] [TIMEOUT seconds])
#
# Adds one CTest test, a "gate", that runs grindgate on the target. The first call also adds the
# build targets grindgate-accept, grindgate-accept-changed and grindgate-report. docs/cmake.md has
# the rest.

include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

option(GRINDGATE_ENABLE "Gate tests with grindgate, which needs Linux and Valgrind" ON)

# Appends the other arguments to `code` as CMake source. Unlike a list, that keeps empty
# arguments, semicolons and brackets.
function(_grindgate_append code)
  set(text "${${code}}")
  math(EXPR last "${ARGC} - 1")
  foreach(i RANGE 1 ${last})
    string(REGEX REPLACE "[\\\"$]" "\\\\\\0" argument "${ARGV${i}}")
    string(APPEND text " \"${argument}\"")
  endforeach()
  set(${code} "${text}" PARENT_SCOPE)
endfunction()

# Makes the path in `variable` absolute.
function(_grindgate_absolute variable directory)
  # A leading generator expression, such as $<TARGET_FILE_DIR:t>, stands for an absolute path.
  if(NOT "${${variable}}" MATCHES "^\\$<")
    cmake_path(ABSOLUTE_PATH ${variable} BASE_DIRECTORY "${directory}" NORMALIZE)
    set(${variable} "${${variable}}" PARENT_SCOPE)
  endif()
endfunction()

# Runs at the end of a folder, since enable_testing() may follow the call.
function(_grindgate_check_testing)
  if(NOT CMAKE_TESTING_ENABLED)
    message(WARNING "grindgate_add_tests was called in ${CMAKE_CURRENT_SOURCE_DIR} without "
      "enable_testing(), so CTest will not run the gate")
  endif()
endfunction()

# Adds what all gates share. `gates` holds a file for each gate, which tells
# GrindgateResults.cmake about it.
function(_grindgate_first_gate out gates)
  find_program(valgrind NAMES valgrind NO_CACHE)
  if(NOT valgrind)
    message(WARNING "Valgrind was not found, and grindgate's tests fail without it. Install it, "
      "or switch them off with -DGRINDGATE_ENABLE=OFF")
  endif()

  foreach(job accept accept-changed report)
    add_custom_target(grindgate-${job} VERBATIM USES_TERMINAL
      COMMAND "${CMAKE_COMMAND}" -DJOB=${job} "-DGRINDGATE=$<TARGET_FILE:grindgate::grindgate>"
        "-DOUT=${out}" "-DFOLDER=${gates}" "-DGATES=$<TARGET_PROPERTY:grindgate-accept,GATES>"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GrindgateResults.cmake")
    add_dependencies(grindgate-${job} grindgate::grindgate)
  endforeach()

  # Without a known -C, CTest drops a test's labels, so `ctest -L grindgate` would pass on no tests.
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(TOLOWER "${CMAKE_CONFIGURATION_TYPES}" configs)
    string(REPLACE ";" "|" configs "${configs}")
    file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/CMakeFiles/grindgate/guard.cmake" @ONLY CONTENT [[
string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" grindgate_config)
if(NOT grindgate_config MATCHES "^(@configs@)$")
  add_test(grindgate NOT_AVAILABLE)
  set_tests_properties(grindgate PROPERTIES LABELS grindgate)
endif()
]])
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
      "${CMAKE_BINARY_DIR}/CMakeFiles/grindgate/guard.cmake")
  endif()
endfunction()

# Checks the target and the caller's parsed arguments.
function(_grindgate_check_call target)
  list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES FILTER ARGS ENVIRONMENT LABELS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 argument)
    message(FATAL_ERROR "grindgate_add_tests: unknown argument \"${argument}\"")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "grindgate_add_tests: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(DEFINED arg_NAME AND NOT arg_NAME MATCHES "^[A-Za-z0-9_][A-Za-z0-9_.+-]*$")
    message(FATAL_ERROR
      "grindgate_add_tests: NAME \"${arg_NAME}\" must be a word of letters, digits and _.+-")
  elseif(NOT GRINDGATE_ENABLE)
    return()
  elseif(NOT TARGET "${target}")
    message(FATAL_ERROR "grindgate_add_tests: there is no target \"${target}\"")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "EXECUTABLE")
    message(FATAL_ERROR "grindgate_add_tests: \"${target}\" is not an executable")
  endif()
endfunction()

# See the top of this file.
function(grindgate_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;CONFIG;BASELINE;WORKING_DIRECTORY;TIMEOUT"
    "FILTER;ARGS;ENVIRONMENT;LABELS")
  _grindgate_check_call("${target}")
  if(NOT GRINDGATE_ENABLE)
    return()
  endif()
  get_target_property(original ${target} ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()

  # `gate` names the CTest test and its folder. `name` starts the ids, unless the config gives the
  # program another.
  string(REPLACE "::" "." gate ${target})
  set(name "$<TARGET_FILE_NAME:${target}>")
  if(DEFINED arg_NAME)
    set(gate ${arg_NAME})
    set(name ${arg_NAME})
  endif()

  set(out "${CMAKE_BINARY_DIR}/grindgate-out")
  set(gates "${CMAKE_BINARY_DIR}/CMakeFiles/grindgate")
  set(build_options "")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND out "/$<CONFIG>")
    string(APPEND gates "/$<CONFIG>")
    set(build_options " --config $<CONFIG>")
  endif()
  if(NOT TARGET grindgate-accept)
    _grindgate_first_gate("${out}" "${gates}")
  endif()
  get_property(earlier TARGET grindgate-accept PROPERTY GATES)
  if(gate IN_LIST earlier)
    message(FATAL_ERROR "grindgate_add_tests: \"${gate}\" has a gate; give this one another NAME")
  endif()
  set_property(TARGET grindgate-accept APPEND PROPERTY GATES ${gate})
  set_property(TARGET grindgate-accept APPEND PROPERTY NAMES "${name}")

  # grindgate starts in the project's source folder, and finds the default files there itself.
  set(files "")
  foreach(file CONFIG BASELINE)
    if(DEFINED arg_${file})
      _grindgate_absolute(arg_${file} "${CMAKE_CURRENT_SOURCE_DIR}")
      string(TOLOWER --${file} flag)
      list(APPEND files ${flag} "${arg_${file}}")
    endif()
  endforeach()
  if(NOT DEFINED arg_WORKING_DIRECTORY)
    set(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  _grindgate_absolute(arg_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  string(REPLACE "'" "'\\''" build "${CMAKE_BINARY_DIR}")
  set(accept "cmake --build '${build}'${build_options} --target grindgate-accept-changed")

  set(command "")
  _grindgate_append(command "$<TARGET_FILE:grindgate::grindgate>" run "$<TARGET_FILE:${target}>"
    ${files} --out "${out}/gates/${gate}" --cdash --accept-command "${accept}"
    --working-directory "${arg_WORKING_DIRECTORY}"
    --other-target "$<GENEX_EVAL:$<TARGET_PROPERTY:grindgate-accept,NAMES>>")
  if(DEFINED arg_NAME)
    _grindgate_append(command --name ${arg_NAME})
  endif()
  if(DEFINED arg_TIMEOUT)
    _grindgate_append(command --timeout "${arg_TIMEOUT}")
  endif()
  # cmake_parse_arguments makes lists, and a list would join the arguments after a lone bracket.
  set(keyword "")
  set(arguments "")
  set(i 1)
  while(i LESS ARGC)
    set(argument "${ARGV${i}}")
    math(EXPR i "${i} + 1")
    if(argument MATCHES
        "^(NAME|CONFIG|BASELINE|WORKING_DIRECTORY|TIMEOUT|FILTER|ARGS|ENVIRONMENT|LABELS)$")
      set(keyword ${argument})
    elseif(keyword STREQUAL "ARGS")
      _grindgate_append(arguments "${argument}")
    elseif(keyword STREQUAL "ENVIRONMENT")
      _grindgate_append(command --env "${argument}")
    elseif(keyword STREQUAL "FILTER" AND argument MATCHES "::")
      _grindgate_append(command --filter "${argument}")
    elseif(keyword STREQUAL "FILTER")
      _grindgate_append(command --filter "*::${argument}")
    endif()
  endwhile()
  cmake_language(EVAL CODE "add_test(NAME grindgate.${gate} COMMAND ${command} -- ${arguments})")

  # A gate keeps every core busy by itself.
  set_tests_properties(grindgate.${gate} PROPERTIES RUN_SERIAL ON
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_property(TEST grindgate.${gate} PROPERTY LABELS grindgate ${arg_LABELS})
  add_dependencies(${target} grindgate::grindgate)
  cmake_language(DEFER CALL _grindgate_check_testing)
  file(GENERATE OUTPUT "${gates}/${gate}.gate" CONTENT "set(name [==[${name}]==])
set(program [==[$<TARGET_FILE:${target}>]==])
set(project [==[${PROJECT_SOURCE_DIR}]==])
set(files [==[${files}]==])
set(accept [==[${accept}]==])
")
endfunction()
