// All that a viewer sends after the log-in, while the screen scrolls, changes and resizes.
#include <algorithm>

#include "access/roster.hpp"
#include "framewire/canvas.hpp"
#include "fuzz/fuzz.hpp"
#include "fuzz/seeds.hpp"
#include "rfb/extension_messages.hpp"
#include "server/session.hpp"
#include "support/environment.hpp"

using namespace framewire;

namespace {

// Says its bytes in a few chunks, and shows a new picture before each.
class FuzzedViewer final : public net::Connection {
 public:
  FuzzedViewer(ByteSpan input, Canvas& canvas)
      : rest_(input), chunk_bytes_(input.size() / 8 + 1), canvas_(canvas) {
    show_next();
  }

  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint /*deadline*/) override {
    if (rest_.empty() && std::exchange(finished_, true)) throw net::ConnectionClosed("the input ended");
    show_next();
    const std::size_t count = std::min({buffer.size(), chunk_bytes_, rest_.size()});
    std::ranges::copy(std::exchange(rest_, rest_.subspan(count)).first(count), buffer.begin());
    return count;
  }
  void write(ByteSpan data) override {
    fuzz::require(data.size() < 8 * area(fuzz::kScreen) + 2 * chunk_bytes_,
                  "an answer is no more than one update and echoes");
  }
  void wake() override {}
  void close() override {}
  std::string peer() const override { return "fuzzer:1"; }

 private:
  void show_next() {
    static const std::array kPages{fuzz::sample(fuzz::Look::kText, kPage),
                                   fuzz::sample(fuzz::Look::kPhoto, kPage),
                                   fuzz::sample(fuzz::Look::kColourful, kPage)};
    const Size size = shown_ < 7 ? fuzz::kScreen : Size{67, 33};
    const ImageView picture = kPages.at(shown_ / 2 % 3).view().crop(rect_at({0, shown_ % 2 * 5}, size));
    canvas_.push(picture.data, picture.stride_bytes(), size);
    canvas_.push_sound(Samples(48, {1000, -1000}));
    ++shown_;
  }

  static constexpr Size kPage{fuzz::kScreen.width, fuzz::kScreen.height + 5};

  ByteSpan rest_;
  std::size_t chunk_bytes_;
  Canvas& canvas_;
  int shown_ = 0;
  bool finished_ = false;
};

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using enum rfb::Encoding;
  for (const rfb::Encoding encoding : {kRaw, kTight, kZrle, kFramewire}) {
    for (const bool pushed : {false, true}) {
      rfb::SetEncodings requested{
          {encoding, kCopyRect, kQualityLevel0, kSubsampling0, kCompressionLevel0, kDesktopSize, kQemuAudio}};
      if (pushed)
        requested.encodings.insert(
            requested.encodings.end(),
            {kFence, kContinuousUpdates, kExtendedDesktopSize, kExtensionMessages, kExtendedKeys,
             kExtendedButtons, kExtendedClipboard, kUpdateParts, kViewerCursor, kCursor});
      ByteWriter stream;
      rfb::write(rfb::SetPixelFormat{}, stream);
      rfb::write(requested, stream);
      if (pushed) rfb::write(rfb::EnableContinuousUpdates{true, rect_of(fuzz::kScreen)}, stream);
      rfb::write(rfb::QemuAudioFormat{}, stream);
      rfb::write(rfb::QemuAudioSwitch{true}, stream);
      if (pushed) rfb::write_extension(rfb::Heartbeat{}, stream);
      if (pushed) rfb::write_extension(rfb::Listen{true}, stream);
      if (pushed) rfb::write_extension(rfb::RateLimit{1'000'000}, stream);
      rfb::write(rfb::KeyEvent{{.keysym = 'a'}, true}, stream);
      rfb::write(rfb::KeyEvent{{0x1d}, true}, stream);
      rfb::write(rfb::PointerEvent{{3, 4}, rfb::kLeftButton | rfb::kWheelUp}, stream);
      rfb::write_extension(rfb::Paste{.age_ms = 5}, stream);
      rfb::write_extension(rfb::LayoutChoice{KeyLayout::kOwn}, stream);
      rfb::write_extension(rfb::RelativePointer{{-3, 4}, rfb::kRightButton}, stream);
      rfb::write_extension(rfb::MonitorChoice{1}, stream);
      rfb::write_extension(rfb::InputMark{1}, stream);
      rfb::write_extension(rfb::LookRequest{1, true, {0, 0, 9, 9}}, stream);
      fuzz::write_file_messages(stream);
      fuzz::write_clipboard(rfb::ClipboardExchange::Side::kViewer, pushed, stream);
      for (int i = 0; i < 16; ++i) {
        rfb::write(rfb::UpdateRequest{i > 0, rect_of(fuzz::kScreen)}, stream);
        if (pushed) rfb::write(rfb::Fence{}, stream);
      }
      fuzz::plant(std::span(*argv, *argc), stream.span());
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // At a low quality even so small a photo is lossy.
  constexpr int kQuality = 50;
  static const test::TempFolder folder;
  static FileHub files({.folder = folder.path(), .accepts_unasked = true});
  static SessionGroup group({}, "fuzzed", &files);
  Canvas canvas(CanvasOptions{.sound = true});
  FuzzedViewer viewer({data, size}, canvas);
  InputHub& desktop = hub_of(canvas)->input();
  desktop.set_status({.offered = true, .clipboard = true});
  const bool has_control = size % 4 != 0;
  fuzz::accepts([&] {
    static access::Roster roster({.offers_control = true});
    const auto seat =
        roster.enter({.identity = "key:fuzzed"}, {.wake = [] {}, .close = [](std::string_view) {}},
                     {.control = has_control});
    Session(viewer, *seat, hub_of(canvas), group, kQuality, {.shares_clipboard = true}).run();
  });
  std::vector<Key> held;
  for (std::vector<Input> inputs; !(inputs = desktop.take()).empty();) {
    fuzz::require(has_control, "a watcher makes no input");
    for (const Input& input : inputs) {
      const auto* event = std::get_if<KeyInput>(&input);
      if (event) std::erase_if(held, [&](Key key) { return is_same_key(key, event->key); });
      if (event && event->down) held.push_back(event->key);
    }
  }
  fuzz::require(has_control || is_empty(folder.path()), "a watcher stores no file");
  for (const auto& stored : std::filesystem::directory_iterator(folder.path())) remove(stored.path());
  fuzz::require(held.empty(), "every key is released in the end");
  return 0;
}
