framewire_library(discovery SOURCES announcer.cpp finder.cpp server_name.cpp LINKS framewire_net)

if(WIN32)
  target_sources(framewire_discovery PRIVATE windows/browse.cpp windows/publish.cpp)
  return()
endif()

# A target of its own, so that the builds which do not use it still lint it.
add_library(framewire_no_dns_sd OBJECT EXCLUDE_FROM_ALL none/dns_sd.cpp)
framewire_configure(framewire_no_dns_sd)
target_link_libraries(framewire_no_dns_sd PRIVATE framewire_net)
set_target_properties(framewire_no_dns_sd PROPERTIES POSITION_INDEPENDENT_CODE ON)

option(FRAMEWIRE_AVAHI "Announce and find servers (needs the headers of Avahi)" ON)
if(FRAMEWIRE_AVAHI)
  # Only the headers: the library is loaded at run time.
  pkg_check_modules(avahi REQUIRED avahi-client)
  target_sources(framewire_discovery PRIVATE avahi/browse.cpp avahi/client.cpp avahi/publish.cpp)
  target_include_directories(framewire_discovery SYSTEM PRIVATE ${avahi_INCLUDE_DIRS})
else()
  target_sources(framewire_discovery PRIVATE $<TARGET_OBJECTS:framewire_no_dns_sd>)
endif()
