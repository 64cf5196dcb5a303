framewire_test(feed SOURCES cursor_test.cpp feed_test.cpp input_queue_test.cpp key_names_test.cpp
                            notice_test.cpp pause_test.cpp
                            watching_clock_test.cpp
               LINKS framewire_feed)
# Sanitizers make every stack frame larger.
if(NOT WIN32 AND NOT FRAMEWIRE_SANITIZE)
  target_sources(feed_test PRIVATE posix/small_stack_test.cpp)
endif()
