framewire_library(feed SOURCES buffer_pool.cpp cadence.cpp canvas.cpp feed.cpp hub.cpp mailbox.cpp pipeline.cpp
                          viewer_text.cpp
                  LINKS framewire_change framewire_motion framewire_os)
