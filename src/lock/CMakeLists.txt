framewire_library(lock SOURCES lock_watch.cpp screen_lock.cpp LINKS framewire_os)
