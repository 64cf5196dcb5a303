#pragma once

#include <gmock/gmock.h>

#include <atomic>

#include "net/dialogue.hpp"
#include "net/talk.hpp"
#include "net/tcp.hpp"
#include "server/gate.hpp"
#include "support/messages.hpp"
#include "receiver/dialer.hpp"

namespace framewire::test {

// A gate with a config folder of its own. It greets those who log in, and then echoes them.
class GateTest : public testing::Test {
 protected:
  static constexpr std::string_view kScreen = "the screen";

  void start() {
    gate.reset();
    options.log = log.sink();
    gate = std::make_unique<Gate>(options, [this](net::Connection& viewer) {
      ++served;
      send_text(viewer, kScreen);
      for (std::vector<std::uint8_t> piece(100'000);;) {
        viewer.write(std::span(piece).first(viewer.read_some(piece, kNever)));
      }
    });
    info = gate->info();
  }

  ReceiverOptions viewer_options() const {
    return {.address = info.address,
            .insecure = options.insecure,
            .fingerprint = info.fingerprint,
            .password = [password = info.password] { return password; }};
  }

  static std::unique_ptr<net::Connection> watch(Dialer& dialer) {
    auto connection = dialer.dial({});
    EXPECT_EQ(net::Dialogue(*connection, soon()).text(kScreen.size()), kScreen);
    return connection;
  }
  static std::unique_ptr<net::Connection> watch(const ReceiverOptions& viewer) {
    Dialer dialer(viewer);
    return watch(dialer);
  }
  std::unique_ptr<net::Connection> watch() const { return watch(viewer_options()); }

  static bool echoes(net::Connection& connection) {
    send_text(connection, "echo");
    return net::Dialogue(connection, soon()).text(4) == "echo";
  }

  std::unique_ptr<net::Connection> knock() const { return net::connect(net::parse_address(info.address)); }

  void TearDown() override { gate.reset(); }

  TempFolder home;
  LogBook log;
  ServerOptions options{.listen = "127.0.0.1:0", .web_port = std::nullopt};
  std::unique_ptr<Gate> gate;
  ServerInfo info;
  std::atomic<int> served = 0;

 private:
  ScopedVariable linux_folder_{"XDG_CONFIG_HOME", home.path().string()};
  ScopedVariable windows_folder_{"APPDATA", home.path().string()};
};

// Matches a function that throws this kind of error, with this text in it.
template <typename Kind>
auto fails_with(const std::string& text) {
  return testing::ThrowsMessage<Kind>(testing::HasSubstr(text));
}

}  // namespace framewire::test
