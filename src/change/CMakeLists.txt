pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
framewire_library(change SOURCES changes.cpp differences.cpp hash.cpp move_finder.cpp move_search.cpp
                          row_filter.cpp row_hashes.cpp
                  LINKS framewire_image PkgConfig::xxhash)
