target_sources(framewire_capture PRIVATE desktop_control.cpp input_router.cpp keys.cpp shared_clipboard.cpp)
