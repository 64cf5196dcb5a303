framewire_library(image SOURCES cursor.cpp font.cpp image.cpp region.cpp rotate.cpp scale.cpp yuv.cpp
                  LINKS framewire_base PkgConfig::hwy)
