#include "net/tcp.hpp"

#include <fmt/format.h>

#include <atomic>

#include "base/text.hpp"
#include "net/resolver.hpp"
#include "net/socket.hpp"
#include "os/abandonable.hpp"
#include "os/system_error.hpp"

namespace framewire::net {
namespace {

// A peer that is alive but takes nothing for this long loses its place.
constexpr Duration kStallTime = 30s;
// A write sleeps rather than let the queue grow beyond this.
constexpr std::size_t kMaxQueuedBytes = 8 << 20;

std::string describe(const std::system_error& error) {
  return lowercase(printable(message_of(error.code())));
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
      const bool was_sending = queued_bytes() > 0;
      send_queued();
      const bool sending = queued_bytes() > 0;
      const bool just_sent_all = was_sending && !sending;
      // wake() sets and reads the same two flags in the other order, so one of us sees the other.
      reading_ = true;
      const TimePoint until = woken_ || just_sent_all ? TimePoint{} : std::min(deadline, stalled_at_);
      const auto count = socket_.receive(buffer, until, sending);
      reading_ = false;
      if (!count) throw ConnectionClosed("the other side closed the connection");
      // TLS may use up these bytes and read again, so the next read must return too.
      if (just_sent_all && *count > 0) woken_ = true;
      if (*count > 0) return *count;
      check_open();
      if (just_sent_all || Clock::now() >= deadline || woken_.exchange(false)) return 0;
    }
  } catch (const std::system_error& error) {
    throw ConnectionClosed(describe(error));
  }

  void write(ByteSpan data) override try {
    check_open();
    if (queue_.size() + data.size() > queue_limit_bytes_) {
      send_all(ByteSpan(queue_).subspan(queue_sent_));
      drop_queue();
      const std::size_t unqueued_bytes = data.size() - std::min(data.size(), queue_limit_bytes_);
      send_all(data.first(unqueued_bytes));
      data = data.subspan(unqueued_bytes);
    }
    if (queued_bytes() == 0) data = data.subspan(send_at_once(data));
    if (data.empty()) return;
    if (queued_bytes() == 0) stalled_at_ = Clock::now() + kStallTime;
    queue_.insert(queue_.end(), data.begin(), data.end());
  } catch (const std::system_error& error) {
    throw ConnectionClosed(describe(error));
  }

  void enable_write_queue() override { queue_limit_bytes_ = kMaxQueuedBytes; }
  std::size_t queued_bytes() const override { return queue_.size() - queue_sent_; }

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

  void send_all(ByteSpan data) {
    for (TimePoint deadline = Clock::now() + kStallTime; !data.empty();) {
      check_open();
      const std::size_t count = socket_.send(data, deadline);
      data = data.subspan(count);
      if (count > 0) deadline = Clock::now() + kStallTime;
      if (count == 0 && Clock::now() >= deadline) throw stalled();
    }
  }

  // Goes on until the OS refuses more, since only then does Winsock report room again.
  std::size_t send_at_once(ByteSpan data) {
    std::size_t total = 0;
    while (total < data.size()) {
      const std::size_t count = socket_.send(data.subspan(total), TimePoint{});
      if (count == 0) break;
      total += count;
    }
    return total;
  }

  void send_queued() {
    if (queued_bytes() == 0) return;
    const std::size_t count = send_at_once(ByteSpan(queue_).subspan(queue_sent_));
    queue_sent_ += count;
    if (count > 0) stalled_at_ = Clock::now() + kStallTime;
    if (Clock::now() >= stalled_at_) throw stalled();
    if (queued_bytes() == 0) drop_queue();
  }

  void drop_queue() {
    queue_.clear();
    queue_sent_ = 0;
    stalled_at_ = kNever;
  }

  static ConnectionClosed stalled() { return ConnectionClosed("the other side stopped reading"); }

  Socket socket_;
  const std::string peer_;
  std::vector<std::uint8_t> queue_;
  std::size_t queue_sent_ = 0;
  std::size_t queue_limit_bytes_ = 0;
  TimePoint stalled_at_ = kNever;
  std::atomic<bool> reading_ = false;
  std::atomic<bool> woken_ = false;
  std::atomic<bool> closed_ = false;
};

Socket connect_to(const Endpoint& endpoint, const std::stop_token& stop, Duration timeout) {
  Socket socket(endpoint.family());
  {
    const std::stop_callback on_stop(stop, [&] { socket.interrupt(); });
    const TimePoint deadline = Clock::now() + timeout;
    socket.start_connecting(endpoint.get(), endpoint.size);
    while (!socket.finish_connecting(deadline)) {
      if (stop.stop_requested()) throw cancelled();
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

std::unique_ptr<Connection> connect(const Address& address, const std::stop_token& stop, Duration timeout) {
  std::string failure;
  for (const Endpoint& endpoint : resolve(address, stop)) {
    try {
      return std::make_unique<TcpConnection>(connect_to(endpoint, stop, timeout), endpoint);
    } catch (const std::system_error& error) {
      if (failure.empty()) failure = describe(error);
    }
  }
  throw Error(ErrorCode::kUnreachable,
              fmt::format("cannot connect to {} ({}): check that the server runs and no firewall blocks it",
                          address.text(), failure));
}

Listener::Listener(const Address& address, ErrorCode failure_code) {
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
    throw Error(failure_code, fmt::format("cannot listen on {} ({}): choose another", place, cause));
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

}  // namespace framewire::net
