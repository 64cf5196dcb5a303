framewire_library(control SOURCES clipboard_thread.cpp copy_delay.cpp desktop_control.cpp input_router.cpp keys.cpp
                             shared_clipboard.cpp
                  LINKS framewire_feed framewire_lock)
