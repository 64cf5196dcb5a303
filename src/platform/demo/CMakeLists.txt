target_sources(framewire_platform PRIVATE demo_backend.cpp demo_sound.cpp desktop.cpp)
