#include "platform/linux/x11/connector.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "os/posix/sigpipe.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire::x11 {
namespace {

// A thread that has held the lock for this long has read the authority file, and waits for its server.
constexpr Duration kLongestTurn = 250ms;

void open_connection(XcbConnection& connection) {
  // libXau builds the authority file's name in one static buffer.
  static std::timed_mutex one_at_a_time;
  const std::unique_lock turn(one_at_a_time, std::chrono::system_clock::now() + kLongestTurn);
  const SigpipeGuard guard;
  connection.handle.reset(xcb_connect(connection.display_name.c_str(), &connection.screen_number));
}

}  // namespace

struct Connector::Attempt {
  std::mutex mutex;
  std::condition_variable_any finished;
  std::optional<XcbConnection> result;
};

SourceFailure no_answer_from(const std::string& display_name) {
  return silent(fmt::format(
      "the X display '{}' does not answer: its server is stopped, or another program has grabbed it",
      display_name));
}

XcbConnection Connector::connect(const std::stop_token& stop) {
  if (display_name_.empty()) {
    throw unavailable("there is no X display (DISPLAY is not set): run this on a desktop, or set DISPLAY");
  }
  if (!attempt_) attempt_ = start_attempt();
  const std::shared_ptr<Attempt> attempt = attempt_;
  std::unique_lock lock(attempt->mutex);
  attempt->finished.wait_for(lock, stop, timeout_, [&] { return attempt->result.has_value(); });
  if (!attempt->result) throw no_answer_from(display_name_);

  attempt_.reset();
  if (xcb_connection_has_error(attempt->result->handle.get())) {
    throw unavailable(
        fmt::format("cannot open the X display '{}': check that it is running, and DISPLAY and XAUTHORITY",
                    display_name_));
  }
  return std::move(*attempt->result);
}

std::shared_ptr<Connector::Attempt> Connector::start_attempt() const {
  auto attempt = std::make_shared<Attempt>();
  std::thread([attempt, connection = XcbConnection{display_name_, timeout_}]() mutable {
    open_connection(connection);
    const std::scoped_lock lock(attempt->mutex);
    attempt->result = std::move(connection);
    attempt->finished.notify_one();
  }).detach();
  return attempt;
}

}  // namespace framewire::x11
