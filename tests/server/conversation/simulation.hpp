#pragma once

#include <deque>
#include <vector>

#include "framewire/canvas.hpp"
#include "net/connection.hpp"
#include "server/conversation.hpp"
#include "support/canvas.hpp"

// A server's conversations on a fake clock, with no socket and no thread.
namespace framewire::test {

// The viewer's end of a Conversation. Time passes only while the viewer waits to read.
class SimulatedConnection final : public net::Connection {
 public:
  SimulatedConnection(const std::shared_ptr<Hub>& hub, SessionGroup& group, Conversation::Options options);

  // Returns 0 at the time that read_until() has set. Without one, it throws if nothing comes for a minute.
  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) override;
  void write(ByteSpan data) override;
  void wake() override {}
  void close() override {}
  std::string peer() const override { return "simulation:1"; }

  TimePoint now() const { return now_; }
  void read_until(TimePoint time) { read_until_ = time; }
  // Lets time pass, and keeps what the server sends for later reads.
  void pass(Duration time);

  void set_link_mbit(double mbit) { link_bytes_per_second_ = mbit * 1e6 / 8; }
  // The socket is full whenever the viewer has not read all of this many bytes.
  void set_socket_bytes(std::size_t bytes) { socket_bytes_ = bytes; }
  // What the server has made of this connection.
  const Link& link() const { return conversation_.link(); }
  std::size_t unread_bytes() const { return unread_bytes_; }

 private:
  struct Transfer {
    TimePoint arrival;
    std::vector<std::uint8_t> bytes;
    std::size_t read_bytes = 0;
  };

  // Runs the conversation as a Session does, until it has nothing to do now. Returns when it next has.
  TimePoint run_due();

  TimePoint now_ = TimePoint{} + 1h;
  TimePoint read_until_ = kNever;
  TimePoint due_{};
  bool is_woken_ = false;
  double link_bytes_per_second_ = 1e9;
  std::size_t socket_bytes_ = SIZE_MAX;
  std::size_t unread_bytes_ = 0;
  std::deque<Transfer> transfers_;
  Conversation conversation_;
};

class SimulatedServer {
 public:
  explicit SimulatedServer(bool gives_control = false) : gives_control_(gives_control) {}
  explicit SimulatedServer(ImageView first, bool gives_control = false) : SimulatedServer(gives_control) {
    show(first);
  }

  std::unique_ptr<SimulatedConnection> connect();
  void show(ImageView picture) { push(canvas, picture); }
  void set_status(const Status& status) const { hub_of(canvas)->set_status(status); }
  void stop() { group_.stop(); }

  int quality = ServerOptions::kAutoQuality;
  Canvas canvas{CanvasOptions{.fps = 144, .sound = true}};

 private:
  bool gives_control_;
  SessionGroup group_;
};

}  // namespace framewire::test
