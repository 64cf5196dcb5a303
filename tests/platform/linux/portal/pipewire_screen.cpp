#include "platform/linux/portal/pipewire_screen.hpp"

#include <pipewire/pipewire.h>
#include <spa/param/video/format-utils.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <stdexcept>

#include "base/handle.hpp"
#include "os/posix/shared_memory.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr int kDamageRects = 8;
constexpr int kOffsetBytes = 64;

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
  const spa_pod* format(Size size, std::uint32_t least_fps, std::uint32_t refresh_hz,
                        const std::vector<std::uint64_t>& modifiers, bool fixated) {
    const spa_rectangle sides{static_cast<std::uint32_t>(size.width),
                              static_cast<std::uint32_t>(size.height)};
    const spa_fraction variable{0, 1}, least{least_fps, 1}, most{refresh_hz, 1};
    spa_pod_frame frame{};
    spa_pod_builder_push_object(&pods, &frame, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
    spa_pod_builder_add(&pods, SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),  //
                        SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),     //
                        SPA_FORMAT_VIDEO_format,
                        SPA_POD_Id(modifiers.empty() ? SPA_VIDEO_FORMAT_RGBx : SPA_VIDEO_FORMAT_BGRx),
                        SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&sides),         //
                        SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&variable),  //
                        SPA_FORMAT_VIDEO_maxFramerate, SPA_POD_CHOICE_RANGE_Fraction(&most, &least, &most),
                        0);
    if (!modifiers.empty()) add_modifiers(modifiers, fixated);
    return static_cast<const spa_pod*>(spa_pod_builder_pop(&pods, &frame));
  }
  void add_modifiers(const std::vector<std::uint64_t>& modifiers, bool fixated) {
    spa_pod_builder_prop(&pods, SPA_FORMAT_VIDEO_modifier,
                         SPA_POD_PROP_FLAG_MANDATORY | (fixated ? 0 : SPA_POD_PROP_FLAG_DONT_FIXATE));
    spa_pod_frame choice{};
    if (!fixated) spa_pod_builder_push_choice(&pods, &choice, SPA_CHOICE_Enum, 0);
    spa_pod_builder_long(&pods, static_cast<std::int64_t>(modifiers.front()));
    if (fixated) return;
    for (const std::uint64_t modifier : modifiers)
      spa_pod_builder_long(&pods, static_cast<std::int64_t>(modifier));
    spa_pod_builder_pop(&pods, &choice);
  }

  std::array<std::uint64_t, 256> memory{};
  spa_pod_builder pods{};
};

}  // namespace

struct PipeWireScreen::Impl {
  struct Allocation {
    explicit Allocation(std::size_t size_bytes) : memory(size_bytes) {}

    SharedMemory memory;
    Descriptor file = memory.take_file();
  };

  void lock() const { pw_thread_loop_lock(loop.get()); }
  void unlock() const { pw_thread_loop_unlock(loop.get()); }

  std::vector<const spa_pod*> formats(Builder& builder, const std::vector<std::uint64_t>& picked) const {
    std::vector<const spa_pod*> list;
    const auto add = [&](const std::vector<std::uint64_t>& modifiers, bool fixated) {
      list.push_back(builder.format(picture.size(), options.least_fps, refresh_hz, modifiers, fixated));
    };
    if (!picked.empty()) add(picked, true);
    if (!options.modifiers.empty()) add(options.modifiers, false);
    add({}, false);
    return list;
  }

  void renegotiate(const std::vector<std::uint64_t>& picked = {}) const {
    Builder builder;
    std::vector<const spa_pod*> list = formats(builder, picked);
    pw_stream_update_params(stream.get(), list.data(), list.size());
  }

  void on_format(const spa_pod& pod) {
    const spa_pod_prop* modifier = spa_pod_find_prop(&pod, nullptr, SPA_FORMAT_VIDEO_modifier);
    if (modifier && (modifier->flags & SPA_POD_PROP_FLAG_DONT_FIXATE)) {
      const std::span common(static_cast<const std::uint64_t*>(SPA_POD_CHOICE_VALUES(&modifier->value)),
                             SPA_POD_CHOICE_N_VALUES(&modifier->value));
      return renegotiate({*std::ranges::find_first_of(options.modifiers, common)});
    }
    spa_video_info_raw info{};
    spa_format_video_raw_parse(&pod, &info);
    agreed = {static_cast<int>(info.size.width), static_cast<int>(info.size.height)};
    agreed_max_fps = 1.0 * info.max_framerate.num / info.max_framerate.denom;
    uses_dma_buf = modifier != nullptr;
    stalled = false;
    Builder builder;
    std::array parameters{
        builder.object(SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_buffers,
                       SPA_POD_Int(4), SPA_PARAM_BUFFERS_blocks, SPA_POD_Int(1), SPA_PARAM_BUFFERS_dataType,
                       SPA_POD_CHOICE_FLAGS_Int(1 << data_type())),
        builder.meta(SPA_META_Header, sizeof(spa_meta_header)),
        builder.meta(SPA_META_VideoDamage, kDamageRects * sizeof(spa_meta_region))};
    pw_stream_update_params(stream.get(), parameters.data(), parameters.size());
  }

  spa_data_type data_type() const { return uses_dma_buf ? SPA_DATA_DmaBuf : SPA_DATA_MemFd; }

  void allocate(spa_buffer& buffer) {
    const std::uint32_t size_bytes = kOffsetBytes + 4 * stride_px(agreed) * agreed.height;
    const Allocation& allocation = allocations.try_emplace(&buffer, size_bytes).first->second;
    spa_data& data = buffer.datas[0];
    data.type = data_type();
    data.flags = SPA_DATA_FLAG_READWRITE;
    data.fd = allocation.file.get();
    data.mapoffset = 0;
    data.maxsize = size_bytes;
  }

  // As a display's refresh, on a clock of its own, where every other one is a microsecond early.
  void on_tick() {
    ++ticks;
    if (pw_stream_get_state(stream.get(), nullptr) != PW_STREAM_STATE_STREAMING) return;
    if (animated) unsent = rect_of(picture.size());
    if (stalled || unsent.empty() || agreed != picture.size()) return;
    if (uses_dma_buf ? options.dma_buf_is_broken : options.direct_scanout) return;
    const double now_s = 1.0 * ticks / refresh_hz - (ticks % 2 == 0 ? 1e-6 : 0);
    if (agreed_max_fps > 0 && now_s - last_frame_s < 1 / agreed_max_fps) {
      ++counts.too_early;
      return;
    }
    pw_buffer* buffer = pw_stream_dequeue_buffer(stream.get());
    if (!buffer) return;
    last_frame_s = now_s;
    ++counts.frames;
    fill(*buffer->buffer);
    pw_stream_queue_buffer(stream.get(), buffer);
  }

  void fill(spa_buffer& buffer) {
    const MutableImageView to{reinterpret_cast<Pixel*>(allocations.at(&buffer).memory.data() + kOffsetBytes),
                              stride_px(agreed), agreed};
    for_each_point(to.bounds(), [&](Point place) {
      if (uses_dma_buf) {
        *to.at({place.x, agreed.height - 1 - place.y}) = *picture.view().at(place);
      } else {
        *to.at(place) = __builtin_bswap32(*picture.view().at(place) << 8);
      }
    });
    *buffer.datas[0].chunk = {.offset = kOffsetBytes,
                              .size = buffer.datas[0].maxsize - kOffsetBytes,
                              .stride = 4 * stride_px(agreed)};
    if (options.misplaces_damage) unsent = unsent.translated({0, agreed.height / 2});
    *static_cast<spa_meta_header*>(spa_buffer_find_meta(&buffer, SPA_META_Header)->data) = {.seq =
                                                                                                ++sequence};
    auto* damage = static_cast<spa_meta_region*>(spa_buffer_find_meta(&buffer, SPA_META_VideoDamage)->data);
    for (const Rect rect : std::exchange(unsent, {}).simplified(kDamageRects - 1)) {
      *damage++ = {{{rect.x, rect.y},
                    {static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)}}};
    }
    *damage = {};
  }

  Options options;
  std::uint32_t refresh_hz = 144;
  bool animated = false;
  bool stalled = false;
  Image picture;
  Region unsent;
  Size agreed;
  double agreed_max_fps = 0;
  bool uses_dma_buf = false;
  std::map<const spa_buffer*, Allocation> allocations;
  int ticks = 0;
  double last_frame_s = -1;
  Counts counts;
  std::uint64_t sequence = 0;
  std::atomic<std::uint32_t> node = SPA_ID_INVALID;
  Handle<pw_thread_loop, pw_thread_loop_destroy> loop;
  Handle<pw_stream, pw_stream_destroy> stream;
};

PipeWireScreen::PipeWireScreen(Size size, const Options& options) : impl_(std::make_unique<Impl>()) {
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
          },
      .add_buffer = [](void* self,
                       pw_buffer* buffer) { static_cast<Impl*>(self)->allocate(*buffer->buffer); },
      .remove_buffer =
          [](void* self, pw_buffer* buffer) { static_cast<Impl*>(self)->allocations.erase(buffer->buffer); }};

  Impl& self = *impl_;
  self.options = options;
  self.picture = solid_image(size, 0);
  pw_init(nullptr, nullptr);
  self.loop.reset(pw_thread_loop_new("screen", nullptr));
  pw_loop* const loop = pw_thread_loop_get_loop(self.loop.get());
  self.stream.reset(pw_stream_new_simple(
      loop, "screen", pw_properties_new(PW_KEY_MEDIA_CLASS, "Video/Source", nullptr), &kEvents, &self));
  Builder builder;
  std::vector<const spa_pod*> formats = self.formats(builder, {});
  pw_stream_connect(self.stream.get(), PW_DIRECTION_OUTPUT, PW_ID_ANY,
                    static_cast<pw_stream_flags>(PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_ALLOC_BUFFERS),
                    formats.data(), formats.size());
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
  if (resized) self.renegotiate();
}

void PipeWireScreen::set_refresh_hz(std::uint32_t refresh_hz) {
  const std::lock_guard guard(*impl_);
  impl_->refresh_hz = refresh_hz;
  impl_->last_frame_s = -1;
  impl_->renegotiate();
}

void PipeWireScreen::animate() {
  const std::lock_guard guard(*impl_);
  impl_->animated = true;
}

void PipeWireScreen::stall() {
  const std::lock_guard guard(*impl_);
  impl_->stalled = true;
}

PipeWireScreen::Counts PipeWireScreen::counts() const {
  const std::lock_guard guard(*impl_);
  return impl_->counts;
}

double PipeWireScreen::agreed_max_fps() const {
  const std::lock_guard guard(*impl_);
  return impl_->agreed_max_fps;
}

}  // namespace framewire::test
