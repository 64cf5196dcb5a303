framewire_test(receiver SOURCES acting_test.cpp connecting_test.cpp demand_test.cpp
               LINKS framewire_platform framewire_server framewire_receiver)
