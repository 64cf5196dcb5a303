pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
framewire_library(change
  SOURCES caret_filter.cpp busy_tiles.cpp change_finder.cpp change_map.cpp changes.cpp differences.cpp hash.cpp matching_rect.cpp move_finder.cpp
          move_search.cpp overlays.cpp row_filter.cpp row_hashes.cpp still_tiles.cpp video_area.cpp
  LINKS framewire_image PkgConfig::xxhash)
