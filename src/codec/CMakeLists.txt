pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
framewire_library(codec SOURCES blocks.cpp compression.cpp decoder.cpp encoder.cpp lossless.cpp tile_cache.cpp
                  LINKS framewire_encode PkgConfig::zstd)
