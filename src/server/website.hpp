#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "net/connection.hpp"
#include "net/http.hpp"
#include "net/tls.hpp"

namespace framewire {

// Answers a browser with the page, and with a WebSocket for that page alone. Thread-safe.
class Website {
 public:
  // Without TLS, a request must call the server by an IP address or one of `own_names`. Otherwise any site
  // could point a name of its own at this machine, and so count as the page's origin.
  Website(const net::TlsServer* tls, std::vector<std::string> own_names)
      : tls_(tls), own_names_(std::move(own_names)) {}

  // Serves files until the browser opens the WebSocket, and returns the WebSocket, or null if the browser
  // leaves first. Throws ConnectionClosed, or another Error that says why the browser was refused. `set_idle`
  // is told when the connection begins and ceases to lie between two requests.
  std::shared_ptr<net::Connection> serve(
      std::shared_ptr<net::Connection> connection,
      const std::function<void(bool)>& set_idle = [](bool) {}) const;

 private:
  void check_host(const net::HttpRequest& request) const;
  void check_origin(const net::HttpRequest& request) const;

  const net::TlsServer* tls_;
  std::vector<std::string> own_names_;
};

}  // namespace framewire
