#pragma once

#include <atomic>
#include <memory>

#include "net/connection.hpp"

namespace framewire::net {

// A connection that runs inside another, and sleeps only there.
class Layer : public Connection {
 public:
  explicit Layer(std::shared_ptr<Connection> transport) : transport_(std::move(transport)) {}

  void enable_write_queue() final { transport_->enable_write_queue(); }
  std::size_t queued_bytes() const final { return transport_->queued_bytes(); }
  void wake() final { transport_->wake(); }
  void close() final {
    closed_ = true;
    transport_->close();
  }
  std::string peer() const final { return transport_->peer(); }

 protected:
  Connection& transport() const { return *transport_; }
  // For reads, which a layer may serve from its own buffer.
  void check_open() const {
    if (closed_) throw ConnectionClosed("this side closed the connection");
  }

 private:
  const std::shared_ptr<Connection> transport_;
  std::atomic<bool> closed_ = false;
};

}  // namespace framewire::net
