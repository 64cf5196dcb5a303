find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support)

# framewire_test(NAME SOURCES file... LINKS target... [LABEL label] [TIMEOUT seconds]) makes NAME_test.
# Without a label it runs in `./dev test`, under both sanitizers and, in the Windows build, under Wine.
# The label `interop` is for tests against large outside programs, which only `./dev check` installs.
function(framewire_test name)
  cmake_parse_arguments(ARG "" "LABEL;TIMEOUT" "SOURCES;LINKS" ${ARGN})
  if(NOT ARG_LABEL)
    set(ARG_LABEL core)
  endif()
  if(NOT ARG_TIMEOUT)
    set(ARG_TIMEOUT 120)
  endif()
  if(FRAMEWIRE_SANITIZE)
    math(EXPR ARG_TIMEOUT "${ARG_TIMEOUT} * 3")
  endif()
  add_executable(${name}_test ${ARG_SOURCES})
  framewire_configure(${name}_test)
  target_link_libraries(${name}_test PRIVATE framewire_test_support ${ARG_LINKS})
  if(NOT MSVC AND NOT FRAMEWIRE_SANITIZE)
    # Tests take far longer to optimise than to run.
    target_compile_options(${name}_test PRIVATE -O1)
  endif()
  if(CMAKE_CROSSCOMPILING)
    # One entry for the whole program, because Wine is slow to start a process.
    math(EXPR timeout "${ARG_TIMEOUT} * 3")
    add_test(NAME ${name}_test COMMAND_EXPAND_LISTS
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-own-output
                     "$<TARGET_PROPERTY:${name}_test,CROSSCOMPILING_EMULATOR>" $<TARGET_FILE:${name}_test>)
    set_tests_properties(${name}_test PROPERTIES LABELS ${ARG_LABEL} TIMEOUT ${timeout})
  else()
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS ${ARG_LABEL} TIMEOUT ${ARG_TIMEOUT})
  endif()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM folders support)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
