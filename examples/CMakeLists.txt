# This folder also builds by itself, against an installed framewire.
cmake_minimum_required(VERSION 3.25)
project(framewire_examples LANGUAGES CXX)

if(NOT TARGET framewire::framewire)
  find_package(framewire 0.1 REQUIRED)
endif()

foreach(name IN ITEMS frames mirror ndi stream)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE framewire::framewire)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()

# An installed framewire offers its C library through pkg-config: see docs/c.md.
if(TARGET framewire::c)
  add_executable(example_plain_c plain_c.c)
  target_link_libraries(example_plain_c PRIVATE framewire::c)
endif()
