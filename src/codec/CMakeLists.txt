pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
framewire_library(codec
  SOURCES decoder.cpp encoder.cpp lossless.cpp motion.cpp motion_format.cpp motion_plain.cpp tile_cache.cpp
  LINKS framewire_encode PkgConfig::zstd)

# GCC 14's vectoriser changes what this file computes. It is the reference for the SIMD code, and need not be fast.
set_source_files_properties(motion_plain.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
