#include "platform/linux/portal/ending_watcher.hpp"

#include <algorithm>
#include <utility>

#include "os/timer.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/portal/stream.hpp"

namespace framewire::portal {
namespace {

// Nothing if the compositor is out of reach, as in a sandbox.
std::optional<std::vector<Monitor>> try_to_list_monitors(const std::stop_token& stop) {
  try {
    return Monitors(stop).list();
  } catch (const SourceFailure&) {
    return std::nullopt;
  }
}

std::vector<Monitor> monitors_of(const std::vector<GrantedStream>& streams, const std::stop_token& stop) {
  std::vector<Monitor> monitors = try_to_list_monitors(stop).value_or(std::vector<Monitor>());
  std::erase_if(monitors, [&](const Monitor& monitor) {
    return std::ranges::count(streams, monitor.logical_area.origin(), &GrantedStream::logical_origin) == 0;
  });
  return monitors;
}

}  // namespace

EndingWatcher::EndingWatcher(PortalSession& session, const Services& services,
                             const std::vector<GrantedStream>& streams, std::shared_ptr<KeptToken> token,
                             const SourceRequest& request, std::function<void()> on_explained)
    : session_(session),
      services_(services),
      token_(std::move(token)),
      log_(request.log),
      is_window_(!request.options.window.empty()),
      screen_lock_(session.desktop() == Desktop::kKde ? nullptr : request.screen_lock),
      on_explained_(std::move(on_explained)) {
  if (session.desktop() == Desktop::kGnome && !is_window_)
    shared_monitors_ = monitors_of(streams, request.stop);
  thread_ = std::jthread(std::bind_front(&EndingWatcher::run, this));
}

void EndingWatcher::report(const std::string& cause, bool was_stream_removed) {
  if (was_stream_removed) was_stream_removed_ = true;
  const std::scoped_lock lock(mutex_);
  if (cause_.empty()) cause_ = cause;
  over_.request_stop();
}

std::optional<SourceFailure> EndingWatcher::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void EndingWatcher::run(const std::stop_token& stop) {
  const std::stop_callback on_session_end(session_.end_token(), [this] { over_.request_stop(); });
  std::stop_source interruption;
  const std::stop_callback on_over(over_.get_token(), [&] { interruption.request_stop(); });
  const std::stop_callback on_stop(stop, [&] { interruption.request_stop(); });
  handle_signals(interruption.get_token(), kNever);
  if (!is_over()) return;

  const SourceFailure failure = explain(Clock::now());
  {
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
  }
  log_.debug("the share is over: {}", failure.what());
  on_explained_();
}

void EndingWatcher::handle_signals(const std::stop_token& stop, TimePoint deadline) {
  try {
    session_.dispatch_until(Waiter(stop), deadline);
  } catch (const Error& error) {
    report(error.what());
  }
}

SourceFailure EndingWatcher::explain(TimePoint ended_at) {
  SourceFailure by_lock = lost("the desktop ended the screen share for its lock screen");
  if (has_lock_ended_it(ended_at)) return by_lock;

  handle_signals({}, ended_at + Stream::kEndingGrace);
  if ((session_.portal_gone() && !session_.closed()) || services_.has_one_gone()) {
    return explain_crash("the compositor, the portal or PipeWire went away");
  }
  if (!session_.closed() && !(was_stream_removed_ && has_shown_)) {
    const std::scoped_lock lock(mutex_);
    return explain_crash(cause_);
  }
  const std::optional<SourceFailure> by_monitors = explain_by_monitors();
  if (screen_lock_) sleep_until(ended_at + kLockSignalDelay);
  if (has_lock_ended_it(ended_at)) return by_lock;
  if (by_monitors) return *by_monitors;

  token_->drop();
  return ended(is_window_ ? "the window was closed, or its share was stopped"
                          : "the screen share was stopped");
}

SourceFailure EndingWatcher::explain_crash(const std::string& cause) const {
  return is_window_ && has_shown_ ? ended(cause + "; share the window anew") : lost(cause);
}

bool EndingWatcher::has_lock_ended_it(TimePoint ended_at) const {
  return screen_lock_ && screen_lock_->was_locked_during(ended_at, ended_at + kLockSignalDelay);
}

// Mutter closes the session as soon as a shared monitor moves or gets another logical size.
std::optional<SourceFailure> EndingWatcher::explain_by_monitors() const {
  const auto monitors = shared_monitors_.empty() ? std::nullopt : try_to_list_monitors({});
  if (!monitors) return std::nullopt;
  std::optional<SourceFailure> failure;
  for (const Monitor& shared : shared_monitors_) {
    const auto same = std::ranges::find(*monitors, shared.name, &Monitor::name);
    // Unlike the user's stop, this is a reason for a service manager to start the share again.
    if (same == monitors->end())
      return SourceFailure(SourceFailure::Kind::kEnded, ErrorCode::kNoTarget,
                           "the shared monitor was unplugged");
    if (same->logical_area != shared.logical_area) failure = lost("the monitors changed");
  }
  return failure;
}

}  // namespace framewire::portal
