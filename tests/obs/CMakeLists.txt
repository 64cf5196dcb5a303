if(FRAMEWIRE_OBS AND FRAMEWIRE_PROGRAM AND FRAMEWIRE_X11)
  framewire_test(obs LABEL interop TIMEOUT 300 LINKS framewire::framewire framewire_test_program
                 SOURCES ../support/posix/isolation.cpp obs.cpp obs_test.cpp)
  add_dependencies(obs_test framewire_obs)
  target_compile_definitions(obs_test PRIVATE FRAMEWIRE_PLUGIN="$<TARGET_FILE:framewire_obs>"
                             FRAMEWIRE_OBS_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/remote.lua"
                             RELEASES_FOLDER="${PROJECT_SOURCE_DIR}/tests/released")
endif()
