#pragma once

#include "feed/hub.hpp"
#include "framewire/canvas.hpp"
#include "framewire/server.hpp"
#include "net/tcp.hpp"
#include "receiver/login.hpp"
#include "rfb/plain_viewer.hpp"
#include "support/messages.hpp"

namespace framewire::test {

// A real server that shows what the test gives it, by default with no TLS and no password.
class Stage {
 public:
  explicit Stage(ImageView first, ServerOptions options = {.insecure = true}) {
    show(first);
    options.listen = "127.0.0.1:0";
    options.web_port.reset();
    options.log = log_.sink();
    server_.emplace(canvas_, options);
  }

  void show(ImageView picture) { canvas_.push(picture.data, picture.stride_bytes(), picture.size); }

  // Returns a connection that has logged in.
  std::unique_ptr<net::Connection> connect() const {
    std::unique_ptr<net::Connection> connection = net::connect(address());
    log_in_openly(net::HandshakeIo(*connection));
    return connection;
  }

  const Server& server() const { return *server_; }
  net::Address address() const { return net::parse_address(server_->info().address); }
  bool logs(std::string_view text) const { return log_.comes_to_say(text); }

 private:
  LogBook log_;
  Canvas canvas_;
  std::optional<Server> server_;
};

// A plain viewer that has logged in and listed its encodings.
template <typename Connection>
struct VisitorThrough {
  VisitorThrough(auto& server, const rfb::SetEncodings& requested) : connection(server.connect()) {
    viewer.read_server_init();
    viewer.send(requested);
  }

  std::unique_ptr<Connection> connection;
  PlainViewer viewer{*connection};
};
using Visitor = VisitorThrough<net::Connection>;

// A viewer whose picture stays wrong gets no more updates, and its read then gives up.
inline testing::AssertionResult becomes_exact(PlainViewer& viewer, ImageView picture, bool polls = true) {
  try {
    while (!viewer.shows(picture)) polls ? viewer.poll() : viewer.read_update();
  } catch (const Error& error) {
    return viewer.shows(picture) << "; " << error.what();
  }
  return testing::AssertionSuccess();
}

}  // namespace framewire::test
