add_library(framewire_conformance STATIC conformance.cpp conformance_server.cpp conformance_target.cpp)
framewire_configure(framewire_conformance)
target_link_libraries(framewire_conformance PUBLIC framewire_platform framewire_test_support)

framewire_test(capture SOURCES api_test.cpp capture_test.cpp conformance_test.cpp repair_schedule_test.cpp
                       status_publisher_test.cpp supervisor_test.cpp target_identity_test.cpp
               LINKS framewire_conformance)
