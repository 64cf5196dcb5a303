framewire_test(listen SOURCES capture_test.cpp program_test.cpp LINKS framewire_platform)
