framewire_test(control SOURCES first_input_test.cpp router_test.cpp stream_test.cpp
               LINKS framewire_platform framewire_receiver framewire_server)
