cmake_minimum_required(VERSION 3.25)

file(STRINGS include/framewire/version.hpp version REGEX kVersion)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(framewire VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Screen capture at the monitor's full rate, sent across a LAN")

include(CMakeDependentOption)
option(FRAMEWIRE_STREAM "Build Server and Receiver (needs OpenSSL, zstd, zlib, libjpeg-turbo)" ON)
cmake_dependent_option(FRAMEWIRE_WEB "Embed the browser page (needs npm)" ON FRAMEWIRE_STREAM OFF)
cmake_dependent_option(FRAMEWIRE_PROGRAM "Build the framewire program (needs SDL2, CLI11, libpng, nlohmann-json)"
                       ${PROJECT_IS_TOP_LEVEL} FRAMEWIRE_STREAM OFF)
cmake_dependent_option(FRAMEWIRE_TESTS "Build the tests" OFF FRAMEWIRE_WEB OFF)
option(FRAMEWIRE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(FRAMEWIRE_BENCHMARKS "Build the benchmarks" OFF)
option(FRAMEWIRE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

# scripts/lib/layers.py says which folder may use which.
set(FRAMEWIRE_FOLDERS base os image change motion sound feed capture ndi record)
if(FRAMEWIRE_STREAM)
  list(APPEND FRAMEWIRE_FOLDERS encode codec rfb net trust server receiver)
endif()
foreach(folder IN LISTS FRAMEWIRE_FOLDERS)
  add_subdirectory(src/${folder})
endforeach()
include(cmake/Components.cmake)
if(FRAMEWIRE_PROGRAM)
  add_subdirectory(app)
endif()
if(FRAMEWIRE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(FRAMEWIRE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
if(FRAMEWIRE_BENCHMARKS)
  add_subdirectory(bench)
endif()
