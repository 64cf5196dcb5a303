# Only the headers: all these libraries are loaded at run time.
pkg_check_modules(portal REQUIRED libpipewire-0.3>=0.3.62 libsystemd egl glesv2)
target_sources(framewire_platform PRIVATE backend.cpp clipboard.cpp control.cpp damage_checker.cpp
               dma_buf_reader.cpp ei_devices.cpp ending_watcher.cpp injector.cpp kept_token.cpp message_reader.cpp
               monitors.cpp mosaic.cpp notify_devices.cpp parameters.cpp pipewire.cpp reception.cpp services.cpp
               session.cpp share.cpp source.cpp stream.cpp stream_reader.cpp tokens.cpp)
target_include_directories(framewire_platform SYSTEM PRIVATE ${portal_INCLUDE_DIRS})

# Only the compositor tells which monitors there are.
if(NOT FRAMEWIRE_WAYLAND)
  add_subdirectory(../wayland wayland)
endif()
