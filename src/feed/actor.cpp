#include "framewire/actor.hpp"

#include <fmt/format.h>

#include <boost/range/adaptor/reversed.hpp>
#include <span>

#include "base/waiting.hpp"
#include "feed/input_sender.hpp"
#include "feed/interest.hpp"
#include "feed/key_names.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

constexpr Duration kStartTimeout = 10s;
// A server's offer of control can come just after its first picture, or after the host's answer.
constexpr Duration kOfferTimeout = 500ms;
constexpr Duration kLandingTimeout = 30s;
// A long text goes in pieces, so that a stop or a refusal ends it soon.
constexpr std::size_t kKeysPerPiece = 250;
constexpr int kMaxClicks = 3;
constexpr int kDragSteps = 12;
constexpr Duration kDragStepTime = 10ms;

void check_button(MouseButton button) {
  if (button < MouseButton::kLeft || button > MouseButton::kForward)
    throw UsageError("there is no such mouse button");
}

}  // namespace

class Actor::Impl {
 public:
  explicit Impl(const Feed& feed) : hub_(hub_of(feed)) {}

  InputSender& sender() { return sender_; }

  // Runs `send` once the feed takes input, and returns when that input has landed.
  template <typename Send>
  void act(std::initializer_list<Point> points, const std::stop_token& stop, const Send& send) {
    try {
      wait_for_start(stop);
      wait_for_control(stop);
      for (const Point point : points) check_inside(point);
      send();
      land(stop);
    } catch (const UsageError&) {
      throw;
    } catch (...) {
      sender_.discard_waiting();
      sender_.release_all();
      throw;
    }
  }

  void land(const std::stop_token& stop) {
    using enum InputSender::Outcome;
    sender_.mark();
    wait_until(Clock::now() + kLandingTimeout, stop, [this] { return sender_.outcome() != kOnItsWay; });
    if (sender_.outcome() == kLanded) return;
    throw_unless_running();
    if (sender_.outcome() == kOnItsWay) {
      throw Error(ErrorCode::kTimedOut,
                  fmt::format("the desktop has not taken the input in {:g} s", to_seconds(kLandingTimeout)));
    }
    if (!sender_.status().offered) throw no_control();
    throw Error(ErrorCode::kInputRefused,
                sender_.desktop().is_blocked
                    ? "the desktop takes no input while a program that runs as administrator is in front"
                    : "the input was refused. With a window or a region, a key needs the focus to be inside "
                      "and must not be a shortcut of the desktop, and a click needs a place that is not "
                      "covered. GNOME takes no symbol that its layout lacks. For any other cause, see the "
                      "capture's log");
  }

 private:
  static Error no_control() {
    return {ErrorCode::kNoControl,
            "this feed has no control: make the capture with control, or have the host give it"};
  }

  void throw_unless_running() const {
    const Status status = hub_->status();
    if (status.state == Status::State::kStarting)
      throw Error(ErrorCode::kTimedOut, fmt::format("no picture came in {:g} s", to_seconds(kStartTimeout)));
    if (status.state != Status::State::kRunning) throw Error(status.code, status.reason);
  }

  // A pause is not waited for, since the screen after it need not be the one that the input was meant for.
  void wait_for_start(const std::stop_token& stop) const {
    const TimePoint deadline = Clock::now() + kStartTimeout;
    Status status = hub_->status();
    while (status.state == Status::State::kStarting && Clock::now() < deadline && !stop.stop_requested())
      status = hub_->wait_for_status(status, stop, deadline);
    if (stop.stop_requested()) throw cancelled();
    throw_unless_running();
  }

  void wait_for_control(const std::stop_token& stop) {
    const auto is_offered = [this] { return sender_.status().offered; };
    wait_until(kNever, stop, [&] { return is_offered() || !hub_->input().awaits_control(); });
    wait_until(Clock::now() + kOfferTimeout, stop, is_offered);
    throw_unless_running();
    if (!is_offered()) throw no_control();
  }

  void check_inside(Point point) const {
    const Size size = hub_->pictures().last_size();
    if (point.x >= 0 && point.y >= 0 && point.x < size.width && point.y < size.height) return;
    throw UsageError(fmt::format("the point {},{} lies outside the frame, which is {}x{}", point.x, point.y,
                                 size.width, size.height));
  }

  // `is_ready` takes the hub's lock, under which note_news() is called, so it runs outside this class's lock.
  template <typename Predicate>
  void wait_until(TimePoint deadline, const std::stop_token& stop, const Predicate& is_ready) {
    while (!is_ready() && Clock::now() < deadline) {
      if (stop.stop_requested()) throw cancelled();
      std::unique_lock lock(mutex_);
      wait_on(news_came_, lock, stop, deadline, [this] { return has_news_; });
      has_news_ = false;
    }
  }

  void note_news() {
    const std::scoped_lock lock(mutex_);
    has_news_ = true;
    news_came_.notify_one();
  }

  std::shared_ptr<Hub> hub_;
  std::mutex mutex_;
  std::condition_variable_any news_came_;
  bool has_news_ = false;
  // A resting capture would notice neither a pause nor a window that moves.
  Interest interest_{hub_, Need::kStatus};
  InputSender sender_{hub_, [this] { note_news(); }};
};

Actor::Actor(const Feed& feed) : impl_(std::make_unique<Impl>(feed)) {}

Actor::~Actor() = default;

void Actor::move(Point to, const std::stop_token& stop) {
  impl_->act({to}, stop, [&] { impl_->sender().move_pointer(to); });
}

void Actor::click(Point at, MouseButton button, int count, const std::stop_token& stop) {
  check_button(button);
  if (count < 1 || count > kMaxClicks)
    throw UsageError(fmt::format("the count of clicks must be from 1 to {}, not {}", kMaxClicks, count));
  InputSender& sender = impl_->sender();
  impl_->act({at}, stop, [&] {
    sender.move_pointer(at);
    for (int click = 0; click < count; ++click) {
      sender.set_button(button, true);
      sender.set_button(button, false);
    }
  });
}

void Actor::drag(Point from, Point to, MouseButton button, const std::stop_token& stop) {
  check_button(button);
  InputSender& sender = impl_->sender();
  const auto end_step = [&] {
    impl_->land(stop);
    if (!sleep_until(Clock::now() + kDragStepTime, stop)) throw cancelled();
  };
  impl_->act({from, to}, stop, [&] {
    sender.move_pointer(from);
    sender.set_button(button, true);
    end_step();
    const Point way = to - from;
    for (int step = 1; step <= kDragSteps; ++step) {
      sender.move_pointer(from + Point{way.x * step / kDragSteps, way.y * step / kDragSteps});
      end_step();
    }
    sender.set_button(button, false);
  });
}

void Actor::scroll(Point at, Point notches, const std::stop_token& stop) {
  constexpr int kMost = InputSender::kMaxNotches;
  if (std::min(notches.x, notches.y) < -kMost || std::max(notches.x, notches.y) > kMost)
    throw UsageError(fmt::format("one call scrolls by at most {} notches", kMost));
  impl_->act({at}, stop, [&] {
    impl_->sender().move_pointer(at);
    impl_->sender().scroll(notches);
  });
}

void Actor::type(std::string_view text, const std::stop_token& stop) {
  const std::vector<Key> keys = keys_for_text(text);
  for (std::span<const Key> rest = keys; !rest.empty();) {
    const std::span<const Key> piece = rest.first(std::min(rest.size(), kKeysPerPiece));
    impl_->act({}, stop, [&] {
      for (const Key key : piece) {
        impl_->sender().set_key(key, true);
        impl_->sender().set_key(key, false);
      }
    });
    rest = rest.subspan(piece.size());
  }
}

void Actor::press(std::string_view keys, const std::stop_token& stop) {
  const std::vector<Key> combination = keys_for_combination(keys);
  impl_->act({}, stop, [&] {
    for (const Key key : combination) impl_->sender().set_key(key, true);
    release(keys);
  });
}

void Actor::hold(std::string_view keys, const std::stop_token& stop) {
  const std::vector<Key> combination = keys_for_combination(keys);
  impl_->act({}, stop, [&] {
    for (const Key key : combination) impl_->sender().set_key(key, true);
  });
}

void Actor::release(std::string_view keys) {
  const std::vector<Key> combination = keys_for_combination(keys);
  for (const Key key : boost::adaptors::reverse(combination)) impl_->sender().set_key(key, false);
}

}  // namespace framewire
