#include "bindings/c/border.hpp"

namespace framewire::c {
namespace {

void copy_framing(const auto& given, auto& options) {
  if (const Rect region = c::from_c(given.region); region != Rect{}) options.region = region;
  if (given.scale != 0) options.scale = given.scale;
  if (const Size size{given.width, given.height}; size != Size{}) options.size = size;
}

CaptureOptions from_c(const fw_capture_options& given) {
  CaptureOptions options{.backend = text_or(given.backend, "auto"),
                         .monitor = text_or(given.monitor),
                         .window = text_or(given.window),
                         .max_fps = given.max_fps,
                         .cursor = given.hides_cursor != 0 ? CursorMode::kHidden : CursorMode::kPainted,
                         .log = sink_of(given.log),
                         .prioritise_process = given.prioritises_process != 0,
                         .sound = optional_text(given.sound),
                         .microphone = optional_text(given.microphone),
                         .control = given.has_control != 0,
                         .sound_of = text_or(given.sound_of),
                         .show_lock_screen = given.shows_lock_screen != 0,
                         .waits_for_window = given.waits_for_window != 0};
  copy_framing(given, options);
  return options;
}

ReceiverOptions from_c(const fw_receiver_options& given) {
  ReceiverOptions options{.address = text_or(given.address),
                          .insecure = given.is_insecure != 0,
                          .fingerprint = text_or(given.fingerprint),
                          .log = sink_of(given.log),
                          .max_fps = given.max_fps,
                          .name = text_or(given.name),
                          .remember = given.wants_pairing != 0,
                          .asks_for_control = given.asks_for_control != 0};
  copy_framing(given, options);
  if (std::string typed = text_or(given.password); !typed.empty())
    options.password = [password = std::move(typed)] { return password; };
  if (given.on_asking) {
    options.on_asking = [on_asking = given.on_asking, context = given.context](const std::string& code) {
      on_asking(code.c_str(), context);
    };
  }
  return options;
}

template <typename Kind, typename... Arguments>
std::unique_ptr<fw_feed> make_feed(const Arguments&... arguments) {
  return std::make_unique<fw_feed>(fw_feed{std::make_unique<Kind>(arguments...)});
}

Canvas& canvas_of(fw_feed* feed) {
  auto* canvas = dynamic_cast<Canvas*>(required(feed).feed.get());
  if (!canvas) throw UsageError("only a canvas takes pictures and sound");
  return *canvas;
}

void convert(const fw_picture& from, std::uint8_t* to, std::ptrdiff_t to_stride_bytes,
             std::int32_t to_layout) {
  convert_pixels(from.pixels, from.stride_bytes, static_cast<PixelLayout>(from.layout), to, to_stride_bytes,
                 static_cast<PixelLayout>(to_layout), {from.width, from.height});
}

void push(Canvas& canvas, const fw_picture& picture, std::span<const Rect> changed) {
  // No canvas takes a longer side, so no memory is set aside for converting one.
  constexpr int kMaxSide = 16384;
  const Size size{picture.width, picture.height};
  const bool is_possible =
      !Rect{0, 0, size.width, size.height}.empty() && std::max(size.width, size.height) <= kMaxSide;
  // The canvas explains an impossible size.
  if (picture.layout == FW_BGRA || !is_possible)
    return canvas.push(picture.pixels, picture.stride_bytes, size, changed);
  const std::ptrdiff_t stride_bytes = std::ptrdiff_t{4} * size.width;
  const auto converted = std::make_unique_for_overwrite<std::uint8_t[]>(stride_bytes * size.height);
  convert(picture, converted.get(), stride_bytes, FW_BGRA);
  canvas.push(converted.get(), stride_bytes, size, changed);
}

}  // namespace

extern "C" {

FW_API fw_code fw_open_capture(const fw_capture_options* options, const fw_stop* stop, fw_feed** feed,
                               fw_message* error) {
  return hand_out(feed, error,
                  [&] { return make_feed<Capture>(from_c(read_options(options)), token_of(stop)); });
}

FW_API fw_code fw_open_receiver(const fw_receiver_options* options, const fw_stop* stop, fw_feed** feed,
                                fw_message* error) {
  return hand_out(feed, error,
                  [&] { return make_feed<Receiver>(from_c(read_options(options)), token_of(stop)); });
}

FW_API fw_code fw_open_canvas(const fw_canvas_options* options, fw_feed** feed, fw_message* error) {
  return hand_out(feed, error, [&] {
    const fw_canvas_options given = read_options(options);
    CanvasOptions chosen{.sound = given.has_sound != 0};
    if (given.fps != 0) chosen.fps = given.fps;
    return make_feed<Canvas>(chosen);
  });
}

FW_API int32_t fw_feed_state(const fw_feed* feed, fw_code* cause, fw_message* reason) {
  Status status{.state = Status::State::kEnded};
  const fw_code failure = guarded(reason, [&] {
    status = required(feed).feed->status();
    copy_text(status.reason, reason);
  });
  if (cause) *cause = failure != FW_OK ? failure : static_cast<fw_code>(status.code);
  return static_cast<int32_t>(status.state);
}

FW_API double fw_feed_fps(const fw_feed* feed) { return feed ? feed->feed->fps() : 0; }

FW_API void fw_set_paused(fw_feed* feed, int32_t is_paused) {
  guarded(nullptr, [&] { required(feed).feed->set_paused(is_paused != 0); });
}

FW_API fw_code fw_share(fw_feed* capture, const char* monitor, const char* window, const fw_stop* stop,
                        fw_message* error) {
  return guarded(error, [&] {
    auto* own = dynamic_cast<Capture*>(required(capture).feed.get());
    if (!own) throw UsageError("only a capture can share another monitor or window");
    if (monitor && window) throw UsageError("choose a monitor or a window, not both");
    window ? own->share_window(window, token_of(stop)) : own->share_monitor(text_or(monitor), token_of(stop));
  });
}

FW_API void fw_close_feed(fw_feed* feed) { delete feed; }

FW_API fw_code fw_convert(const fw_picture* from, uint8_t* to, ptrdiff_t to_stride_bytes, int32_t to_layout,
                          fw_message* error) {
  return guarded(error, [&] { convert(required(from), to, to_stride_bytes, to_layout); });
}

FW_API fw_code fw_push_picture(fw_feed* canvas, const fw_picture* picture, const fw_rect* changed,
                               size_t changed_count, fw_message* error) {
  return guarded(error, [&] {
    std::vector<Rect> rects;
    for (const fw_rect rect : std::span(changed, changed ? changed_count : 0)) rects.push_back(from_c(rect));
    push(canvas_of(canvas), required(picture), rects);
  });
}

FW_API fw_code fw_push_sound(fw_feed* canvas, const int16_t* levels, size_t sample_count, fw_message* error) {
  return guarded(error, [&] {
    canvas_of(canvas).push_sound({reinterpret_cast<const SoundSample*>(&required(levels)), sample_count});
  });
}

}  // extern "C"
}  // namespace framewire::c
