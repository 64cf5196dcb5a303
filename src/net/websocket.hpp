#pragma once

#include <memory>

#include "net/connection.hpp"
#include "net/http.hpp"

namespace framewire::net {

// The response that grants a request for a WebSocket. Throws HttpError if the request is not one.
HttpResponse websocket_response(const HttpRequest& request);

// The server's end of a WebSocket (RFC 6455), once websocket_response() has been sent. The binary messages
// are presented as one stream of bytes.
std::unique_ptr<Connection> serve_websocket(std::shared_ptr<Connection> transport);

}  // namespace framewire::net
