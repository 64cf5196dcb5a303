# What each release promised. The folders named after a commit are frozen: add to them, and change nothing.
find_package(ZLIB REQUIRED)
framewire_test(released SOURCES conversations_test.cpp stored_files_test.cpp
               LINKS framewire_server framewire_receiver framewire_capture ZLIB::ZLIB)
target_compile_definitions(released_test PRIVATE RELEASE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/973ef9f"
                           HAS_PORTAL=$<BOOL:${FRAMEWIRE_PORTAL}>)

framewire_test(released_api SOURCES 973ef9f/api_test.cpp b490a70/api_test.cpp LINKS framewire::framewire)
