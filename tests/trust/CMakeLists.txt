framewire_test(trust SOURCES files_test.cpp LINKS framewire_trust)
