#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/connection.hpp"
#include "net/http.hpp"
#include "net/tls.hpp"

namespace framewire {

// What answers a browser: the page, and a WebSocket for that page alone; or that there is no page.
// Thread-safe.
class Website {
 public:
  // Without TLS, a request must call the server by an IP address or one of `own_names`. Otherwise any site
  // could point a name of its own at this machine, and so count as the page's origin.
  Website(const net::TlsServer* tls, std::vector<std::string> own_names, bool has_page = true)
      : tls_(tls), own_names_(std::move(own_names)), has_page_(has_page) {}

  // Whether this can be the first byte from a browser.
  static bool may_start_with(std::uint8_t byte);

  // Serves files until the browser opens the WebSocket, and returns that; null if it is done without. Throws
  // ConnectionClosed, or another Error that says why the browser was refused. `set_idle` is told when the
  // connection begins and ceases to lie between two requests.
  std::shared_ptr<net::Connection> serve(
      std::shared_ptr<net::Connection> connection,
      const std::function<void(bool)>& set_idle = [](bool) {}) const;

 private:
  void check_host(const net::HttpRequest& request) const;
  void check_origin(const net::HttpRequest& request) const;

  const net::TlsServer* tls_;
  std::vector<std::string> own_names_;
  bool has_page_;
};

}  // namespace framewire
