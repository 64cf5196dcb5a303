# What each release promised. The folders named after a release are frozen: add to them, and change nothing.
find_package(ZLIB REQUIRED)
framewire_test(released SOURCES conversations_test.cpp stored_files_test.cpp
               LINKS framewire_server framewire_receiver framewire_platform ZLIB::ZLIB)
target_compile_definitions(released_test PRIVATE RELEASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                           HAS_PORTAL=$<BOOL:${FRAMEWIRE_PORTAL}>)

framewire_test(released_api SOURCES 973ef9f/api_test.cpp b490a70/api_test.cpp 0.2.0/api_test.cpp 0.2.0/c_layout.cpp
               LINKS framewire::framewire)
