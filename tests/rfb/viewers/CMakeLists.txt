if(WIN32 OR FRAMEWIRE_SANITIZE OR NOT FRAMEWIRE_X11)
  return()
endif()

# libvncclient is under the GPL, so nothing but this test may link it.
pkg_check_modules(vncclient REQUIRED IMPORTED_TARGET libvncclient)
framewire_test(viewers SOURCES libvnc_viewer.cpp viewers_test.cpp LABEL interop
               LINKS framewire_plain_viewer framewire_platform PkgConfig::vncclient)
