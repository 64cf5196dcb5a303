framewire_test(lock SOURCES lock_test.cpp LINKS framewire_lock)
