find_package(CLI11 REQUIRED)
find_package(PNG REQUIRED)
find_package(SDL2 REQUIRED)

if(WIN32)
  set(platform windows)
else()
  set(platform posix)
endif()

# All but main(), so that tests can reach the parts.
framewire_library(cli
  SOURCES
    command_line.cpp console.cpp interrupts.cpp json.cpp spool.cpp stats.cpp values.cpp
    ${platform}/process.cpp ${platform}/terminal.cpp
    doctor.cpp trial.cpp
    list.cpp
    ndi.cpp
    record.cpp
    serve.cpp
    shot.cpp
    view.cpp window/painter.cpp window/window.cpp ${platform}/blitter.cpp ${platform}/event_wait.cpp
  LINKS framewire_outputs framewire_server framewire_viewer)
target_link_libraries(framewire_cli PRIVATE CLI11::CLI11 PNG::PNG
                      $<IF:$<TARGET_EXISTS:SDL2::SDL2>,SDL2::SDL2,SDL2::SDL2-static>)
target_compile_definitions(framewire_cli PRIVATE SDL_MAIN_HANDLED)
if(NOT WIN32 AND FRAMEWIRE_X11)
  target_sources(framewire_cli PRIVATE x11/blitter.cpp)
  target_link_libraries(framewire_cli PRIVATE PkgConfig::xcb)
  set_property(SOURCE posix/blitter.cpp APPEND PROPERTY COMPILE_DEFINITIONS FRAMEWIRE_X11)
endif()
if(NOT MSVC)
  # It runs once, and CLI11 is slow to optimise.
  set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

add_executable(framewire_program main.cpp)
framewire_configure(framewire_program)
target_link_libraries(framewire_program PRIVATE framewire_cli)
set_target_properties(framewire_program PROPERTIES OUTPUT_NAME framewire RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
