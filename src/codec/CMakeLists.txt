pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
framewire_library(codec
                  SOURCES decoder.cpp encoder.cpp lossless.cpp motion.cpp motion_format.cpp motion_plain.cpp
                          looks.cpp palette.cpp planner.cpp shared_work.cpp tile_cache.cpp tile_cutter.cpp
                  LINKS framewire_change PkgConfig::zstd)
