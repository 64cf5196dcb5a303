// A viewer's side of the handshake, on each route.
#include "fuzz/fuzz.hpp"
#include "net/playback.hpp"
#include "server/login.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace framewire;
  static const Login::Secrets secrets{net::TlsServer(net::Identity::make({})), "secret"};
  const std::string_view input = fuzz::as_text(data, size);
  const auto peer = [&] { return std::make_shared<test::Playback>(input); };
  // It is never admitted, so it runs on this thread and takes no seat from the next input.
  static ConnectionTable table(1);
  ConnectionEntry entry(table, peer(), kNever);

  fuzz::accepts([&] { Login(std::nullopt).run(entry, peer(), Login::Route::kDirect); });
  const bool direct = fuzz::accepts([&] { Login(secrets).run(entry, peer(), Login::Route::kDirect); });
  fuzz::require(!direct, "nobody enters without TLS");
  const bool web = fuzz::accepts([&] { Login(secrets).run(entry, peer(), Login::Route::kWeb); });
  fuzz::require(!web || input.find(secrets.password) != input.npos, "nobody enters without the password");
  return 0;
}
