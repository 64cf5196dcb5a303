cmake_minimum_required(VERSION 3.25)

file(STRINGS include/framewire/version.hpp version REGEX kVersion)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(framewire VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Screen capture at the monitor's full rate, sent across a LAN")

include(CMakeDependentOption)
option(FRAMEWIRE_STREAM "Build Server and Receiver (needs OpenSSL, zstd, zlib, libjpeg-turbo)" ON)
cmake_dependent_option(FRAMEWIRE_WEB "Embed the browser page (needs npm)" ON FRAMEWIRE_STREAM OFF)
cmake_dependent_option(FRAMEWIRE_PROGRAM "Build the framewire program (needs SDL2, Dear ImGui, CLI11, nlohmann-json, qrcodegen)"
                       ${PROJECT_IS_TOP_LEVEL} FRAMEWIRE_STREAM OFF)
cmake_dependent_option(FRAMEWIRE_C "Build the shared library for C and Python" ${PROJECT_IS_TOP_LEVEL} FRAMEWIRE_STREAM OFF)
cmake_dependent_option(FRAMEWIRE_TESTS "Build the tests" OFF FRAMEWIRE_WEB OFF)
cmake_dependent_option(FRAMEWIRE_OBS "Build the OBS plug-in (needs the headers of libobs)" OFF FRAMEWIRE_STREAM OFF)
option(FRAMEWIRE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(FRAMEWIRE_BENCHMARKS "Build the benchmarks" OFF)
option(FRAMEWIRE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
# A program that only captures builds without FFmpeg's headers. The versions are those of FFmpeg 5.1.
set(ffmpeg_headers libavcodec>=59.37 libavformat libavutil libswscale)
pkg_check_modules(ffmpeg QUIET ${ffmpeg_headers})
cmake_dependent_option(FRAMEWIRE_OUTPUTS "Build Recorder, NdiSender and encode_png (needs ISA-L, and the headers of FFmpeg)"
                       "${ffmpeg_FOUND}"
                       "NOT FRAMEWIRE_STREAM" ON)

# scripts/lib/layers.py says which folder may use which.
set(FRAMEWIRE_FOLDERS base os image change motion sound feed lock control listen capture platform)
if(FRAMEWIRE_OUTPUTS)
  list(APPEND FRAMEWIRE_FOLDERS ffmpeg ndi png record)
endif()
if(FRAMEWIRE_STREAM)
  list(APPEND FRAMEWIRE_FOLDERS encode codec rfb net trust access files discovery server receiver)
endif()
foreach(folder IN LISTS FRAMEWIRE_FOLDERS)
  add_subdirectory(src/${folder})
endforeach()
include(cmake/Components.cmake)
if(FRAMEWIRE_PROGRAM)
  add_subdirectory(app)
endif()
if(FRAMEWIRE_C)
  add_subdirectory(bindings/c)
endif()
if(FRAMEWIRE_OBS)
  add_subdirectory(obs)
endif()
if(FRAMEWIRE_INSTALL)
  include(cmake/Install.cmake)
endif()

if(FRAMEWIRE_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
if(FRAMEWIRE_BENCHMARKS)
  add_subdirectory(bench)
  # Only the linter reads this target. web/decoder/CMakeLists.txt builds these files.
  add_library(framewire_web_decoder OBJECT EXCLUDE_FROM_ALL web/decoder/exceptions.cpp web/decoder/exports.cpp
              web/decoder/screen.cpp)
  framewire_configure(framewire_web_decoder)
  target_include_directories(framewire_web_decoder PRIVATE ${PROJECT_SOURCE_DIR})
endif()
