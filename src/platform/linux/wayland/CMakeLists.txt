pkg_check_modules(wayland REQUIRED IMPORTED_TARGET GLOBAL wayland-client xkbcommon)
pkg_check_modules(wayland_protocols REQUIRED wayland-protocols)
pkg_get_variable(protocols_folder wayland-protocols pkgdatadir)
find_program(WAYLAND_SCANNER wayland-scanner REQUIRED)

# Writes NAME.h, NAME-server.h and NAME.inc while configuring: a build rule would serve only this folder's targets.
function(framewire_wayland_protocol name xml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${xml})
  foreach(kind_and_suffix IN ITEMS "client-header;.h" "server-header;-server.h" "private-code;.inc")
    list(POP_FRONT kind_and_suffix kind suffix)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}${suffix})
    execute_process(COMMAND ${WAYLAND_SCANNER} ${kind} ${xml} ${output}.new COMMAND_ERROR_IS_FATAL ANY)
    file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  endforeach()
endfunction()

framewire_wayland_protocol(control ${CMAKE_CURRENT_SOURCE_DIR}/control.xml)
framewire_wayland_protocol(data-control ${CMAKE_CURRENT_SOURCE_DIR}/data-control.xml)
framewire_wayland_protocol(foreign-toplevel ${CMAKE_CURRENT_SOURCE_DIR}/foreign-toplevel.xml)
framewire_wayland_protocol(image-copy-capture ${CMAKE_CURRENT_SOURCE_DIR}/image-copy-capture.xml)
framewire_wayland_protocol(screencopy ${CMAKE_CURRENT_SOURCE_DIR}/screencopy.xml)
framewire_wayland_protocol(xdg-output ${protocols_folder}/unstable/xdg-output/xdg-output-unstable-v1.xml)

target_sources(framewire_platform PRIVATE backend.cpp clipboard.cpp compositor.cpp copy_buffers.cpp image_copier.cpp
               focus.cpp injector.cpp keyboard.cpp lock_detector.cpp protocols.cpp
               screencopy_copier.cpp source.cpp toplevels.cpp)
target_include_directories(framewire_platform SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(framewire_platform PRIVATE PkgConfig::wayland)
