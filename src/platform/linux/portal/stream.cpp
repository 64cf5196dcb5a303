#include "platform/linux/portal/stream.hpp"

#include <mutex>
#include <utility>

#include "platform/linux/portal/parameters.hpp"
#include "platform/linux/portal/pipewire.hpp"

namespace framewire::portal {

class Stream::Impl {
 public:
  Impl(const Descriptor& socket, std::uint32_t node, std::unique_ptr<DmaBufReader> reader, OnChange on_change)
      : node_(node),
        reader_(std::move(reader)),
        on_change_(std::move(on_change)),
        state_{.reception = Reception(reader_.get())},
        remote_(socket) {
    // When our stream goes, no session manager may link us to another one, such as a camera.
    pw_properties* properties = api().pw_properties_new(
        PW_KEY_MEDIA_TYPE, "Video", PW_KEY_MEDIA_CATEGORY, "Capture", PW_KEY_MEDIA_ROLE, "Screen",
        PW_KEY_NODE_DONT_RECONNECT, "true", "node.dont-fallback", "true", nullptr);
    stream_ =
        Remote::own(api().pw_stream_new(remote_.core(), "framewire", properties), api().pw_stream_destroy);
    api().pw_stream_add_listener(stream_.get(), &stream_listener_, &kStreamEvents, this);
    watch_node();
    remote_.start();
  }
  ~Impl() {
    remote_.stop();
    // Disconnecting would be reported as a failure.
    on_change_ = [](const State&) {};
    give_back();
    stream_.reset();
  }

  void visit(const std::function<void(State&)>& visitor) {
    const std::lock_guard guard(remote_);
    try {
      visitor(state_);
    } catch (const DmaBufFailure& failure) {
      fall_back(failure.what());
    }
  }

  void set_active(bool active) {
    const std::lock_guard guard(remote_);
    drop_picture();
    api().pw_stream_set_active(stream_.get(), active);
  }

  void renegotiate() {
    const std::lock_guard guard(remote_);
    offer_formats();
  }

  void give_up_dma_buf(const std::string& reason) {
    const std::lock_guard guard(remote_);
    fall_back(reason);
  }

 private:
  static const pw_stream_events kStreamEvents;

  static Impl& of(void* data) { return *static_cast<Impl*>(data); }
  const PipeWire& api() const { return remote_.api(); }

  // A format with no limit on its rate does not tell the monitor's rate. The compositor's offers do, so we
  // connect once the offers have come.
  void watch_node() {
    static constexpr pw_registry_events kRegistryEvents{
        .version = PW_VERSION_REGISTRY_EVENTS,
        .global_remove = [](void* data, std::uint32_t id) { of(data).on_global_removed(id); }};
    static constexpr pw_node_events kNodeEvents{
        .version = PW_VERSION_NODE_EVENTS,
        .param = [](void* data, int, std::uint32_t, std::uint32_t, std::uint32_t, const spa_pod* format) {
          if (format) of(data).on_offer(*format);
        }};
    static constexpr pw_core_events kCoreEvents{
        .version = PW_VERSION_CORE_EVENTS, .done = [](void* data, std::uint32_t id, int sequence) {
          if (id == PW_ID_CORE && sequence == of(data).offers_sequence_) of(data).connect();
        }};

    pw_registry* const registry = pw_core_get_registry(remote_.core(), PW_VERSION_REGISTRY, 0);
    pw_registry_add_listener(registry, &registry_listener_, &kRegistryEvents, this);
    auto* const node =
        static_cast<pw_node*>(pw_registry_bind(registry, node_, PW_TYPE_INTERFACE_Node, PW_VERSION_NODE, 0));
    pw_node_add_listener(node, &node_listener_, &kNodeEvents, this);
    std::uint32_t offers = SPA_PARAM_EnumFormat;
    pw_node_subscribe_params(node, &offers, 1);
    pw_core_add_listener(remote_.core(), &core_listener_, &kCoreEvents, this);
    offers_sequence_ = pw_core_sync(remote_.core(), PW_ID_CORE, 0);
  }

  void on_offer(const spa_pod& format) {
    const OfferedRate rate = parse_offered_rate(format);
    if (rate.refresh_hz == 0) return;
    offered_rate_ = rate;
    if (state_.refresh_hz) update_rate();
  }

  void update_rate() { state_.refresh_hz = agreed_max_fps_ > 0 ? agreed_max_fps_ : offered_rate_.refresh_hz; }

  void on_global_removed(std::uint32_t id) {
    if (id != node_) return;
    state_.removed = true;
    fail("it was removed");
  }

  void connect() {
    Parameters parameters;
    auto formats = parameters.formats(reader_.get(), offered_rate_);
    const auto flags = static_cast<pw_stream_flags>(PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_MAP_BUFFERS);
    if (api().pw_stream_connect(stream_.get(), PW_DIRECTION_INPUT, node_, flags, formats.data(),
                                formats.size()) < 0) {
      fail("it cannot be connected to");
    }
  }

  void fall_back(const std::string& reason) {
    drop_picture();
    if (!state_.dma_buf_failure.empty()) return;
    state_.dma_buf_failure = reason;
    offer_formats();
    on_change_(state_);
  }

  void offer_formats() {
    Parameters parameters;
    auto formats =
        parameters.formats(state_.dma_buf_failure.empty() ? reader_.get() : nullptr, offered_rate_);
    api().pw_stream_update_params(stream_.get(), formats.data(), formats.size());
  }

  void on_state(pw_stream_state state, const char* error) {
    if (state == PW_STREAM_STATE_ERROR) fail(error ? error : "it failed");
    if (state == PW_STREAM_STATE_UNCONNECTED) fail("it was disconnected");
  }

  void on_format(const spa_pod& pod) {
    const std::optional<AgreedFormat> format = parse_agreed_format(pod);
    if (!format || (format->dma_buf && !reader_)) return fail("its format is not one that was offered");
    drop_picture();
    state_.reception.set_format(format->size, format->pixels, format->dma_buf);
    state_.uses_dma_buf = format->dma_buf.has_value();
    agreed_max_fps_ = format->max_fps;
    update_rate();

    Parameters parameters;
    auto buffers = parameters.buffers(*format);
    api().pw_stream_update_params(stream_.get(), buffers.data(), buffers.size());
    on_change_(state_);
  }

  void on_buffers() {
    for (int count = 1; pw_buffer* buffer = api().pw_stream_dequeue_buffer(stream_.get()); ++count) {
      state_.fell_behind |= count > kLeastBuffers - 2;
      const bool needed = receive(*buffer->buffer);
      give_back();
      held_ = buffer;
      if (!needed) give_back();
    }
    on_change_(state_);
  }

  bool receive(const spa_buffer& buffer) {
    try {
      return state_.reception.add(buffer);
    } catch (const DmaBufFailure& failure) {
      fall_back(failure.what());
      return false;
    }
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
    if (held_) api().pw_stream_queue_buffer(stream_.get(), std::exchange(held_, nullptr));
  }

  void fail(const std::string& reason) {
    if (state_.failure.empty()) state_.failure = reason;
    on_change_(state_);
  }

  std::uint32_t node_;
  std::unique_ptr<DmaBufReader> reader_;
  OnChange on_change_;
  State state_;
  OfferedRate offered_rate_;
  int offers_sequence_ = 0;
  double agreed_max_fps_ = 0;
  pw_buffer* held_ = nullptr;
  spa_hook core_listener_{};
  spa_hook registry_listener_{};
  spa_hook node_listener_{};
  spa_hook stream_listener_{};
  Remote remote_;
  std::shared_ptr<pw_stream> stream_;
};

const pw_stream_events Stream::Impl::kStreamEvents{
    .version = PW_VERSION_STREAM_EVENTS,
    .state_changed = [](void* data, pw_stream_state, pw_stream_state state,
                        const char* error) { of(data).on_state(state, error); },
    .param_changed =
        [](void* data, std::uint32_t id, const spa_pod* pod) {
          if (id == SPA_PARAM_Format && pod) of(data).on_format(*pod);
        },
    .remove_buffer = [](void* data, pw_buffer* buffer) { of(data).on_buffer_removed(buffer); },
    .process = [](void* data) { of(data).on_buffers(); }};

Stream::Stream(const Descriptor& socket, std::uint32_t node, std::unique_ptr<DmaBufReader> reader, Log log,
               OnChange on_change)
    : impl_(std::make_unique<Impl>(socket, node, std::move(reader), std::move(on_change))),
      log_(std::move(log)) {}
Stream::~Stream() = default;

void Stream::visit(const std::function<void(State&)>& visitor) {
  std::string dma_buf_failure;
  impl_->visit([&](State& state) {
    if (!has_told_of_fallback_) dma_buf_failure = state.dma_buf_failure;
    if (state.failure.empty()) visitor(state);
  });
  if (dma_buf_failure.empty()) return;
  has_told_of_fallback_ = true;
  log_.warn("{}; frames now come through ordinary memory, so on GNOME a full-screen game may freeze them",
            dma_buf_failure);
}

void Stream::set_active(bool active) {
  is_active_ = active;
  impl_->set_active(active);
}

void Stream::renegotiate() { impl_->renegotiate(); }
void Stream::give_up_dma_buf(const std::string& reason) { impl_->give_up_dma_buf(reason); }

}  // namespace framewire::portal
