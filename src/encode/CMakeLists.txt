framewire_library(encode SOURCES job.cpp looks.cpp palette.cpp planner.cpp shared_work.cpp tile_cutter.cpp LINKS
                      framewire_change framewire_motion framewire_os)
