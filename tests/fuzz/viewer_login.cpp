// A server's side of the handshake, outside TLS and inside it.
#include "fuzz/fuzz.hpp"
#include "net/playback.hpp"
#include "receiver/login.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace framewire;
  test::Playback open_server(fuzz::as_text(data, size));
  fuzz::accepts([&] { log_in_openly(net::HandshakeIo(open_server)); });

  test::Playback secure_server(fuzz::as_text(data, size));
  const net::HandshakeIo server(secure_server);
  fuzz::accepts([&] { log_in_with_password(server, ask_for_tls(server), "secret"); });
  return 0;
}
