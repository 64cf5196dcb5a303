#include "capture/portal/stream.hpp"

#include <fcntl.h>
#include <pipewire/pipewire.h>
#include <spa/param/video/format-utils.h>
#include <sys/eventfd.h>

#include <array>
#include <cmath>
#include <mutex>
#include <utility>

#include "capture/portal/library.hpp"

namespace framewire::portal {
namespace {

// We keep one, and PipeWire loses a frame whose buffer came back only a moment ago.
constexpr int kLeastBuffers = 4;

struct PipeWire : Library {
  PipeWire() : Library("PipeWire", {"libpipewire-0.3.so.0"}) {}

  FRAMEWIRE_IMPORT(pw_init);
  FRAMEWIRE_IMPORT(pw_thread_loop_new);
  FRAMEWIRE_IMPORT(pw_thread_loop_destroy);
  FRAMEWIRE_IMPORT(pw_thread_loop_get_loop);
  FRAMEWIRE_IMPORT(pw_thread_loop_start);
  FRAMEWIRE_IMPORT(pw_thread_loop_stop);
  FRAMEWIRE_IMPORT(pw_thread_loop_lock);
  FRAMEWIRE_IMPORT(pw_thread_loop_unlock);
  FRAMEWIRE_IMPORT(pw_context_new);
  FRAMEWIRE_IMPORT(pw_context_destroy);
  FRAMEWIRE_IMPORT(pw_context_connect_fd);
  FRAMEWIRE_IMPORT(pw_properties_new);
  FRAMEWIRE_IMPORT(pw_stream_new);
  FRAMEWIRE_IMPORT(pw_stream_destroy);
  FRAMEWIRE_IMPORT(pw_stream_add_listener);
  FRAMEWIRE_IMPORT(pw_stream_connect);
  FRAMEWIRE_IMPORT(pw_stream_update_params);
  FRAMEWIRE_IMPORT(pw_stream_set_active);
  FRAMEWIRE_IMPORT(pw_stream_dequeue_buffer);
  FRAMEWIRE_IMPORT(pw_stream_queue_buffer);
};

// Builds the parameters that are sent to PipeWire. They last as long as this does.
class Parameters {
 public:
  Parameters() { spa_pod_builder_init(&builder_, memory_.data(), sizeof memory_); }

  // With no modifier named, the compositor uses ordinary memory.
  const spa_pod* formats(double max_fps) {
    const spa_rectangle usual{1920, 1080}, smallest{1, 1}, largest{kMaxSide, kMaxSide};
    const spa_fraction variable{0, 1}, fastest{1000, 1};
    const spa_fraction cap{max_fps > 0 ? static_cast<std::uint32_t>(std::ceil(max_fps)) : fastest.num, 1};
    return object(SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat,                //
                  SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),      //
                  SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),  //
                  SPA_FORMAT_VIDEO_format,
                  SPA_POD_CHOICE_ENUM_Id(5, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRx,
                                         SPA_VIDEO_FORMAT_BGRA, SPA_VIDEO_FORMAT_RGBx, SPA_VIDEO_FORMAT_RGBA),
                  SPA_FORMAT_VIDEO_size, SPA_POD_CHOICE_RANGE_Rectangle(&usual, &smallest, &largest),
                  SPA_FORMAT_VIDEO_framerate, SPA_POD_CHOICE_RANGE_Fraction(&variable, &variable, &fastest),
                  SPA_FORMAT_VIDEO_maxFramerate, SPA_POD_CHOICE_RANGE_Fraction(&cap, &variable, &cap));
  }

  std::array<const spa_pod*, 6> buffers() {
    constexpr int kRegion = sizeof(spa_meta_region);
    const auto cursor = [](int side) {
      return static_cast<int>(sizeof(spa_meta_cursor) + sizeof(spa_meta_bitmap)) + 4 * side * side;
    };
    return {object(SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,                            //
                   SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int(8, kLeastBuffers, 16),  //
                   SPA_PARAM_BUFFERS_dataType,
                   SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd | 1 << SPA_DATA_MemPtr)),
            meta(SPA_META_Header, sizeof(spa_meta_header)),
            meta(SPA_META_VideoCrop, kRegion),
            meta(SPA_META_VideoTransform, sizeof(spa_meta_videotransform)),
            meta(SPA_META_VideoDamage, 16 * kRegion, kRegion, 256 * kRegion),
            meta(SPA_META_Cursor, cursor(64), cursor(1), cursor(1024))};
  }

 private:
  template <typename... Properties>
  const spa_pod* object(std::uint32_t type, std::uint32_t id, Properties... properties) {
    spa_pod_frame frame{};
    spa_pod_builder_push_object(&builder_, &frame, type, id);
    spa_pod_builder_add(&builder_, properties..., 0);
    return static_cast<const spa_pod*>(spa_pod_builder_pop(&builder_, &frame));
  }
  const spa_pod* meta(int type, int bytes) {
    return object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id(type),
                  SPA_PARAM_META_size, SPA_POD_Int(bytes));
  }
  const spa_pod* meta(int type, int usual_bytes, int least_bytes, int most_bytes) {
    return object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id(type),
                  SPA_PARAM_META_size, SPA_POD_CHOICE_RANGE_Int(usual_bytes, least_bytes, most_bytes));
  }

  std::array<std::uint64_t, 256> memory_{};
  spa_pod_builder builder_{};
};

template <typename T>
std::shared_ptr<T> own(T* object, void (*destroy)(T*)) {
  if (!object) throw unavailable("PipeWire's client library cannot start: check its installation");
  return {object, destroy};
}

}  // namespace

class Stream::Impl {
 public:
  Impl(const Descriptor& remote, std::uint32_t node, double max_fps) {
    if (!changed_event_) throw system_failure("cannot make an event");
    api_.pw_init(nullptr, nullptr);
    loop_ = own(api_.pw_thread_loop_new("framewire", nullptr), api_.pw_thread_loop_destroy);
    context_ = own(api_.pw_context_new(api_.pw_thread_loop_get_loop(loop_.get()), nullptr, 0),
                   api_.pw_context_destroy);
    // The context owns the core, and the core its descriptor.
    pw_core* core =
        api_.pw_context_connect_fd(context_.get(), fcntl(remote.get(), F_DUPFD_CLOEXEC, 0), nullptr, 0);
    if (!core) throw lost("cannot connect to PipeWire");
    // When our stream goes, no session manager may link us to another one, such as a camera.
    pw_properties* properties =
        api_.pw_properties_new(PW_KEY_MEDIA_TYPE, "Video", PW_KEY_MEDIA_CATEGORY, "Capture",
                               PW_KEY_MEDIA_ROLE, "Screen", PW_KEY_NODE_DONT_RECONNECT, "true", nullptr);
    stream_ = own(api_.pw_stream_new(core, "framewire", properties), api_.pw_stream_destroy);
    api_.pw_stream_add_listener(stream_.get(), &listener_, &kEvents, this);

    Parameters parameters;
    const spa_pod* formats = parameters.formats(max_fps);
    const auto flags = static_cast<pw_stream_flags>(PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_MAP_BUFFERS);
    if (api_.pw_stream_connect(stream_.get(), PW_DIRECTION_INPUT, node, flags, &formats, 1) < 0 ||
        api_.pw_thread_loop_start(loop_.get()) < 0) {
      throw lost("cannot connect to the PipeWire stream");
    }
  }
  ~Impl() {
    api_.pw_thread_loop_stop(loop_.get());
    give_back();
  }

  // PipeWire's thread holds this lock in every callback.
  void lock() { api_.pw_thread_loop_lock(loop_.get()); }
  void unlock() { api_.pw_thread_loop_unlock(loop_.get()); }

  int descriptor() const { return changed_event_.get(); }

  void visit(const std::function<void(State&)>& visitor) {
    const std::lock_guard guard(*this);
    eventfd_t count = 0;
    eventfd_read(changed_event_.get(), &count);
    visitor(state_);
  }

  void set_active(bool active) {
    const std::lock_guard guard(*this);
    drop_picture();
    api_.pw_stream_set_active(stream_.get(), active);
  }

 private:
  static const pw_stream_events kEvents;

  void on_state(pw_stream_state state, const char* error) {
    if (state == PW_STREAM_STATE_ERROR) fail(error ? error : "it failed");
    if (state == PW_STREAM_STATE_UNCONNECTED) fail("it was disconnected");
  }

  void on_format(const spa_pod& pod) {
    spa_video_info_raw info{};
    spa_format_video_raw_parse(&pod, &info);
    const Size size{static_cast<int>(info.size.width), static_cast<int>(info.size.height)};
    const std::optional<PackedFormat> format = packed_format(info.format);
    if (!format || !is_valid(size)) return fail("its format is not one that was offered");
    drop_picture();
    state_.reception.set_format(size, *format);
    const spa_fraction rate = info.max_framerate.num > 0 ? info.max_framerate : info.framerate;
    state_.max_fps = rate.denom > 0 ? 1.0 * rate.num / rate.denom : 0;

    Parameters parameters;
    auto buffers = parameters.buffers();
    api_.pw_stream_update_params(stream_.get(), buffers.data(), buffers.size());
    announce();
  }

  void on_buffers() {
    for (int count = 1; pw_buffer* buffer = api_.pw_stream_dequeue_buffer(stream_.get()); ++count) {
      state_.fell_behind |= count > kLeastBuffers - 2;
      const bool needed = state_.reception.add(*buffer->buffer);
      give_back();
      held_ = buffer;
      if (!needed) give_back();
    }
    announce();
  }

  void on_buffer_removed(const pw_buffer* buffer) {
    if (buffer != held_) return;
    held_ = nullptr;
    state_.reception.drop_picture();
  }

  void drop_picture() {
    state_.reception.drop_picture();
    give_back();
  }

  void give_back() {
    if (held_) api_.pw_stream_queue_buffer(stream_.get(), std::exchange(held_, nullptr));
  }

  void fail(const std::string& reason) {
    if (state_.failure.empty()) state_.failure = reason;
    announce();
  }

  void announce() { eventfd_write(changed_event_.get(), 1); }

  PipeWire api_;
  Descriptor changed_event_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  State state_;
  pw_buffer* held_ = nullptr;
  spa_hook listener_{};
  std::shared_ptr<pw_thread_loop> loop_;
  std::shared_ptr<pw_context> context_;
  std::shared_ptr<pw_stream> stream_;
};

const pw_stream_events Stream::Impl::kEvents{
    .version = PW_VERSION_STREAM_EVENTS,
    .state_changed = [](void* self, pw_stream_state, pw_stream_state state,
                        const char* error) { static_cast<Impl*>(self)->on_state(state, error); },
    .param_changed =
        [](void* self, std::uint32_t id, const spa_pod* pod) {
          if (id == SPA_PARAM_Format && pod) static_cast<Impl*>(self)->on_format(*pod);
        },
    .remove_buffer = [](void* self,
                        pw_buffer* buffer) { static_cast<Impl*>(self)->on_buffer_removed(buffer); },
    .process = [](void* self) { static_cast<Impl*>(self)->on_buffers(); }};

void check_pipewire_is_installed() { const PipeWire loaded; }

Stream::Stream(const Descriptor& remote, std::uint32_t node, double max_fps)
    : impl_(std::make_unique<Impl>(remote, node, max_fps)) {}
Stream::~Stream() = default;

int Stream::descriptor() const { return impl_->descriptor(); }
void Stream::visit(const std::function<void(State&)>& visitor) { impl_->visit(visitor); }
void Stream::set_active(bool active) { impl_->set_active(active); }

}  // namespace framewire::portal
