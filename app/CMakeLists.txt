find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SDL2 REQUIRED)
# Debian and vcpkg name the files of Nayuki's QR Code generator differently.
find_path(QRCODEGEN_INCLUDE_DIR qrcodegen.hpp PATH_SUFFIXES qrcodegen nayuki-qr-code-generator REQUIRED)
find_library(QRCODEGEN_LIBRARY NAMES qrcodegencpp nayuki-qr-code-generator REQUIRED)
# vcpkg describes Dear ImGui to CMake, and Debian to pkg-config.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  add_library(imgui::imgui ALIAS PkgConfig::imgui)
endif()

if(WIN32)
  set(platform windows)
else()
  set(platform posix)
endif()

# All but main(), so that tests can reach the parts.
framewire_library(app
  SOURCES
    advice.cpp command_line.cpp config_file.cpp dated_name.cpp help.cpp likely_word.cpp options.cpp out_of_memory.cpp
    ini_reader.cpp news.cpp values.cpp
    commands/app.cpp commands/credentials.cpp commands/ctl.cpp commands/ctl_send.cpp commands/devices.cpp
    commands/find.cpp commands/firewall.cpp
    commands/host_prompt.cpp commands/invitation.cpp commands/qr_code.cpp
    commands/json.cpp commands/list.cpp commands/ndi.cpp commands/readout.cpp commands/record.cpp commands/remote.cpp
    commands/serve.cpp commands/shot.cpp commands/source.cpp commands/stats.cpp commands/view.cpp commands/wait.cpp
    console/console.cpp console/interrupts.cpp console/print_queue.cpp
    console/${platform}/process.cpp console/${platform}/terminal.cpp
    ctl/ctl_actions.cpp ctl/local_service.cpp ctl/running_servers.cpp ctl/${platform}/local_channel.cpp
    desktop/programs.cpp desktop/tray.cpp desktop/${platform}/log_in_start.cpp desktop/${platform}/programs.cpp
    doctor/doctor.cpp doctor/encoder_trials.cpp
    doctor/sound_trials.cpp doctor/trial.cpp doctor/${platform}/machine_checks.cpp
    firewall/firewall.cpp firewall/${platform}/rules.cpp
    panel/choices.cpp panel/panel_actions.cpp panel/panel_opener.cpp panel/panel_server.cpp panel/sharing.cpp
    panel/service_watch.cpp panel/side_outputs.cpp panel/thumbnails.cpp panel/tray_reporter.cpp
    service/${platform}/service.cpp
    sound/player.cpp sound/speaker.cpp
    window/local_clipboard.cpp window/painter.cpp window/surface_presenter.cpp window/texture_presenter.cpp
    window/file_rows.cpp window/gui.cpp window/key_reader.cpp window/mouse_cursor.cpp window/remote_control.cpp
    window/toolbar.cpp window/toolbar_host.cpp window/${platform}/font.cpp
    window/user_input.cpp window/window.cpp window/${platform}/blitter.cpp window/${platform}/event_wait.cpp
  LINKS framewire::framewire nlohmann_json::nlohmann_json)
target_include_directories(framewire_app PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(framewire_app PRIVATE CLI11::CLI11 imgui::imgui ${QRCODEGEN_LIBRARY}
                      $<IF:$<TARGET_EXISTS:SDL2::SDL2>,SDL2::SDL2,SDL2::SDL2-static>)
target_include_directories(framewire_app SYSTEM PRIVATE ${QRCODEGEN_INCLUDE_DIR})
target_compile_definitions(framewire_app PRIVATE SDL_MAIN_HANDLED)
if(WIN32)
  target_sources(framewire_app PRIVATE doctor/windows/mapped_memory.cpp)
  target_link_libraries(framewire_app PRIVATE ole32 oleaut32)
elseif(FRAMEWIRE_X11)
  target_sources(framewire_app PRIVATE window/x11/blitter.cpp)
  target_link_libraries(framewire_app PRIVATE PkgConfig::xcb)
  set_property(SOURCE window/posix/blitter.cpp APPEND PROPERTY COMPILE_DEFINITIONS FRAMEWIRE_X11)
endif()

if(WIN32)
  target_sources(framewire_app PRIVATE ctl/windows/line_pipe.cpp desktop/windows/shell_tray.cpp
                 service/windows/console_keeper.cpp service/windows/ctrl_alt_del.cpp service/windows/elevation.cpp
                 service/windows/installation.cpp service/windows/safe_places.cpp service/windows/service_log.cpp
                 service/windows/service_main.cpp service/windows/service_server.cpp service/windows/users_pipe.cpp)
elseif(FRAMEWIRE_X11 OR FRAMEWIRE_WAYLAND OR FRAMEWIRE_PORTAL)
  target_sources(framewire_app PRIVATE desktop/linux/bus_tray.cpp desktop/linux/notifier.cpp
                                       desktop/linux/status_item.cpp desktop/linux/status_menu.cpp)
  target_include_directories(framewire_app SYSTEM PRIVATE ${sd_bus_INCLUDE_DIRS})
else()
  target_sources(framewire_app PRIVATE $<TARGET_OBJECTS:framewire_no_tray>)
endif()
# A target of its own, so that the linter knows the file also in a build that does not use it.
add_library(framewire_no_tray OBJECT EXCLUDE_FROM_ALL desktop/no_tray.cpp)
target_include_directories(framewire_no_tray PRIVATE $<TARGET_PROPERTY:framewire_app,INCLUDE_DIRECTORIES>)
target_compile_features(framewire_no_tray PRIVATE cxx_std_20)

if(FRAMEWIRE_WEB)
  set(FRAMEWIRE_LIT_HTML_ARCHIVE "" CACHE FILEPATH "lit-html's npm archive, for building without npm or a network")
  set(web ${PROJECT_SOURCE_DIR}/web)
  file(GLOB panel CONFIGURE_DEPENDS ${web}/*.cmake ${web}/icon.svg ${web}/panel/*.*)
  add_custom_command(OUTPUT panel_files.cpp BYPRODUCTS lit-html-licence.txt DEPENDS ${panel} VERBATIM
    COMMENT "Embedding the panel and lit-html"
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/panel_files.cpp
            -DARCHIVE=${FRAMEWIRE_LIT_HTML_ARCHIVE} -P ${web}/embed_panel.cmake)
  target_sources(framewire_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/panel_files.cpp)
else()
  target_compile_definitions(framewire_app PRIVATE FRAMEWIRE_NO_WEB)
endif()

add_executable(framewire_program main.cpp)
framewire_configure(framewire_program)
target_link_libraries(framewire_program PRIVATE framewire_app)
set_target_properties(framewire_program PROPERTIES OUTPUT_NAME framewire RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(WIN32)
  # A target of its own, because the resource compiler takes none of the C++ options.
  configure_file(windows/framewire.rc.in framewire.rc @ONLY)
  add_library(framewire_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/framewire.rc)
  set_target_properties(framewire_resources PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(framewire_resources PRIVATE windows)
  set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/framewire.rc PROPERTY OBJECT_DEPENDS
               ${CMAKE_CURRENT_SOURCE_DIR}/windows/framewire.ico ${CMAKE_CURRENT_SOURCE_DIR}/windows/framewire.manifest)
  target_sources(framewire_program PRIVATE $<TARGET_OBJECTS:framewire_resources>)

  add_executable(framewire_starter WIN32 windows/framewirew.cpp $<TARGET_OBJECTS:framewire_resources>)
  framewire_configure(framewire_starter)
  target_link_libraries(framewire_starter PRIVATE shlwapi)
  set_target_properties(framewire_starter PROPERTIES OUTPUT_NAME framewirew RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(framewire_program framewire_starter)
  foreach(program IN ITEMS framewire_program framewire_starter)
    target_link_options(${program} PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)
  endforeach()
endif()
