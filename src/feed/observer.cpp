#include "framewire/observer.hpp"

#include <fmt/format.h>

#include "base/waiting.hpp"
#include "change/caret_filter.hpp"
#include "feed/fill_frame.hpp"
#include "feed/mailbox.hpp"
#include "os/abandonable.hpp"

namespace framewire {
namespace {

// One call's waiting for a feed.
class Observation {
 public:
  Observation(Hub& hub, std::chrono::milliseconds timeout, const std::stop_token& stop)
      : hub_(hub), timeout_(timeout), deadline_(deadline_after(timeout)), stop_(stop) {}

  TimePoint deadline() const { return deadline_; }

  // Returns the picture that a look has proved current. Returns nothing at the deadline.
  std::optional<Picture> look(LookKind kind) {
    PictureHub& pictures = hub_.pictures();
    while (wait_until_running()) {
      if (!pictures.wait_for(pictures.ask_for_look(kind, LookPace::kAtOnce), deadline_, stop_)) continue;
      // The state is read last, since the picture of a feed that has paused meanwhile is not current.
      std::optional<Picture> picture = pictures.newest();
      if (picture && hub_.state() == Status::State::kRunning) return picture;
    }
    return std::nullopt;
  }

  [[noreturn]] void give_up(std::string_view failure) const {
    const Status status = hub_.status();
    const bool is_paused = status.state == Status::State::kPaused;
    throw Error(ErrorCode::kTimedOut, fmt::format("{} in {:g} s{}", failure, to_seconds(timeout_),
                                                  is_paused ? ": " + status.reason : ""));
  }

 private:
  // Even with no time at all, a feed that runs is asked once.
  bool wait_until_running() {
    for (Status status = hub_.status();; status = hub_.wait_for_status(status, stop_, deadline_)) {
      if (stop_.stop_requested()) throw cancelled();
      if (status.state == Status::State::kEnded) throw Error(status.code, status.reason);
      if (std::exchange(has_asked_, true) && Clock::now() >= deadline_) return false;
      if (status.state == Status::State::kRunning) return true;
    }
  }

  Hub& hub_;
  std::chrono::milliseconds timeout_;
  TimePoint deadline_;
  const std::stop_token& stop_;
  bool has_asked_ = false;
};

// Knows since when the pictures of one mailbox have not changed.
class Stillness {
 public:
  TimePoint since() const { return since_; }
  void restart() { since_ = Clock::now(); }

  // Returns whether the screen has changed.
  bool follow(const Delivery& delivery) {
    const Picture& picture = delivery.picture;
    const bool has_changed = !last_ || last_->pixels.size != picture.pixels.size ||
                             (last_->change_count != picture.change_count &&
                              caret_.is_real_change(last_->pixels, picture.pixels, delivery.changes.all()));
    if (has_changed) since_ = std::max(since_, picture.time);
    last_ = picture;
    return has_changed;
  }

 private:
  std::optional<Picture> last_;
  CaretFilter caret_;
  TimePoint since_ = Clock::now();
};

Frame whole_frame_of(const Picture& picture) {
  Frame frame;
  fill_frame({picture, {.dirty = picture.pixels.bounds()}}, frame);
  return frame;
}

}  // namespace

struct Observer::Impl {
  explicit Impl(const Feed& feed) : hub(hub_of(feed)), idle_mailbox(hub) {
    idle_mailbox.set_ready_at(kNever);
  }

  std::shared_ptr<Hub> hub;
  // It has the feed keep a picture with the cursor in it, but never asks for a new one.
  Mailbox idle_mailbox;
};

Observer::Observer(const Feed& feed) : impl_(std::make_unique<Impl>(feed)) {}

Observer::~Observer() = default;

Frame Observer::latest(std::chrono::milliseconds timeout, const std::stop_token& stop) {
  Observation observation(*impl_->hub, timeout, stop);
  const std::optional<Picture> picture = observation.look(LookKind::kPresent);
  if (!picture) observation.give_up("no picture came");
  return whole_frame_of(*picture);
}

Frame Observer::settled(const SettleOptions& options, const std::stop_token& stop) {
  if (options.quiet < 0ms || options.quiet >= options.timeout)
    throw UsageError("the quiet time must be from 0 up, and shorter than the timeout");
  Hub& hub = *impl_->hub;
  Observation observation(hub, options.timeout, stop);
  Mailbox mailbox(impl_->hub);
  Stillness stillness;
  // Returns whether the screen has changed since the last delivery.
  const auto catch_up = [&](LookKind kind) {
    const bool has_looked = observation.look(kind).has_value();
    const std::optional<Delivery> delivery = has_looked ? mailbox.take_newest() : std::nullopt;
    if (!delivery) observation.give_up("the screen did not settle");
    return std::pair(stillness.follow(*delivery), delivery->picture);
  };

  for (bool is_watching = false;;) {
    // Nobody knows what the screen did before the first look, or during a pause.
    if (!is_watching) {
      catch_up(LookKind::kPresent);
      stillness.restart();
    }
    const TimePoint quiet_at = stillness.since() + options.quiet;
    if (Clock::now() >= quiet_at) {
      const auto [has_changed, picture] = catch_up(LookKind::kExact);
      if (!has_changed) return whole_frame_of(picture);
    } else if (const auto delivery = mailbox.take(std::min(quiet_at, observation.deadline()), stop)) {
      stillness.follow(*delivery);
    }
    is_watching = hub.state() == Status::State::kRunning && !stop.stop_requested() &&
                  Clock::now() < observation.deadline();
  }
}

}  // namespace framewire
