framewire_test(stream SOURCES flow_test.cpp relay_test.cpp stream_test.cpp LINKS framewire_server framewire_receiver)
framewire_test(allocation SOURCES allocation_test.cpp LINKS framewire_server framewire_receiver)
