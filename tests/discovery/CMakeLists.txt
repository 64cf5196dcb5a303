framewire_test(discovery SOURCES names_test.cpp LINKS framewire_discovery)

if(MINGW AND CMAKE_CROSSCOMPILING)
  target_sources(discovery_test PRIVATE windows/dns_sd_test.cpp)
  target_link_libraries(discovery_test PRIVATE framewire_sim)
endif()

if(FRAMEWIRE_PROGRAM AND FRAMEWIRE_X11 AND FRAMEWIRE_AVAHI AND NOT FRAMEWIRE_SANITIZE)
  framewire_test(avahi LABEL interop LINKS framewire_discovery framewire_test_program
                 SOURCES ../support/posix/isolation.cpp posix/avahi_test.cpp)
  add_dependencies(avahi_test framewire_program)
endif()
