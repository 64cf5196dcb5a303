#include "platform/linux/portal/services.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <utility>

#include "platform/linux/common/wake_event.hpp"
#include "platform/linux/portal/pipewire.hpp"

namespace framewire::portal {
namespace {

// The source sleeps on its stream, so it looks for the answers this long after a ping.
constexpr Duration kAnswerDelay = 100ms;

bool has_hung_up(const Descriptor& connection) {
  pollfd watched{connection.get(), POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

// wl_display.sync as it goes on the wire, so that this backend needs no libwayland: the display's id, the
// length above the opcode, and the callback's id. The answer frees that id again.
void ping_compositor(const Descriptor& connection) {
  constexpr std::array<std::uint32_t, 3> kSync{1, 12 << 16, 2};
  send(connection.get(), kSync.data(), sizeof kSync, MSG_NOSIGNAL);
}

}  // namespace

class Services::PipeWirePinger {
 public:
  explicit PipeWirePinger(const Descriptor& socket) : remote_(socket) {
    static constexpr pw_core_events kEvents{
        .version = PW_VERSION_CORE_EVENTS,
        .done = [](void* answered, std::uint32_t, int) { static_cast<WakeEvent*>(answered)->set(); }};
    pw_core_add_listener(remote_.core(), &listener_, &kEvents, &answered_);
    remote_.start();
  }
  ~PipeWirePinger() { remote_.stop(); }

  void ping() {
    const std::lock_guard guard(remote_);
    pw_core_sync(remote_.core(), PW_ID_CORE, 0);
  }
  int descriptor() const { return answered_.descriptor(); }
  bool take_answer() { return answered_.take(); }

 private:
  spa_hook listener_{};
  WakeEvent answered_;
  Remote remote_;
};

Services::Services(Descriptor compositor, Descriptor pipewire, Duration answer_timeout)
    : compositor_(std::move(compositor)),
      pipewire_(std::move(pipewire)),
      pipewire_pinger_(pipewire_ ? std::make_unique<PipeWirePinger>(pipewire_) : nullptr),
      compositor_heartbeat_("the Wayland compositor", answer_timeout),
      pipewire_heartbeat_("PipeWire", answer_timeout) {}

Services::~Services() = default;

void Services::await_answers(const Waiter& waiter) {
  check();
  while (awaits_answer() && !waiter.stopped()) {
    if (has_one_gone()) throw lost("the compositor or PipeWire went away");
    waiter.wait(next_check_, compositor_.get(), pipewire_pinger_ ? pipewire_pinger_->descriptor() : -1);
    check();
  }
}

void Services::check() {
  next_check_ = std::min(check_compositor(), check_pipewire());
  if (awaits_answer()) next_check_ = std::min(next_check_, Clock::now() + kAnswerDelay);
}

TimePoint Services::check_compositor() {
  if (!compositor_) return kNever;
  std::array<char, 64> answer{};
  if (recv(compositor_.get(), answer.data(), answer.size(), MSG_DONTWAIT) > 0) compositor_heartbeat_.hear();
  compositor_heartbeat_.check([this] { ping_compositor(compositor_); });
  return compositor_heartbeat_.due();
}

TimePoint Services::check_pipewire() {
  if (!pipewire_) return kNever;
  if (pipewire_pinger_->take_answer()) pipewire_heartbeat_.hear();
  pipewire_heartbeat_.check([this] { pipewire_pinger_->ping(); });
  return pipewire_heartbeat_.due();
}

bool Services::awaits_answer() const {
  return compositor_heartbeat_.awaits_answer() || pipewire_heartbeat_.awaits_answer();
}

bool Services::has_one_gone() const { return has_hung_up(compositor_) || has_hung_up(pipewire_); }

}  // namespace framewire::portal
