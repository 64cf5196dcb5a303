framewire_test(net SOURCES connection_test.cpp unsent_limit_test.cpp wifi_streaming_mode_test.cpp
               LINKS framewire_net)
if(WIN32)
  target_sources(net_test PRIVATE windows/wlan_test.cpp)
endif()

# Windows itself would ask the user before it trusts a new root.
if(MINGW AND CMAKE_CROSSCOMPILING)
  target_sources(net_test PRIVATE windows/system_authorities_test.cpp)
endif()
