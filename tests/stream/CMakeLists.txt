framewire_test(stream SOURCES content_test.cpp flow_test.cpp stream_test.cpp LINKS framewire_server framewire_viewer)
framewire_test(allocation SOURCES allocation_test.cpp LINKS framewire_server framewire_viewer)
