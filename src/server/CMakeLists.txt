framewire_library(server
  SOURCES acceptor.cpp arrival_limit.cpp connection_table.cpp login.cpp server_credentials.cpp throttle.cpp website.cpp
          backlog.cpp encoder_set.cpp link.cpp picture_sender.cpp quality.cpp server.cpp session.cpp session_group.cpp
          sound_sender.cpp status_sender.cpp update_splitter.cpp
  LINKS framewire_codec framewire_discovery framewire_feed framewire_rfb framewire_trust)

if(NOT FRAMEWIRE_WEB)
  target_compile_definitions(framewire_server PRIVATE FRAMEWIRE_NO_WEB)
  return()
endif()

set(FRAMEWIRE_NOVNC_ARCHIVE "" CACHE FILEPATH "noVNC's npm archive, for building without npm or a network")
file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
add_custom_command(OUTPUT web_files.cpp BYPRODUCTS novnc-licences.txt DEPENDS ${page} VERBATIM
  COMMENT "Embedding the browser page and noVNC"
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp -DARCHIVE=${FRAMEWIRE_NOVNC_ARCHIVE}
          -P ${PROJECT_SOURCE_DIR}/web/embed.cmake)
target_sources(framewire_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp)
