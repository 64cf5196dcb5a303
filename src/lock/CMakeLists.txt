target_sources(framewire_capture PRIVATE lock_watch.cpp screen_lock.cpp)
