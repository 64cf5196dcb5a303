target_sources(framewire_capture PRIVATE clipboard_thread.cpp copy_delay.cpp desktop_control.cpp input_router.cpp keys.cpp
               shared_clipboard.cpp)
