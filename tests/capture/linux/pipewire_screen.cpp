#include "capture/linux/pipewire_screen.hpp"

#include <pipewire/pipewire.h>
#include <spa/param/video/format-utils.h>

#include <array>
#include <atomic>
#include <mutex>
#include <stdexcept>

#include "base/handle.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr int kDamageRects = 8;

int stride_px(Size size) { return size.width + 5; }

struct Builder {
  Builder() { spa_pod_builder_init(&pods, memory.data(), sizeof memory); }

  template <typename... Properties>
  const spa_pod* object(std::uint32_t type, std::uint32_t id, Properties... properties) {
    spa_pod_frame frame{};
    spa_pod_builder_push_object(&pods, &frame, type, id);
    spa_pod_builder_add(&pods, properties..., 0);
    return static_cast<const spa_pod*>(spa_pod_builder_pop(&pods, &frame));
  }
  const spa_pod* meta(int type, int bytes) {
    return object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id(type),
                  SPA_PARAM_META_size, SPA_POD_Int(bytes));
  }
  const spa_pod* format(Size size) {
    spa_video_info_raw info{
        .format = SPA_VIDEO_FORMAT_RGBx,
        .size = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)},
        .framerate = {0, 1}};
    return spa_format_video_raw_build(&pods, SPA_PARAM_EnumFormat, &info);
  }

  std::array<std::uint64_t, 128> memory{};
  spa_pod_builder pods{};
};

}  // namespace

struct PipeWireScreen::Impl {
  void lock() const { pw_thread_loop_lock(loop.get()); }
  void unlock() const { pw_thread_loop_unlock(loop.get()); }

  void on_format(const spa_pod& pod) {
    spa_video_info_raw info{};
    spa_format_video_raw_parse(&pod, &info);
    agreed = {static_cast<int>(info.size.width), static_cast<int>(info.size.height)};
    const int stride_bytes = 4 * stride_px(agreed);
    Builder builder;
    std::array parameters{builder.object(SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
                                         SPA_PARAM_BUFFERS_buffers, SPA_POD_Int(4), SPA_PARAM_BUFFERS_blocks,
                                         SPA_POD_Int(1), SPA_PARAM_BUFFERS_stride, SPA_POD_Int(stride_bytes),
                                         SPA_PARAM_BUFFERS_size, SPA_POD_Int(stride_bytes * agreed.height)),
                          builder.meta(SPA_META_Header, sizeof(spa_meta_header)),
                          builder.meta(SPA_META_VideoDamage, kDamageRects * sizeof(spa_meta_region))};
    pw_stream_update_params(stream.get(), parameters.data(), parameters.size());
  }

  // As a display's refresh.
  void on_tick() {
    if (pw_stream_get_state(stream.get(), nullptr) != PW_STREAM_STATE_STREAMING) return;
    pw_buffer* buffer =
        !unsent.empty() && agreed == picture.size() ? pw_stream_dequeue_buffer(stream.get()) : nullptr;
    if (!buffer) return;
    fill(*buffer->buffer);
    pw_stream_queue_buffer(stream.get(), buffer);
  }

  void fill(spa_buffer& buffer) {
    const MutableImageView to{static_cast<Pixel*>(buffer.datas[0].data), stride_px(agreed), agreed};
    for (int y = 0; y < agreed.height; ++y) {
      for (int x = 0; x < agreed.width; ++x) to.row(y)[x] = __builtin_bswap32(picture.view().row(y)[x] << 8);
    }
    *buffer.datas[0].chunk = {.size = buffer.datas[0].maxsize, .stride = 4 * stride_px(agreed)};
    *static_cast<spa_meta_header*>(spa_buffer_find_meta(&buffer, SPA_META_Header)->data) = {.seq =
                                                                                                ++sequence};
    auto* damage = static_cast<spa_meta_region*>(spa_buffer_find_meta(&buffer, SPA_META_VideoDamage)->data);
    for (const Rect rect : std::exchange(unsent, {}).simplified(kDamageRects - 1)) {
      *damage++ = {{{rect.x, rect.y},
                    {static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)}}};
    }
    *damage = {};
  }

  Image picture;
  Region unsent;
  Size agreed;
  std::uint64_t sequence = 0;
  std::atomic<std::uint32_t> node = SPA_ID_INVALID;
  Handle<pw_thread_loop, pw_thread_loop_destroy> loop;
  Handle<pw_stream, pw_stream_destroy> stream;
};

PipeWireScreen::PipeWireScreen(Size size) : impl_(std::make_unique<Impl>()) {
  static constexpr pw_stream_events kEvents{
      .version = PW_VERSION_STREAM_EVENTS,
      .state_changed =
          [](void* data, pw_stream_state, pw_stream_state state, const char*) {
            Impl& self = *static_cast<Impl*>(data);
            if (state == PW_STREAM_STATE_PAUSED) self.node = pw_stream_get_node_id(self.stream.get());
            self.unsent = rect_of(self.picture.size());
          },
      .param_changed =
          [](void* self, std::uint32_t id, const spa_pod* pod) {
            if (id == SPA_PARAM_Format && pod) static_cast<Impl*>(self)->on_format(*pod);
          }};

  Impl& self = *impl_;
  self.picture = solid_image(size, 0);
  pw_init(nullptr, nullptr);
  self.loop.reset(pw_thread_loop_new("screen", nullptr));
  pw_loop* const loop = pw_thread_loop_get_loop(self.loop.get());
  self.stream.reset(pw_stream_new_simple(
      loop, "screen", pw_properties_new(PW_KEY_MEDIA_CLASS, "Video/Source", nullptr), &kEvents, &self));
  Builder builder;
  const spa_pod* format = builder.format(size);
  pw_stream_connect(self.stream.get(), PW_DIRECTION_OUTPUT, PW_ID_ANY,
                    static_cast<pw_stream_flags>(PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS), &format,
                    1);
  const auto on_tick = [](void* data, std::uint64_t) { static_cast<Impl*>(data)->on_tick(); };
  timespec period{0, 7'000'000};
  pw_loop_update_timer(loop, pw_loop_add_timer(loop, +on_tick, &self), &period, &period, false);
  pw_thread_loop_start(self.loop.get());
  if (!wait_until([&] { return self.node != SPA_ID_INVALID; }))
    throw std::runtime_error("PipeWire made no node");
}

PipeWireScreen::~PipeWireScreen() { pw_thread_loop_stop(impl_->loop.get()); }

std::uint32_t PipeWireScreen::node() const { return impl_->node; }

void PipeWireScreen::show(ImageView picture, const Region& changed) {
  Impl& self = *impl_;
  const std::lock_guard guard(self);
  const bool resized = picture.size != self.picture.size();
  self.picture = copy_of(picture);
  self.unsent |= changed;
  if (!resized) return;
  Builder builder;
  const spa_pod* format = builder.format(picture.size);
  pw_stream_update_params(self.stream.get(), &format, 1);
}

}  // namespace framewire::test
