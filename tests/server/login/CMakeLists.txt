framewire_test(login SOURCES arrival_limit_test.cpp connection_table_test.cpp login_test.cpp throttle_test.cpp
               LINKS framewire_server framewire_receiver)
if(NOT WIN32)
  target_sources(login_test PRIVATE posix/load_test.cpp)
endif()
