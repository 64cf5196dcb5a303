#include "platform/linux/x11/source.hpp"

#include <algorithm>

#include "capture/target.hpp"
#include "os/posix/sigpipe.hpp"
#include "os/posix/waiter.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/common/heartbeat.hpp"
#include "platform/linux/common/wake_event.hpp"
#include "platform/linux/x11/copier.hpp"
#include "platform/linux/x11/pointer.hpp"

namespace framewire::x11 {
namespace {

// The caller paces frames, but not the looks that find nothing, as after drawing or moving on another
// monitor. The source rests for this long after such a look.
constexpr Duration kRestAfterNothing = 3ms;

class X11Source : public Source {
 public:
  X11Source(std::unique_ptr<Display> display, std::unique_ptr<Target> target, const SourceRequest& request)
      : display_(std::move(display)),
        target_(std::move(target)),
        options_(request.options),
        log_(request.log),
        waiter_(request.stop) {
    if (options_.cursor != CursorMode::kHidden && display_->extensions().fixes) {
      pointer_.emplace(*display_);
    }
    relocate();
    log_.debug("x11: {}", info().wait_method);
  }

  ~X11Source() override {
    const SigpipeGuard guard;
    copier_.reset();
  }

  std::optional<Grab> next(TimePoint deadline) override {
    const SigpipeGuard guard;
    try {
      do {
        if (!wait_for_work(deadline)) break;
        if (std::optional<Grab> grab = look()) return grab;
      } while (Clock::now() < deadline);
    } catch (const SourceFailure&) {
      if (!waiter_.stopped()) throw;
    }
    return std::nullopt;
  }

  void interrupt() override { interruption_.set(); }

  void catch_up(const Deliver& deliver) override {
    // A look can tell of a resize or a popup, which takes another.
    constexpr int kMostLooks = 3;
    const SigpipeGuard guard;
    ask_for_news();
    for (int looks = 0;
         looks < kMostLooks && ((looks == 0 && damaged_) || lacks_frame_ || target_->needs_frame());
         ++looks) {
      if (std::optional<Grab> grab = look()) deliver(*grab);
    }
  }

  SourceInfo info() const override {
    return {.refresh_hz = copier_->placement().refresh_hz,
            .wait_method = fmt::format("{}, {}", display_->extensions().damage ? "DAMAGE events" : "polling",
                                       copier_->method())};
  }

 private:
  bool wait_for_work(TimePoint deadline) {
    if (Clock::now() < rest_until_) waiter_.wait(std::min(rest_until_, deadline));
    handle_events(xcb_poll_for_event);
    for (;;) {
      const TimePoint due = next_look();
      if (waiter_.stopped()) return false;
      if (due <= Clock::now()) return true;
      if (waiter_.wait(std::min({due, deadline, ping_at_}), display_->socket(), interruption_.descriptor())) {
        if (interruption_.take()) return false;
        handle_events(xcb_poll_for_event);
      } else if (ping_at_ <= Clock::now()) {
        ping();
      } else if (deadline < due) {
        return false;
      }
    }
  }

  // One round trip brings all events so far. Where damage is known already, the copy is that round trip.
  void ask_for_news() {
    if (pointer_) pointer_->ask_soon();
    handle_events(xcb_poll_for_event);
    if (damaged_) return;
    pointer_ ? follow_pointer(Clock::now()) : display_->sync();
    ping_at_ = Clock::now() + Heartbeat::kInterval;
    handle_events(xcb_poll_for_queued_event);
    damaged_ |= cursor() != shown_cursor_;
  }

  // A server that is stopped or grabbed sends no more than a still screen does.
  void ping() {
    display_->sync();
    ping_at_ = Clock::now() + Heartbeat::kInterval;
    handle_events(xcb_poll_for_queued_event);
  }

  bool picture_changed() const { return damaged_ || target_->needs_frame(); }

  TimePoint next_look() const {
    if (opened_at_) return *opened_at_ + target_->settling_time();
    if (picture_changed()) return rest_until_;
    return pointer_ ? std::max(rest_until_, pointer_->due()) : kNever;
  }

  // Gives nothing if neither the picture nor the cursor turns out to have changed.
  std::optional<Grab> look() {
    const TimePoint now = Clock::now();
    opened_at_.reset();
    lacks_frame_ = false;
    ping_at_ = now + Heartbeat::kInterval;
    if (!picture_changed()) {
      follow_pointer(now);
      if (cursor() == shown_cursor_) return rest(now);
    }
    damaged_ = !display_->extensions().damage;
    target_->begin_frame();
    copier_->begin();
    follow_pointer(now);
    Grab grab = copier_->finish();

    // A resize before the copy has its event before the reply.
    if (handle_events(xcb_poll_for_queued_event)) return std::nullopt;
    target_->finish_frame(grab);
    grab.cursor = cursor();
    grab.time = now;
    if (grab.damage.empty() && grab.cursor == shown_cursor_) return rest(now);
    shown_cursor_ = grab.cursor;
    return grab;
  }

  std::nullopt_t rest(TimePoint now) {
    rest_until_ = now + kRestAfterNothing;
    handle_events(xcb_poll_for_queued_event);
    return std::nullopt;
  }

  void follow_pointer(TimePoint now) {
    if (!pointer_) return;
    pointer_->ask(now);
    pointer_->collect(now);
  }

  Cursor cursor() const {
    return pointer_ ? pointer_->cursor(*target_, copier_->placement().area) : Cursor{};
  }

  // Leaves no event queued, since the socket would not wake us for a queued event. Returns true if the copier
  // was replaced.
  bool handle_events(xcb_generic_event_t* (*poll)(xcb_connection_t*)) {
    bool replaced = false;
    for (;;) {
      bool moved = false;
      int error_code = 0;
      for (; const Owned<xcb_generic_event_t> event{poll(display_->get())};
           poll = xcb_poll_for_queued_event) {
        if (event->response_type == 0) error_code = reinterpret_cast<xcb_generic_error_t&>(*event).error_code;
        damaged_ |= Copier::announces_damage(*display_, *event) && !copier_->has_taken(*event);
        moved |= target_->handle(*event);
        if (pointer_) pointer_->handle(*event);
      }
      display_->check_connection();
      // If the target has caused the error, the target knows the better reason.
      if (moved || error_code) replaced |= relocate();
      if (error_code) throw lost(fmt::format("the X server refused a request with error {}", error_code));
      if (!moved) return replaced;
    }
  }

  bool relocate() {
    const Placement placement = target_->locate();
    if (pointer_) pointer_->ask_soon();
    if (copier_ && copier_->placement() == placement) return false;
    check_output_size(placement.area.size(), options_);
    copier_.emplace(*display_, target_->window(), placement);
    damaged_ = true;
    lacks_frame_ = true;
    return true;
  }

  std::unique_ptr<Display> display_;
  std::unique_ptr<Target> target_;
  CaptureOptions options_;
  Log log_;
  Waiter waiter_;
  WakeEvent interruption_;
  std::optional<Pointer> pointer_;
  std::optional<Copier> copier_;

  std::optional<TimePoint> opened_at_ = Clock::now();  // until the first look
  TimePoint rest_until_;
  TimePoint ping_at_ = kNever;
  bool damaged_ = false;
  bool lacks_frame_ = false;  // The copier is new.
  Cursor shown_cursor_;
};

}  // namespace

std::unique_ptr<Source> make_source(std::unique_ptr<Display> display, std::unique_ptr<Target> target,
                                    const SourceRequest& request) {
  return std::make_unique<X11Source>(std::move(display), std::move(target), request);
}

}  // namespace framewire::x11
