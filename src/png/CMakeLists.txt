pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
framewire_library(png SOURCES png.cpp LINKS framewire_image PkgConfig::isal)
