#pragma once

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

  const Server& server() const { return *server_; }
  net::Address address() const { return net::parse_address(server_->info().address); }
  bool logs(std::string_view text) const { return log_.comes_to_say(text); }

 private:
  LogBook log_;
  Canvas canvas_;
  std::optional<Server> server_;
};

// A plain viewer that has logged in and listed its encodings.
struct Visitor {
  Visitor(const Stage& stage, const rfb::SetEncodings& requested)
      : connection(net::connect(stage.address())) {
    log_in_openly(net::HandshakeIo(*connection));
    viewer.read_server_init();
    viewer.send(requested);
  }

  std::unique_ptr<net::Connection> connection;
  PlainViewer viewer{*connection};
};

}  // namespace framewire::test
