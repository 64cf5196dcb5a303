# Our files are small, so most of their time goes to the standard headers. Compiling each folder as one file
# is several times faster. It needs file-local names to be unique in their folder.
option(FRAMEWIRE_UNITY "Compile each folder of a target as one file" ON)

function(framewire_unite_now target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included source for a header, and objects to its file-local types.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base} NORMALIZE)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
    if(generated OR NOT EXISTS ${source})
      continue()
    endif()
    # Highway's kernels include themselves once for each instruction set.
    file(STRINGS ${source} includes_itself REGEX "foreach_target.h")
    if(NOT includes_itself)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Waits until every folder has added its sources.
function(framewire_unite target)
  if(FRAMEWIRE_UNITY)
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]] CALL framewire_unite_now ${target})")
  endif()
endfunction()
