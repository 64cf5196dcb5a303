find_package(OpenSSL 3 REQUIRED)

framewire_library(net
  SOURCES address.cpp connection.cpp credentials.cpp crypto.cpp http.cpp identity.cpp known_servers.cpp
          password_file.cpp resolver.cpp tcp.cpp text_file.cpp tls.cpp websocket.cpp
  LINKS framewire_base OpenSSL::SSL PkgConfig::hwy)
if(WIN32)
  target_sources(framewire_net PRIVATE windows/socket.cpp)
  target_link_libraries(framewire_net PUBLIC ws2_32 iphlpapi crypt32)
else()
  target_sources(framewire_net PRIVATE posix/socket.cpp)
endif()
