add_library(framewire_c SHARED access.cpp actor.cpp basics.cpp feeds.cpp outputs.cpp readers.cpp targets.cpp)
add_library(framewire::c ALIAS framewire_c)
framewire_configure(framewire_c)
target_include_directories(framewire_c PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(framewire_c PRIVATE FRAMEWIRE_BUILDING_C)
target_link_libraries(framewire_c PRIVATE framewire::framewire)
# Its users need no C++.
set_target_properties(framewire_c PROPERTIES INTERFACE_COMPILE_FEATURES "" INTERFACE_COMPILE_DEFINITIONS ""
                      OUTPUT_NAME framewire-c EXPORT_NAME c SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(WIN32)
  set_target_properties(framewire_c PROPERTIES PREFIX "")
  target_sources(framewire_c PRIVATE windows/pin.cpp)
else()
  # It stays loaded, because a look-up of a host can outlive the receiver that began it.
  target_link_options(framewire_c PRIVATE -Wl,-z,nodelete -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
