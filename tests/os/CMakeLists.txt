framewire_test(os SOURCES os_test.cpp LINKS framewire_os)
