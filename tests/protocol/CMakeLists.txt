find_package(nlohmann_json REQUIRED)
framewire_test(protocol SOURCES conversations_test.cpp messages_test.cpp vectors.cpp
               LINKS framewire_receiver nlohmann_json::nlohmann_json)
target_compile_definitions(protocol_test PRIVATE FRAMEWIRE_VECTORS="${CMAKE_CURRENT_SOURCE_DIR}/vectors.json")

# The page is the same in every build, so one native build tests it.
if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING AND NOT FRAMEWIRE_SANITIZE)
  find_program(FRAMEWIRE_NODE NAMES node nodejs REQUIRED)
  add_test(NAME Page.FollowsTheVectors COMMAND ${FRAMEWIRE_NODE} --test ${PROJECT_SOURCE_DIR}/web/test/protocol.test.js)
  set_tests_properties(Page.FollowsTheVectors PROPERTIES LABELS core TIMEOUT 120
                       ENVIRONMENT "FRAMEWIRE_SITE=$<TARGET_PROPERTY:framewire_server,BINARY_DIR>/site")
endif()
