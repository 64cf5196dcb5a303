#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "net/connection.hpp"

namespace framewire {

class Lobby;

// One connection, as its own thread sees it.
class Guest {
 public:
  Guest(Lobby& lobby, std::shared_ptr<net::Connection> connection, TimePoint deadline);

  const std::shared_ptr<net::Connection>& connection() const { return connection_; }
  const std::string& host() const { return host_; }

  // When the lobby will close the connection.
  void set_deadline(TimePoint deadline);
  // An idle connection is only kept for later, so its peer loses nothing if it is closed.
  void set_idle(bool idle);
  bool seat_is_free() const;
  // Makes it a viewer, which no newcomer pushes out. Returns false if all seats are taken.
  bool take_seat();
  // Why the lobby closed the connection; empty if it did not.
  std::string_view dismissal() const;

 private:
  friend class Lobby;

  void dismiss(std::string_view reason);
  bool leaving() const { return finished_ || !dismissal_.empty(); }

  Lobby& lobby_;
  const std::shared_ptr<net::Connection> connection_;
  const std::string host_;
  // The lobby's mutex guards the rest.
  TimePoint deadline_;
  std::string_view dismissal_;
  bool idle_ = false;
  bool seated_ = false;
  bool finished_ = false;
  std::jthread thread_;
};

// Gives each connection a thread, and bounds how many there are and how long they may take to log in.
class Lobby {
 public:
  static constexpr std::size_t kMaxWaiting = 64;
  static constexpr Duration kLoginTime = 10s;

  explicit Lobby(std::size_t seats, Duration login_time = kLoginTime);
  // Closes every connection and waits for their threads.
  ~Lobby();

  // `visit` must not throw. If too many are waiting, the oldest from the address with the most gives way,
  // and idle ones go before all others. Throws std::system_error if there is no thread to be had.
  void admit(std::shared_ptr<net::Connection> connection, std::function<void(Guest&)> visit);

 private:
  friend class Guest;

  bool seat_is_free() const;
  bool make_room();
  void keep_watch();

  const std::size_t seats_;
  const Duration login_time_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Guest> guests_;  // The oldest first.
  bool closing_ = false;
  std::jthread warden_;
};

}  // namespace framewire
