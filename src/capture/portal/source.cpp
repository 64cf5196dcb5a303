#include "capture/portal/source.hpp"

#include <poll.h>

#include <algorithm>
#include <utility>

#include "capture/portal/stream.hpp"
#include "capture/target.hpp"

namespace framewire::portal {
namespace {

constexpr Duration kFormatPatience = 5s;
constexpr Duration kFirstPicturePatience = 200ms;
constexpr Duration kLongestPicturePatience = 5s;
constexpr Duration kShortestRest = 50ms;
// One ending is reported over three connections, in any order.
constexpr Duration kEndingGrace = 500ms;

bool has_hung_up(const Descriptor& connection) {
  pollfd watched{connection.get(), POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

class PortalSource : public Source {
 public:
  PortalSource(Share share, const SourceRequest& request)
      : share_(std::move(share)),
        session_(*share_.session),
        options_(request.options),
        waiter_(request.stop),
        stream_(session_.open_pipewire(), share_.node, options_.max_fps) {
    // The rate is asked for once, right after opening.
    const TimePoint deadline = Clock::now() + kFormatPatience;
    for (bool agreed = false; !agreed && wait(deadline);) {
      visit([&](const Stream::State& state) {
        agreed = state.max_fps.has_value();
        refresh_hz_ = state.max_fps.value_or(0);
      });
    }
  }

  std::optional<Grab> next(TimePoint deadline) override {
    std::optional<Grab> grab;
    while (true) {
      bool has_picture = false;
      visit([&](Stream::State& state) {
        has_picture = !resting_ && state.reception.picture();
        if (has_picture) grab = take(state.reception);
        may_be_stale_ |= std::exchange(state.fell_behind, false);
      });
      if (grab || (has_picture && !may_be_stale_)) stop_asking_for_frames();
      if (!has_picture || may_be_stale_) ask_for_frame();
      if (grab || waiter_.stopped()) break;
      const bool woken = wait(std::min(deadline, ask_for_frame_at_));
      if (!woken && ask_for_frame_at_ >= deadline) break;
    }
    if (grab && share_.on_first_picture) std::exchange(share_.on_first_picture, nullptr)();
    return grab;
  }

  SourceInfo info() const override { return {.refresh_hz = refresh_hz_, .wait_method = "PipeWire buffers"}; }

  bool suspend() override {
    rest_until({});
    pool_.reset();
    return true;
  }

 private:
  bool wait(TimePoint deadline) {
    return waiter_.wait(deadline, stream_.descriptor(), session_.bus().descriptor());
  }

  // A picture is lost if it is sent before our end of the link runs, or while we are behind, and a still
  // screen sends no other. But compositors send one whenever the stream resumes.
  void ask_for_frame() {
    const TimePoint now = Clock::now();
    if (ask_for_frame_at_ == kNever) ask_for_frame_at_ = now + picture_patience_;
    if (now < ask_for_frame_at_) return;
    if (!std::exchange(resting_, false)) return rest_until(now + kShortestRest);
    stream_.set_active(true);
    ask_for_frame_at_ = now + picture_patience_;
    picture_patience_ = std::min(2 * picture_patience_, kLongestPicturePatience);
  }

  void stop_asking_for_frames() {
    ask_for_frame_at_ = kNever;
    picture_patience_ = kFirstPicturePatience;
  }

  void rest_until(TimePoint time) {
    stream_.set_active(false);
    resting_ = true;
    may_be_stale_ = false;
    ask_for_frame_at_ = time;
  }

  // Throws once the share is over.
  void visit(const std::function<void(Stream::State&)>& visitor) {
    session_.bus().dispatch();
    std::string failure;
    stream_.visit([&](Stream::State& state) {
      failure = state.failure;
      if (failure.empty()) visitor(state);
    });
    if (!failure.empty() || session_.closed() || session_.portal_gone()) throw explain_ending(failure);
  }

  // The portal closes the session both when the user stops it and when something dies. Only the second may be
  // taken up again.
  SourceFailure explain_ending(const std::string& stream_failure) {
    session_.bus().dispatch_until([this] { return session_.portal_gone(); }, Clock::now() + kEndingGrace);
    if (session_.portal_gone() || std::ranges::any_of(share_.service_sockets, has_hung_up)) {
      return lost("the compositor, the portal or PipeWire went away");
    }
    if (!session_.closed()) return lost("the PipeWire stream broke off: " + stream_failure);
    return ended(options_.window.empty() ? "the screen share was stopped"
                                         : "the window was closed, or its share was stopped");
  }

  std::optional<Grab> take(Reception& reception) {
    const std::optional<RawPicture>& picture = reception.picture();
    if (!picture) return std::nullopt;
    const Rect area = select_region(picture->upright_size(), options_);
    Region damage = (reception.take_damage() & area).translated(-area.origin());
    if (!pool_ || pool_->size() != area.size()) {
      pool_.emplace(area.size());
      damage = rect_of(area.size());
    }
    Cursor cursor = reception.cursor();
    if (cursor.shape) cursor.position = cursor.position - area.origin();
    if (damage.empty() && cursor == shown_cursor_) return std::nullopt;
    shown_cursor_ = cursor;

    pool_->add_damage(damage);
    const std::shared_ptr<Buffer> buffer = pool_->acquire();
    for (const Rect rect : buffer->stale)
      picture->draw(rect.origin() + area.origin(), buffer->pixels.crop(rect));
    buffer->stale = {};
    const TimePoint time = damage.empty() ? Clock::now() : reception.time();
    return Grab{.pixels = buffer->pixels, .buffer = buffer, .damage = damage, .cursor = cursor, .time = time};
  }

  Share share_;
  Session& session_;
  CaptureOptions options_;
  Waiter waiter_;
  Stream stream_;
  double refresh_hz_ = 0;
  bool resting_ = false;
  bool may_be_stale_ = false;  // The newest picture that came may not be the newest there is.
  TimePoint ask_for_frame_at_ = kNever;
  Duration picture_patience_ = kFirstPicturePatience;
  std::optional<BufferPool> pool_;
  Cursor shown_cursor_;
};

}  // namespace

std::unique_ptr<Source> make_source(Share share, const SourceRequest& request) {
  return std::make_unique<PortalSource>(std::move(share), request);
}

}  // namespace framewire::portal
