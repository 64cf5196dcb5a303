framewire_library(listen SOURCES device_choice.cpp input_reader.cpp process_tree.cpp program.cpp program_name.cpp
                            sound_capture.cpp
                  LINKS framewire_feed)
