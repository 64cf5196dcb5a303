framewire_library(feed SOURCES buffer_pool.cpp cadence.cpp canvas.cpp controller.cpp feed.cpp hub.cpp input_hub.cpp
                          input_sender.cpp mailbox.cpp pipeline.cpp sound_hub.cpp sound_mailbox.cpp sound_reader.cpp viewer_text.cpp
                  LINKS framewire_change framewire_motion framewire_os framewire_sound)
