#include "net/tcp.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>

#include "base/text.hpp"
#include "net/resolver.hpp"
#include "net/socket.hpp"

namespace framewire::net {
namespace {

constexpr Duration kConnectTime = 5s;
// A peer that is alive but takes nothing for this long loses its place.
constexpr Duration kStallTime = 30s;

// Windows ends its messages with a full stop and a new line, and writes them in the ANSI code page.
std::string describe(const std::system_error& error) {
  std::string text = error.code().message();
  text.erase(text.find_last_not_of(".\r\n ") + 1);
  return lowercase(printable(text));
}

class TcpConnection final : public Connection {
 public:
  TcpConnection(Socket socket, const Endpoint& peer)
      : socket_(std::move(socket)), peer_(peer.address().text()) {
    socket_.set_option(IPPROTO_TCP, TCP_NODELAY, 1);
    socket_.watch_for_dead_peer();
  }

  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) override try {
    check_open();
    if (buffer.empty()) return 0;
    while (true) {
      // wake() sets and reads the same two flags in the other order, so one of us sees the other.
      reading_ = true;
      const auto count = socket_.receive(buffer, woken_ ? TimePoint{} : deadline);
      reading_ = false;
      if (!count) throw ConnectionClosed("the other side closed the connection");
      if (*count > 0) return *count;
      check_open();
      if (Clock::now() >= deadline || woken_.exchange(false)) return 0;
    }
  } catch (const std::system_error& error) {
    throw ConnectionClosed(describe(error));
  }

  void write(ByteSpan data) override try {
    for (TimePoint deadline = Clock::now() + kStallTime; !data.empty();) {
      check_open();
      const std::size_t count = socket_.send(data, deadline);
      data = data.subspan(count);
      if (count > 0) deadline = Clock::now() + kStallTime;
      if (count == 0 && Clock::now() >= deadline) throw ConnectionClosed("the other side stopped reading");
    }
  } catch (const std::system_error& error) {
    throw ConnectionClosed(describe(error));
  }

  void wake() override {
    if (!woken_.exchange(true) && reading_) socket_.interrupt();
  }

  void close() override {
    closed_ = true;
    socket_.interrupt();
  }

  std::string peer() const override { return peer_; }

 private:
  void check_open() const {
    if (closed_) throw ConnectionClosed("this side closed the connection");
  }

  Socket socket_;
  const std::string peer_;
  std::atomic<bool> reading_ = false;
  std::atomic<bool> woken_ = false;
  std::atomic<bool> closed_ = false;
};

Socket connect_to(const Endpoint& endpoint, const std::stop_token& stop) {
  Socket socket(endpoint.family());
  {
    const std::stop_callback on_stop(stop, [&] { socket.interrupt(); });
    const TimePoint deadline = Clock::now() + kConnectTime;
    socket.start_connecting(endpoint.get(), endpoint.size);
    while (!socket.finish_connecting(deadline)) {
      if (stop.stop_requested()) throw Error("stopped");
      if (Clock::now() >= deadline) throw std::system_error(std::make_error_code(std::errc::timed_out));
    }
  }
  return socket;
}

bool has_ipv6() try {
  const Socket probe(AF_INET6);
  return true;
} catch (const std::system_error&) {
  return false;
}

}  // namespace

std::unique_ptr<Connection> connect(const Address& address, const std::stop_token& stop) {
  std::string failure;
  for (const Endpoint& endpoint : resolve(address, stop)) {
    try {
      return std::make_unique<TcpConnection>(connect_to(endpoint, stop), endpoint);
    } catch (const std::system_error& error) {
      if (failure.empty()) failure = describe(error);
    }
  }
  throw Error(fmt::format("cannot connect to {} ({}): check that the server runs and no firewall blocks it",
                          address.text(), failure));
}

Listener::Listener(const Address& address, std::string_view option) {
  const Address wanted =
      address.host.empty() ? Address{has_ipv6() ? "::" : "0.0.0.0", address.port} : address;
  Endpoint endpoint = resolve(wanted).front();
  try {
    socket_ = std::make_unique<Socket>(endpoint.family());
    socket_->claim_port();
    if (endpoint.family() == AF_INET6) socket_->set_option(IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(socket_->native(), endpoint.get(), endpoint.size) != 0 ||
        listen(socket_->native(), SOMAXCONN) != 0 ||
        getsockname(socket_->native(), endpoint.get(), &endpoint.size) != 0) {
      throw last_socket_error();
    }
  } catch (const std::system_error& error) {
    const int code = error.code().value();
    const std::string cause = code == kAddressInUse     ? "the port is in use"
                              : code == kAddressNotHere ? "this machine has no such address"
                                                        : describe(error);
    const std::string place = address.host.empty() ? fmt::format("port {}", address.port) : address.text();
    throw Error(fmt::format("cannot listen on {} ({}): choose another with {}", place, cause, option));
  }
  address_ = endpoint.address();
  if (address_.host == "::" || address_.host == "0.0.0.0") address_.host.clear();
}

Listener::~Listener() = default;

std::unique_ptr<Connection> Listener::accept(const std::stop_token& stop) try {
  const std::stop_callback on_stop(stop, [&] { socket_->interrupt(); });
  while (!stop.stop_requested()) {
    auto socket = socket_->accept(kNever);
    // A peer that has already hung up has no name.
    if (Endpoint peer; socket && getpeername(socket->native(), peer.get(), &peer.size) == 0) {
      return std::make_unique<TcpConnection>(std::move(*socket), peer);
    }
  }
  return nullptr;
} catch (const std::system_error& error) {
  throw Error(describe(error));
}

std::string host_name() {
  start_networking();
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? lowercase(name.data()) : "localhost";
}

std::vector<std::string> local_addresses() {
  std::vector<std::string> addresses;
  for (in_addr address : interface_addresses()) {
    std::array<char, INET_ADDRSTRLEN> text{};
    if (inet_ntop(AF_INET, &address, text.data(), text.size())) addresses.emplace_back(text.data());
  }
  addresses.emplace_back("127.0.0.1");
  return addresses;
}

}  // namespace framewire::net
