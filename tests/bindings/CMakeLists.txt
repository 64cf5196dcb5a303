if(NOT FRAMEWIRE_C)
  return()
endif()

framewire_test(c SOURCES c_test.cpp LINKS framewire::c)
if(WIN32)
  # Beside the DLL.
  set_target_properties(c_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
