framewire_library(feed SOURCES buffer_pool.cpp cadence.cpp canvas.cpp feed.cpp hub.cpp mailbox.cpp pipeline.cpp
                  LINKS framewire_change framewire_os)
