framewire_test(change SOURCES caret_filter_test.cpp change_test.cpp LINKS framewire_change)
