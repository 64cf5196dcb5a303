framewire_test(net SOURCES connection_test.cpp LINKS framewire_net)
