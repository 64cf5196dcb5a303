framewire_library(server
  SOURCES acceptor.cpp arrival_limit.cpp link_status_sender.cpp look_answerer.cpp login.cpp
          device_login.cpp page.cpp passwords.cpp server_credentials.cpp throttle.cpp
          server.cpp session.cpp session_group.cpp conversation.cpp native_viewer.cpp standard_viewer.cpp outbox.cpp
          sound_sender.cpp status_sender.cpp viewer_cursor.cpp viewer_files.cpp viewer_input.cpp
          acks.cpp encoder_set.cpp part_cutter.cpp update_requests.cpp update_sender.cpp
          backlog.cpp link.cpp link_rate.cpp picture_sender.cpp quality.cpp
          codec_choice.cpp h264_sender.cpp h264_stream.cpp h264_streams.cpp sound_coder.cpp
  LINKS framewire_access framewire_codec framewire_discovery framewire_feed framewire_ffmpeg framewire_files
        framewire_rfb)

if(NOT FRAMEWIRE_WEB)
  target_compile_definitions(framewire_server PRIVATE FRAMEWIRE_NO_WEB)
  return()
endif()

set(FRAMEWIRE_NOVNC_ARCHIVE "" CACHE FILEPATH "noVNC's npm archive, for building without npm or a network")
set(FRAMEWIRE_WEB_DECODER "" CACHE FILEPATH "decoder.wasm, as scripts/build-web-decoder makes it")
if(NOT FRAMEWIRE_WEB_DECODER)
  message(WARNING "FRAMEWIRE_WEB_DECODER is not set, so the browser page is built without its WebAssembly "
                  "decoder. It works, but shows video and games slowly. scripts/build-web-decoder makes that file.")
endif()

set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB page CONFIGURE_DEPENDS ${web}/*.* ${web}/page/*.js ${web}/worker/*.js)
add_custom_command(OUTPUT web_files.cpp BYPRODUCTS novnc-licences.txt DEPENDS ${page} ${FRAMEWIRE_WEB_DECODER} VERBATIM
  COMMENT "Embedding the browser page and noVNC"
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp -DARCHIVE=${FRAMEWIRE_NOVNC_ARCHIVE}
          -DDECODER=${FRAMEWIRE_WEB_DECODER} -P ${web}/embed.cmake)
target_sources(framewire_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp)
