# A stand-in for the NDI runtime, under its real name in a folder of its own.
add_library(stand_in_ndi MODULE stand_in_ndi.cpp)
framewire_configure(stand_in_ndi)
set_target_properties(stand_in_ndi PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/stand-in> PREFIX "")
if(WIN32)
  set_target_properties(stand_in_ndi PROPERTIES OUTPUT_NAME Processing.NDI.Lib.x64 WINDOWS_EXPORT_ALL_SYMBOLS ON)
else()
  set_target_properties(stand_in_ndi PROPERTIES OUTPUT_NAME libndi SUFFIX .so.6)
endif()

framewire_test(ndi SOURCES ndi_test.cpp LINKS framewire_ndi)
add_dependencies(ndi_test stand_in_ndi)
target_compile_definitions(ndi_test PRIVATE STAND_IN_NDI="$<TARGET_FILE:stand_in_ndi>")

# The NDI runtime is not built with sanitizers.
if(FRAMEWIRE_PROGRAM AND NOT WIN32 AND NOT FRAMEWIRE_SANITIZE)
  framewire_test(real_ndi LABEL interop LINKS framewire::framewire
                 SOURCES ../support/posix/isolation.cpp posix/real_ndi_test.cpp)
  add_dependencies(real_ndi_test framewire_program)
  target_compile_definitions(real_ndi_test PRIVATE PROGRAM="$<TARGET_FILE:framewire_program>")
endif()
