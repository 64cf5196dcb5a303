add_subdirectory(linux)
add_subdirectory(windows)
