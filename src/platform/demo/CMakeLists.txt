target_sources(framewire_capture PRIVATE demo_backend.cpp demo_sound.cpp desktop.cpp)
