find_package(ZLIB REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
framewire_library(rfb
  SOURCES client_messages.cpp clipboard_exchange.cpp deflater.cpp encoding_settings.cpp extension_messages.cpp
          input_messages.cpp jpeg.cpp pixel_format.cpp qemu_audio.cpp server_messages.cpp standard_encoders.cpp tight.cpp zrle.cpp
  LINKS framewire_encode framewire_sound ZLIB::ZLIB PkgConfig::turbojpeg)
