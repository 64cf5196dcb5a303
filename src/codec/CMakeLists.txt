pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
framewire_library(codec
  SOURCES decoder.cpp encoder.cpp lossless.cpp motion.cpp motion_format.cpp motion_plain.cpp tile_cache.cpp
  LINKS framewire_encode PkgConfig::zstd)
