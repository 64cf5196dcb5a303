framewire_library(image
  SOURCES convert.cpp cursor.cpp font.cpp image.cpp notice.cpp pixel_format.cpp raw_picture.cpp
          region.cpp rotate.cpp scale.cpp yuv.cpp
  LINKS framewire_base PkgConfig::hwy)
