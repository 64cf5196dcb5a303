framewire_test(conversation SOURCES native_viewer_test.cpp outbox_test.cpp simulation.cpp standard_viewer_test.cpp
               LINKS framewire_plain_viewer)
