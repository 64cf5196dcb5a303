#include "server/website.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "net/address.hpp"
#include "net/websocket.hpp"
#include "server/web_files.hpp"

namespace framewire {
namespace {

using net::HttpError;
using net::HttpRequest;
using net::HttpResponse;

constexpr std::uint8_t kTlsHandshakeRecord = 0x16;
// The path that noVNC's own page and other browser viewers assume.
constexpr std::string_view kSocketPath = "/websockify";
constexpr std::size_t kMaxQuotedBytes = 100;

// 'wasm-unsafe-eval' allows WebAssembly, and no eval(). noVNC tries a cursor from a data: URL.
constexpr std::string_view kCommonHeaders =
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors "
    "'none'\r\n"
    "Cross-Origin-Opener-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cache-Control: no-cache\r\n"
    "Allow: GET, HEAD\r\n";

std::string_view media_type(std::string_view path) {
  if (path.ends_with(".html")) return "text/html; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".svg")) return "image/svg+xml; charset=utf-8";
  if (path.ends_with(".wasm")) return "application/wasm";
  return "text/plain; charset=utf-8";
}

HttpResponse file_response(std::string_view path) {
  const auto typed = [](std::string_view name) {
    return fmt::format("{}Content-Type: {}\r\n", kCommonHeaders, media_type(name));
  };
#ifdef FRAMEWIRE_NO_WEB
  const std::span<const WebFile> files;
#else
  const auto files = web_files();
#endif
  const auto file = std::ranges::find(files, path == "/" ? "/index.html" : path, &WebFile::path);
  if (file == files.end()) return {404, typed(".txt"), "there is no such page\n"};
  return {200, typed(file->path), ByteReader(file->contents).text(file->contents.size())};
}

// A Host that passes holds only the characters of names and addresses, so it is safe in a header of the
// answer.
net::Address named_host(const HttpRequest& request) {
  try {
    return net::parse_address(lowercase(request.header("host")));
  } catch (const UsageError&) {
    throw HttpError(400, "the Host header is missing or malformed");
  }
}

}  // namespace

std::shared_ptr<net::Connection> Website::serve(std::shared_ptr<net::Connection> connection,
                                                const std::function<void(bool)>& set_idle) const {
  std::array<std::uint8_t, 1> first{};
  net::read_exactly(*connection, first);
  const bool encrypted = tls_ && first[0] == kTlsHandshakeRecord;
  if (encrypted) connection = tls_->accept(connection, first);

  net::HttpExchange exchange(*connection, encrypted ? ByteSpan{} : first);
  try {
    while (true) {
      const HttpRequest request = exchange.read();
      set_idle(false);
      check_host(request);
      if (request.method != "GET" && request.method != "HEAD")
        throw HttpError(405, "only GET and HEAD are served");
      if (tls_ && !encrypted) {
        // People type an address without its scheme.
        exchange.write({307, fmt::format("Location: https://{}/\r\n", request.header("host"))});
      } else if (request.path != kSocketPath) {
        exchange.write(file_response(request.path));
      } else {
        check_origin(request);
        if (exchange.has_unread()) throw HttpError(400, "data came before the WebSocket was open");
        exchange.write(net::websocket_response(request));
        return net::serve_websocket(connection);
      }
      if (!request.keep_alive) return nullptr;
      set_idle(!exchange.has_unread());
    }
  } catch (const HttpError& error) {
    exchange.refuse(error, kCommonHeaders);
    throw;
  }
}

void Website::check_host(const HttpRequest& request) const {
  const std::string host = named_host(request).host;
  if (tls_ || net::is_ip_address(host) || std::ranges::count(own_names_, host) > 0) return;
  throw HttpError(403, fmt::format("'{}' is not this server's own name: open it by its IP address", host));
}

// Browsers always name the page's origin. Other programs send none, and could send whichever they liked.
void Website::check_origin(const HttpRequest& request) const {
  if (!request.headers.contains("origin")) return;
  const std::string_view origin = request.header("origin");
  const std::string own = fmt::format("{}://{}", tls_ ? "https" : "http", request.header("host"));
  if (lowercase(origin) == lowercase(own)) return;
  throw HttpError(403, fmt::format("the page at '{}' may not watch this screen",
                                   printable(origin.substr(0, kMaxQuotedBytes))));
}

}  // namespace framewire
