framewire_library(ndi SOURCES ndi_runtime.cpp ndi_sender.cpp ndi_source.cpp LINKS framewire_feed)
