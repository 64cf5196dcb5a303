# The subfolders add their sources to this library.
framewire_library(platform SOURCES capture.cpp platform.cpp window_clipboard.cpp LINKS framewire_capture)
add_subdirectory(demo)
if(WIN32)
  add_subdirectory(windows)
else()
  add_subdirectory(linux)
endif()
