#include <screencopy.h>

#include <utility>

#include "platform/linux/common/failure.hpp"
#include "platform/linux/wayland/copier.hpp"

namespace framewire::wayland {
namespace {

// This is the first version that reports damage.
constexpr std::uint32_t kScreencopyVersion = 2;

class ScreencopyCopier : public Copier {
 public:
  ScreencopyCopier(const Compositor& compositor, const Compositor::Output& output, bool with_cursor)
      : output_(output),
        with_cursor_(with_cursor),
        manager_(compositor.bind(zwlr_screencopy_manager_v1_interface, kScreencopyVersion,
                                 zwlr_screencopy_manager_v1_destroy)),
        buffers_(compositor.shm()),
        next_(make_frame()) {}

  void request() override {
    if (copying_ || !next_->layout || next_->failed) return;
    next_->buffer = buffers_.acquire(*next_->layout);
    const auto copy = first_ ? zwlr_screencopy_frame_v1_copy : zwlr_screencopy_frame_v1_copy_with_damage;
    copy(next_->proxy.get(), next_->buffer->proxy);
    copying_ = std::exchange(next_, make_frame());
  }

  std::optional<Copy> take() override {
    if (next_->failed || (copying_ && copying_->failed)) throw hidden("the monitor is off");
    if (!copying_ || !copying_->ready) return std::nullopt;
    const std::unique_ptr<Frame> frame = std::move(copying_);
    const Size size = frame->layout->size;
    // Hyprland hands over a buffer that it has already turned, which shows only in its size.
    Orientation orientation = size == output_.mode ? output_.orientation : Orientation{};
    if (std::exchange(first_, false)) frame->damage.clear();
    if (frame->y_inverted) {
      orientation.reverse_rows = !orientation.reverse_rows;
      // The protocol does not say whether the damage is inverted too.
      for (const Rect rect : std::vector(frame->damage)) {
        frame->damage.push_back({rect.x, size.height - rect.bottom(), rect.width, rect.height});
      }
    }
    return CopyBuffers::finish(std::move(frame->buffer), orientation, frame->damage, *frame->ready);
  }

  const char* protocol() const override { return "wlr-screencopy"; }

 private:
  // The protocol makes an object for each copy, and that object's events fill this structure in.
  struct Frame {
    Proxy<zwlr_screencopy_frame_v1> proxy;
    std::optional<CopyBuffers::Layout> layout;
    std::shared_ptr<CopyBuffers::ShmBuffer> buffer;
    std::vector<Rect> damage;
    bool y_inverted = false;
    bool failed = false;
    std::optional<TimePoint> ready;
  };

  std::unique_ptr<Frame> make_frame() const {
    using Object = zwlr_screencopy_frame_v1;
    using Word = std::uint32_t;
    static constexpr zwlr_screencopy_frame_v1_listener kListener{
        .buffer =
            [](void* frame, Object*, Word format, Word width, Word height, Word stride_bytes) {
              static_cast<Frame*>(frame)->layout = {
                  format, {bounded(width), bounded(height)}, bounded(stride_bytes)};
            },
        .flags =
            [](void* frame, Object*, Word flags) {
              static_cast<Frame*>(frame)->y_inverted = flags & ZWLR_SCREENCOPY_FRAME_V1_FLAGS_Y_INVERT;
            },
        .ready =
            [](void* frame, Object*, Word, Word seconds, Word nanoseconds) {
              static_cast<Frame*>(frame)->ready = presentation_time(seconds, nanoseconds);
            },
        .failed = [](void* frame, Object*) { static_cast<Frame*>(frame)->failed = true; },
        .damage =
            [](void* frame, Object*, Word x, Word y, Word width, Word height) {
              static_cast<Frame*>(frame)->damage.push_back(
                  {bounded(x), bounded(y), bounded(width), bounded(height)});
            }};

    auto frame = std::make_unique<Frame>();
    frame->proxy =
        own(zwlr_screencopy_manager_v1_capture_output(manager_.get(), with_cursor_, output_.proxy.get()),
            zwlr_screencopy_frame_v1_destroy);
    zwlr_screencopy_frame_v1_add_listener(frame->proxy.get(), &kListener, frame.get());
    return frame;
  }

  const Compositor::Output& output_;
  bool with_cursor_;
  bool first_ = true;
  // Each output has a manager of its own, since niri serves a manager's copies in turn: a still output would
  // hold up the rest.
  Proxy<zwlr_screencopy_manager_v1> manager_;
  CopyBuffers buffers_;
  std::unique_ptr<Frame> copying_;
  std::unique_ptr<Frame> next_;  // Made ahead, so that no round trip lies between one copy and the next.
};

}  // namespace

bool offers_screencopy(const Compositor& compositor) {
  return compositor.offers(zwlr_screencopy_manager_v1_interface, kScreencopyVersion);
}

std::unique_ptr<Copier> make_screencopy_copier(const Compositor& compositor, const Compositor::Output& output,
                                               bool with_cursor) {
  return std::make_unique<ScreencopyCopier>(compositor, output, with_cursor);
}

}  // namespace framewire::wayland
