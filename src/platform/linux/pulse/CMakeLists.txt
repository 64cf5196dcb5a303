# Only the headers: the library is loaded at run time.
pkg_check_modules(pulse REQUIRED libpulse)
target_sources(framewire_platform PRIVATE connection.cpp record_stream.cpp selection.cpp service.cpp source.cpp
                                         stream_owners.cpp survey.cpp)
target_include_directories(framewire_platform SYSTEM PRIVATE ${pulse_INCLUDE_DIRS})
