framewire_test(control SOURCES clipboard_test.cpp first_input_test.cpp router_test.cpp stream_test.cpp
               LINKS framewire_platform framewire_receiver framewire_server)

if(NOT WIN32 AND TARGET framewire_test_program AND NOT FRAMEWIRE_SANITIZE)
  framewire_test(driving LABEL interop SOURCES posix/driving_test.cpp posix/pasting_test.cpp
                 LINKS framewire_platform framewire_test_program)
  add_dependencies(driving_test framewire_program)
endif()
