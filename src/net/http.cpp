#include "net/http.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include "base/text.hpp"

namespace framewire::net {
namespace {

namespace http = boost::beast::http;

constexpr std::string_view kHeaderEnd = "\r\n\r\n";
constexpr int kSwitchingProtocols = 101;

HttpRequest parse_request(std::string_view text) {
  http::request_parser<http::empty_body> parser;
  parser.header_limit(kMaxHttpHeaderBytes);
  boost::beast::error_code error;
  parser.put(boost::asio::const_buffer(text.data(), text.size()), error);
  if (error) throw HttpError(400, fmt::format("the HTTP request is malformed ({})", error.message()));
  if (!parser.is_done()) throw HttpError(413, "no request to this server has a body");

  const auto& message = parser.get();
  const std::string target(message.target());
  HttpRequest request{.method = std::string(message.method_string()),
                      .path = target.substr(0, target.find('?')),
                      .keep_alive = message.version() >= 11 && message.keep_alive()};
  for (const auto& field : message) {
    const auto [entry, first] = request.headers.try_emplace(lowercase(std::string(field.name_string())));
    entry->second.append(first ? "" : ",").append(field.value());
  }
  return request;
}

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

bool HttpRequest::lists(std::string_view name, std::string_view word) const {
  return http::token_list(header(name)).exists(word);
}

HttpRequest HttpExchange::read() {
  head_only_ = keep_alive_ = false;
  std::size_t end = unread_.find(kHeaderEnd);
  while (end == unread_.npos) {
    const std::size_t room = kMaxHttpHeaderBytes - unread_.size();
    if (room == 0) throw HttpError(431, "the HTTP headers are longer than 16 kB");
    std::array<std::uint8_t, 2048> chunk{};
    const std::size_t count =
        connection_.read_some(std::span(chunk).first(std::min(room, chunk.size())), kNever);
    const std::size_t searched = unread_.size() - std::min(unread_.size(), kHeaderEnd.size());
    unread_.append(chunk.begin(), chunk.begin() + static_cast<std::ptrdiff_t>(count));
    // A method starts with a capital letter. Any other data, such as a TLS handshake, might never send the
    // empty line.
    if (count > 0 && (unread_[0] < 'A' || unread_[0] > 'Z'))
      throw HttpError(400, "this is not an HTTP request");
    end = unread_.find(kHeaderEnd, searched);
  }
  HttpRequest request = parse_request(std::string_view(unread_).substr(0, end + kHeaderEnd.size()));
  unread_.erase(0, end + kHeaderEnd.size());
  head_only_ = request.method == "HEAD";
  if (++requests_ >= kMaxHttpRequests) request.keep_alive = false;
  keep_alive_ = request.keep_alive;
  return request;
}

void HttpExchange::write(const HttpResponse& response) {
  const std::string reason(
      http::obsolete_reason(http::int_to_status(static_cast<unsigned>(response.status))));
  ByteWriter out;
  out.text(fmt::format("HTTP/1.1 {} {}\r\n{}", response.status, reason, response.headers));
  if (response.status != kSwitchingProtocols) {
    out.text(fmt::format("Content-Length: {}\r\n{}", response.body.size(),
                         keep_alive_ ? "" : "Connection: close\r\n"));
  }
  connection_.write(out.text("\r\n").text(head_only_ ? "" : response.body).span());
}

void HttpExchange::refuse(const HttpError& error, std::string_view headers) {
  keep_alive_ = false;
  try {
    write({error.status(), fmt::format("{}Content-Type: text/plain; charset=utf-8\r\n", headers),
           printable(error.what()) + '\n'});
    // Closing with unread input resets the connection, and the client would lose the answer.
    std::array<std::uint8_t, 2048> ignored{};
    for (const TimePoint end = Clock::now() + 1s; Clock::now() < end;) connection_.read_some(ignored, end);
  } catch (const ConnectionClosed&) {
    // The client has left, which is what we waited for.
  }
}

}  // namespace framewire::net
