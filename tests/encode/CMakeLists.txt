framewire_test(encode SOURCES content_test.cpp LINKS framewire_server)
