framewire_library(base SOURCES text.cpp LINKS fmt::fmt $<BUILD_INTERFACE:Boost::headers>)
