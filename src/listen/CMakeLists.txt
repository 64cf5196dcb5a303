target_sources(framewire_capture PRIVATE device_choice.cpp input_reader.cpp process_tree.cpp program.cpp
                                         program_name.cpp service.cpp sound_capture.cpp)
