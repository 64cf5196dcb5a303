framewire_library(capture SOURCES backend_choice.cpp capture_thread.cpp offload.cpp supervisor.cpp target.cpp
                             target_identity.cpp
                  LINKS framewire_control framewire_feed framewire_listen framewire_lock)
