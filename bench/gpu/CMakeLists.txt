# The stand-in for Desktop Duplication is made with the simulation's tools, which rely on MinGW's ABI.
if(MINGW)
  add_library(film_dll MODULE film_dll.cpp film_dll.def ${PROJECT_SOURCE_DIR}/tests/platform/windows/sim/com.cpp)
  framewire_configure(film_dll)
  target_include_directories(film_dll PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(film_dll PRIVATE framewire_image ole32)
  set_target_properties(film_dll PROPERTIES PREFIX "" OUTPUT_NAME d3d11)

  add_executable(timed_viewer timed_viewer.cpp)
  framewire_configure(timed_viewer)
  target_link_libraries(timed_viewer PRIVATE framewire_receiver)

  add_executable(gpu_load gpu_load.cpp)
  framewire_configure(gpu_load)
  target_link_libraries(gpu_load PRIVATE framewire_platform)
endif()
