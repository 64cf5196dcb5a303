if(WIN32 OR FRAMEWIRE_SANITIZE OR NOT FRAMEWIRE_X11)
  return()
endif()

# libvncclient is under the GPL, so nothing but this test may link it.
pkg_check_modules(vncclient REQUIRED IMPORTED_TARGET libvncclient)
framewire_test(viewers SOURCES libvnc_viewer.cpp viewers_test.cpp LINKS framewire_plain_viewer PkgConfig::vncclient
               LABEL interop)
