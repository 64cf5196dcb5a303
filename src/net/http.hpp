#pragma once

#include <map>
#include <string>
#include <string_view>

#include "net/connection.hpp"

namespace framewire::net {

inline constexpr std::size_t kMaxHttpHeaderBytes = 16 * 1024;
// The limit for one connection. The last response tells the client to open another connection.
inline constexpr int kMaxHttpRequests = 128;

struct HttpRequest {
  std::string method;
  std::string path;                                         // Without the query.
  std::map<std::string, std::string, std::less<>> headers;  // Names in lower case; repeats joined by commas.
  bool keep_alive = false;

  // Returns an empty text if the request lacks the header. `name` must be in lower case.
  std::string_view header(std::string_view name) const;
  // Whether a header's comma-separated list has this word, in any case.
  bool lists(std::string_view name, std::string_view word) const;
};

// A request that cannot be served, and the status that says so.
class HttpError : public ProtocolError {
 public:
  HttpError(int status, const std::string& reason) : ProtocolError(reason), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

struct HttpResponse {
  int status = 200;
  std::string headers;  // Whole lines, each ending in CRLF.
  std::string_view body;
};

// Reads requests without bodies from one connection, and writes their responses.
class HttpExchange {
 public:
  explicit HttpExchange(Connection& connection, ByteSpan already_read = {})
      : connection_(connection), unread_(already_read.begin(), already_read.end()) {}

  // Throws HttpError.
  HttpRequest read();
  // Answers the last request.
  void write(const HttpResponse& response);
  // Answers with the reason as text, and waits a moment for the client to leave.
  void refuse(const HttpError& error, std::string_view headers);

  bool has_unread() const { return !unread_.empty(); }

 private:
  Connection& connection_;
  std::string unread_;
  int requests_ = 0;
  bool head_only_ = false;
  bool keep_alive_ = false;
};

}  // namespace framewire::net
