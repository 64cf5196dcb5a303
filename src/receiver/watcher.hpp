#pragma once

#include <thread>

#include "base/log.hpp"
#include "os/workers.hpp"
#include "feed/buffer_pool.hpp"
#include "feed/hub.hpp"
#include "receiver/dialer.hpp"

namespace framewire {

// Fills a hub from one server, on a thread of its own, and reconnects when it loses that.
class Watcher {
 public:
  // Connects and throws as Receiver's constructor does. `allocate` makes the pictures, on the thread.
  Watcher(const ReceiverOptions& options, Hub& hub, BufferPool::Allocate allocate = make_heap_buffer);

 private:
  void run(const std::stop_token& stop, std::unique_ptr<net::Connection> connection);
  void report_loss(const std::exception& error, bool was_connected);

  Hub& hub_;
  BufferPool::Allocate allocate_;
  Log log_;
  Dialer dialer_;
  Workers workers_;
  std::jthread thread_;
};

}  // namespace framewire
