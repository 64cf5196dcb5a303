target_sources(framewire_capture PRIVATE device_choice.cpp device_reader.cpp service.cpp sound_capture.cpp)
