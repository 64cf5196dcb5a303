# The stored files of every release. They are frozen: add files, and change none.
framewire_test(released SOURCES stored_files_test.cpp LINKS framewire_access framewire_platform)
target_compile_definitions(released_test PRIVATE RELEASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                           HAS_PORTAL=$<BOOL:${FRAMEWIRE_PORTAL}>)
if(FRAMEWIRE_PROGRAM)
  target_sources(released_test PRIVATE config_files_test.cpp)
  target_link_libraries(released_test PRIVATE framewire_app)
endif()

# The API of the last release, as far as its manual shows it.
framewire_test(released_api SOURCES 0.6.0/api_test.cpp 0.6.0/c_layout.cpp LINKS framewire::framewire)
