framewire_test(feed SOURCES feed_test.cpp LINKS framewire_feed)
