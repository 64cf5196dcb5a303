#include "obs/connection.hpp"

#include "obs/playback.hpp"

namespace framewire::obs {
namespace {

constexpr std::chrono::seconds kConnectInterval{1};

bool is_worth_retrying(ErrorCode code) {
  using enum ErrorCode;
  return code == kUnreachable || code == kConnectionLost || code == kServerSilent || code == kTryLater ||
         code == kProtocolBroken || code == kOther;
}

// The library's own words speak of options that OBS's users do not see.
std::string text_of(ErrorCode code, const std::string& message) {
  switch (code) {
    case ErrorCode::kUntrustedServer:
      return "This server is not known yet. Trust it if `serve` printed this fingerprint.";
    case ErrorCode::kPasswordNeeded:
      return "Give the password that `framewire serve` printed, and connect.";
    case ErrorCode::kWrongPassword:
      return "The password is wrong.";
    // The server's own text counts down, and each new text would rebuild the window under the user's hands.
    case ErrorCode::kTryLater:
      return "The server is full, or has had too many wrong passwords. Trying again...";
    default:
      return "Not connected: " + message;
  }
}

std::string text_of(const FeedStatus& status) {
  switch (status.state) {
    case FeedStatus::State::kStarting:
    case FeedStatus::State::kRunning:
      return "Connected.";
    case FeedStatus::State::kPaused:
      return "No picture: " + status.reason;
    case FeedStatus::State::kEnded:
      break;
  }
  return text_of(status.code, status.reason);
}

}  // namespace

Connection::Connection(obs_source_t* source, std::function<void()> on_report)
    : source_(source),
      on_report_(std::move(on_report)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Connection::set_settings(const Settings& settings) {
  const std::scoped_lock lock(mutex_);
  if (settings == settings_ && !is_refused_ && !report_.text.empty()) return;
  settings_ = settings;
  restart_locked();
}

void Connection::change_settings(const Settings& settings) {
  const std::scoped_lock lock(mutex_);
  if (settings == settings_) return;
  settings_ = settings;
  restart_locked();
}

void Connection::set_fps(double fps) {
  const std::scoped_lock lock(mutex_);
  if (fps == settings_.fps) return;
  settings_.fps = fps;
  if (!is_refused_) restart_locked();
}

void Connection::restart_locked() {
  attempt_.request_stop();
  must_start_ = true;
  changed_.notify_all();
}

void Connection::set_shown(bool shown) {
  const std::scoped_lock lock(mutex_);
  is_shown_ = shown;
  changed_.notify_all();
}

Connection::Report Connection::report() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

void Connection::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return must_start_; }) && !stop.stop_requested()) {
    must_start_ = false;
    is_refused_ = false;
    attempt_ = {};
    std::stop_source attempt = attempt_;
    const Settings settings = settings_;
    lock.unlock();
    {
      const std::stop_callback end_attempt(stop, [&] { attempt.request_stop(); });
      keep_connected(settings, attempt.get_token());
    }
    lock.lock();
    is_refused_ = true;
  }
}

// Returns on a stop, or when trying again is pointless.
void Connection::keep_connected(const Settings& settings, const std::stop_token& stop) {
  if (settings.server.empty()) return set_report({"Pick a server or type its address, and connect."});
  set_report({"Connecting..."});
  std::string offered_fingerprint;
  const ReceiverOptions options{.address = settings.server,
                                .insecure = settings.insecure,
                                .fingerprint = settings.insecure ? "" : settings.fingerprint,
                                .trust =
                                    [&](const std::string& fingerprint) {
                                      offered_fingerprint = fingerprint;
                                      return false;
                                    },
                                .password = [&] { return settings.password; },
                                .max_fps = settings.fps};
  while (!stop.stop_requested()) {
    try {
      return play_while_shown(Receiver(options, stop), stop);
    } catch (const Error& error) {
      if (stop.stop_requested()) return;
      set_report({text_of(error.code(), error.what()), offered_fingerprint});
      if (!is_worth_retrying(error.code())) return;
    } catch (const std::exception& error) {
      set_report({text_of(ErrorCode::kOther, error.what())});
    }
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, kConnectInterval, [] { return false; });
  }
}

void Connection::play_while_shown(const Receiver& receiver, const std::stop_token& stop) {
  bool has_ended = false;  // under the lock
  const StatusListener listener(receiver, [&](const FeedStatus& status) {
    set_report({text_of(status)});
    const std::scoped_lock lock(mutex_);
    has_ended = status.state == FeedStatus::State::kEnded;
    changed_.notify_all();
  });
  // Returns false if it is time to end instead.
  const auto wait_until_shown_is = [&](bool shown) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return is_shown_ == shown || has_ended; });
    return !has_ended && !stop.stop_requested();
  };
  while (wait_until_shown_is(true)) {
    const Playback playback(receiver, source_);
    wait_until_shown_is(false);
  }
}

void Connection::set_report(const Report& report) {
  {
    const std::scoped_lock lock(mutex_);
    if (report == report_) return;
    report_ = report;
  }
  blog(LOG_INFO, "[framewire] %s", report.text.c_str());
  on_report_();
}

}  // namespace framewire::obs
