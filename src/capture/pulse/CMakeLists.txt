# Only the headers: the library is loaded at run time.
pkg_check_modules(pulse REQUIRED libpulse)
target_sources(framewire_capture PRIVATE connection.cpp service.cpp source.cpp)
target_include_directories(framewire_capture SYSTEM PRIVATE ${pulse_INCLUDE_DIRS})
