framewire_test(sound SOURCES drift_test.cpp signal_test.cpp stream_test.cpp LINKS framewire_platform framewire_plain_viewer)
