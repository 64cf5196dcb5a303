#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "access/guests_file.hpp"
#include "access/minute_limit.hpp"
#include "access/paired_devices.hpp"
#include "access/seat.hpp"
#include "base/log.hpp"

namespace framewire::access {

// Only tests change these.
struct RosterTimeouts {
  Duration request = 2min;
  // While a paired device watches, the file of devices is read this often, to notice that it is forgotten.
  Duration devices_check = 500ms;
  // With a file of guests a share can last for months, so a guest that has been away this long must ask
  // again.
  Duration absence = 10min;
};

// Knows who watches one server, who asks, and who may come back. Thread-safe. It must outlive its seats.
class Roster {
 public:
  static constexpr int kMostWaiting = 16;
  static constexpr int kMostWaitingFromOneAddress = 4;
  // Each request and each log-in has a new code. So these also bound the tries of a relay that hopes for
  // matching codes. Requests that the host allows do not count.
  static constexpr MinuteLimit::Counts kMostRequests{.from_one_address = 6, .from_all = 30};
  static constexpr MinuteLimit::Counts kMostLogInsThatMayAsk{.from_one_address = 60, .from_all = 300};
  // Beyond this many guests, the one that left first must ask again.
  static constexpr std::size_t kMostGuests = 1024;

  struct Options {
    bool offers_control = false;
    bool takes_requests = true;
    Log log{};
    // Both callbacks run under the roster's lock.
    std::function<void()> on_change{};
    std::function<void()> before_sending_away{};
    RosterTimeouts timeouts{};
    std::filesystem::path guests_file{};  // as in ServerOptions
  };

  // What a right password gives, or a server that has none.
  struct Ticket {
    bool control = false;
    bool may_pair = false;  // unasked
  };

  explicit Roster(Options options);

  // Fills in the fields that are about the device, and `takes_requests`.
  Standing standing_of(const std::string& identity);
  // A visitor that wants more than it gets is in, and asks for the rest.
  std::unique_ptr<Seat> enter(Visitor visitor, Seat::Hooks hooks, Ticket ticket);
  // As enter(). Returns null unless the device is known.
  std::unique_ptr<Seat> enter_known(Visitor visitor, Seat::Hooks hooks);
  // Returns null if there are too many requests, or none are taken.
  std::unique_ptr<Seat> ask(Visitor visitor, Seat::Hooks hooks);

  // Server explains the next three.
  AccessList list() const;
  // A call that may be injected answers no request. It can take control away and send a viewer away, which
  // typing on must not prevent.
  void allow(const std::string& who, Grant grant, bool may_be_injected = false);
  bool kick(const std::string& who, bool may_be_injected = false);
  // Whoever had the old password may have logged in under many keys, so none of those may come back.
  void note_new_password();

 private:
  friend class Seat;

  // A device that has got in during this run.
  struct Guest {
    std::string identity;
    ViewerInfo info;
    bool has_only_password = false;  // the host has never allowed it
    TimePoint left_at = kNever;      // only with a file of guests
  };

  // All that an id or a name stands for. It is one device.
  struct Match {
    std::vector<Seat*> asking;
    std::vector<Seat*> watching;
    Guest* absent = nullptr;
  };

  void remove(Seat& seat);
  Seat::State state_of(const Seat& seat) const;
  void ask_for_control(Seat& seat);
  void keep_time(const std::stop_token& stop);

  // The rest need the lock.
  void add(Seat& seat, bool control, bool is_by_password);
  void let_in(Seat& seat, bool control, bool is_by_password);
  bool open_request(Seat& seat);
  void end_request(Seat& seat, Seat::Request outcome);
  void pair(const std::string& identity, const std::string& name, bool control);
  void bar(const std::string& identity);
  void send_away(Seat& seat, std::string_view reason);
  void drop_absent_with_only_password();
  void follow_devices_file();
  // Returns when to call it again.
  TimePoint drop_long_absent();
  void store_guests();
  Match find(const std::string& who);
  void add_seats_of_device(Match& match) const;
  Guest* guest_of(const std::string& identity);
  bool is_absent(const Guest& guest) const;
  bool may_drop(const Guest& guest) const;
  void tell(Seat& seat);
  void announce_change();

  const Options options_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t change_count_ = 0;
  std::uint64_t last_id_ = 0;
  std::vector<Seat*> seats_;      // the oldest first
  std::list<Guest> guests_;       // the one that came last is last
  std::set<std::string> barred_;  // identities that were sent away, and have not got in again
  PairedDevices devices_;
  std::string devices_problem_;
  GuestsFile guests_file_{options_.guests_file, options_.log};
  MinuteLimit request_limit_{kMostRequests};
  MinuteLimit log_in_limit_{kMostLogInsThatMayAsk};
  std::jthread timekeeper_;  // last, because it uses all others
};

}  // namespace framewire::access
