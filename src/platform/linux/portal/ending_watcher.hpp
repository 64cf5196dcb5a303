#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "capture/backend.hpp"
#include "platform/linux/portal/kept_token.hpp"
#include "platform/linux/portal/monitors.hpp"
#include "platform/linux/portal/services.hpp"
#include "platform/linux/portal/session.hpp"

namespace framewire::portal {

// Finds out why a share has ended. The user's stop, a lock and a crash all close the session and its streams,
// and only what happens at about the same time tells them apart. So the watcher has a thread of its own,
// which handles the session's signals also while nobody watches. All methods are thread-safe.
class EndingWatcher {
 public:
  // GNOME closes the session first, and tells of the lock once its animation is over.
  static constexpr Duration kLockSignalDelay = 1s;

  // `on_explained` runs on the watcher's thread. If the user has stopped the share, the token is dropped
  // first.
  EndingWatcher(PortalSession& session, const Services& services, const std::vector<GrantedStream>& streams,
                std::shared_ptr<KeptToken> token, const SourceRequest& request,
                std::function<void()> on_explained);
  // Waits for an explanation that is under way, so that a stop just before the program's end still counts.
  ~EndingWatcher() = default;

  void note_picture() { has_shown_ = true; }
  bool has_shown() const { return has_shown_; }
  // The share is over for a cause that the session may not tell of.
  void report(const std::string& cause, bool was_stream_removed = false);

  bool is_over() const { return over_.stop_requested(); }
  // Returns nothing until the ending is explained. After a failure of the kind kLost, another share may be
  // started.
  std::optional<SourceFailure> failure() const;

 private:
  void run(const std::stop_token& stop);
  void handle_signals(const std::stop_token& stop, TimePoint deadline);
  SourceFailure explain(TimePoint ended_at);
  SourceFailure explain_crash(const std::string& cause) const;
  bool has_lock_ended_it(TimePoint ended_at) const;
  std::optional<SourceFailure> explain_by_monitors() const;

  PortalSession& session_;
  const Services& services_;
  std::shared_ptr<KeptToken> token_;
  Log log_;
  bool is_window_;
  std::shared_ptr<const ScreenLock> screen_lock_;  // null unless a lock may end the session
  std::vector<Monitor> shared_monitors_;           // empty unless a change of theirs may end the session
  std::function<void()> on_explained_;
  std::atomic<bool> has_shown_ = false;
  std::atomic<bool> was_stream_removed_ = false;
  std::stop_source over_;
  mutable std::mutex mutex_;  // for the next two
  std::string cause_;
  std::optional<SourceFailure> failure_;
  std::jthread thread_;
};

}  // namespace framewire::portal
