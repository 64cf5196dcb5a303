framewire_library(base SOURCES config_folder.cpp text.cpp workers.cpp
                  LINKS fmt::fmt Threads::Threads $<BUILD_INTERFACE:Boost::headers>)
if(WIN32)
  target_sources(framewire_base PRIVATE windows/config_folder.cpp)
else()
  target_sources(framewire_base PRIVATE posix/config_folder.cpp)
endif()
