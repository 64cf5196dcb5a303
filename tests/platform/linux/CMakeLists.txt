if(WIN32)
  return()
endif()

if(FRAMEWIRE_X11)
  pkg_check_modules(xcb_test REQUIRED IMPORTED_TARGET xcb-xtest)
  framewire_test(x11 SOURCES x11/x11_client.cpp x11/x11_clipboard_test.cpp x11/x11_confinement_test.cpp
                             x11/x11_cursor_test.cpp x11/x11_own_pixels_test.cpp x11/x11_popup_test.cpp
                             x11/x11_screen_test.cpp x11/x11_silence_test.cpp x11/x11_window_test.cpp
                 LINKS framewire_conformance PkgConfig::xcb PkgConfig::xcb_test)
endif()

if(FRAMEWIRE_X11 AND FRAMEWIRE_WAYLAND AND FRAMEWIRE_PORTAL)
  pkg_check_modules(wayland_server REQUIRED IMPORTED_TARGET wayland-server)
  pkg_check_modules(portal_test REQUIRED IMPORTED_TARGET libpipewire-0.3 libsystemd)
  pkg_get_variable(protocols_folder wayland-protocols pkgdatadir)
  framewire_wayland_protocol(xdg-shell ${protocols_folder}/stable/xdg-shell/xdg-shell.xml)

  framewire_test(wayland SOURCES portal/damage_checker_test.cpp portal/portal_mosaic_test.cpp
                                 portal/portal_parameters_test.cpp portal/portal_tokens_test.cpp
                                 portal/reception_test.cpp wayland/data_control_test.cpp wayland/fake_compositor.cpp
                                 wayland/wayland_test.cpp
                 LINKS framewire_conformance PkgConfig::wayland_server)
  target_include_directories(wayland_test SYSTEM PRIVATE ${portal_INCLUDE_DIRS}
                             ${PROJECT_BINARY_DIR}/src/platform/linux/wayland)

  if(NOT FRAMEWIRE_SANITIZE)
    framewire_test(desktops LABEL interop
                   SOURCES clipboard_test.cpp control_test.cpp portal/pipewire_screen.cpp
                           portal/portal_control_test.cpp portal/portal_desktop.cpp portal/portal_ending_test.cpp
                           portal/portal_test.cpp portal/stand_in_gpu.cpp portal/test_portal.cpp wayland/sway.cpp
                           wayland/sway_test.cpp wayland/wayland_window.cpp
                   LINKS framewire_conformance PkgConfig::wayland PkgConfig::portal_test)
    target_include_directories(desktops_test SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endif()

if(FRAMEWIRE_X11 AND FRAMEWIRE_WAYLAND AND FRAMEWIRE_PULSE AND NOT FRAMEWIRE_SANITIZE)
  pkg_check_modules(sd_bus_test REQUIRED IMPORTED_TARGET libsystemd xcb-xtest)
  framewire_test(lockers LABEL interop
                 SOURCES common/lock_service.cpp common/lockers_test.cpp pulse/sound_server.cpp wayland/sway.cpp
                         x11/x11_client.cpp
                 LINKS framewire_conformance PkgConfig::sd_bus_test PkgConfig::xcb)
endif()

if(FRAMEWIRE_PROGRAM AND FRAMEWIRE_X11 AND FRAMEWIRE_PULSE AND NOT FRAMEWIRE_SANITIZE)
  framewire_test(real_sound LABEL interop LINKS framewire::framewire framewire_test_program PkgConfig::xcb
                 SOURCES ../../support/posix/isolation.cpp pulse/devices_test.cpp pulse/program_sound_test.cpp
                         pulse/sound_server.cpp pulse/sync_test.cpp)
  add_dependencies(real_sound_test framewire_program)
endif()

if(TARGET framewire_test_program AND NOT FRAMEWIRE_SANITIZE)
  framewire_test(driving LABEL interop SOURCES driving_test.cpp pasting_test.cpp
                 LINKS framewire_platform framewire_test_program)
  add_dependencies(driving_test framewire_program)
endif()
