framewire_library(motion SOURCES coded_tiles.cpp motion.cpp motion_format.cpp motion_plain.cpp symbols.cpp LINKS framewire_image)

# GCC 14's vectoriser changes what this file computes. It is the reference for the SIMD code, and need not be fast.
set_source_files_properties(motion_plain.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
