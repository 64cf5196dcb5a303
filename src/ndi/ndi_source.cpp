#include "ndi/ndi_source.hpp"

#include <cassert>
#include <utility>

#include "framewire/error.hpp"
#include "image/scale.hpp"
#include "image/yuv.hpp"
#include "ndi/discovery.hpp"

namespace framewire {
namespace {

using TimecodeUnits = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;

// The runtime takes neither rows that run upwards in memory nor a side of one pixel.
Picture sendable(const Picture& picture) {
  const Size size = even_size(picture.pixels.size);
  const ImageView cut = picture.pixels.crop(intersection(picture.pixels.bounds(), rect_of(size)));
  if (cut.size == size && cut.stride_px > 0) return {.pixels = cut, .lease = picture.lease};

  const auto copy = std::make_shared<Image>(size);
  Scaler(cut.size, size).scale(cut, copy->view(), rect_of(size));
  return {.pixels = copy->view(), .lease = copy};
}

}  // namespace

NdiSource::NdiSource(const std::string& name, const Log& log)
    : runtime_(log),
      destroy_(runtime_.find<void(ndi::Sender*)>("NDIlib_send_destroy")),
      send_async_(
          runtime_.find<void(ndi::Sender*, const ndi::VideoFrame*)>("NDIlib_send_send_video_async_v2")),
      send_audio_(runtime_.find<void(ndi::Sender*, const ndi::AudioFrame*)>("NDIlib_send_send_audio_v3")),
      count_connections_(runtime_.find<int(ndi::Sender*, std::uint32_t)>("NDIlib_send_get_no_connections")),
      get_tally_(runtime_.find<bool(ndi::Sender*, ndi::Tally*, std::uint32_t)>("NDIlib_send_get_tally")),
      unix_epoch_(Clock::now() -
                  std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch())) {
  const DiscoveryCheck discovery;
  const ndi::SenderSettings settings{.name = name.c_str()};
  sender_ = runtime_.find<ndi::Sender*(const ndi::SenderSettings*)>("NDIlib_send_create")(&settings);
  if (!sender_) {
    throw Error(fmt::format(
        "cannot make the NDI source '{}': if this computer has one of that name, choose another", name));
  }
  if (const std::string problem = discovery.problem(); !problem.empty()) log.warn("ndi: {}", problem);
}

NdiSource::~NdiSource() {
  release();
  destroy_(sender_);
}

std::string NdiSource::full_name() const {
  return printable(
      runtime_.find<const ndi::Source*(ndi::Sender*)>("NDIlib_send_get_source_name")(sender_)->name);
}

int NdiSource::receivers(std::chrono::milliseconds wait) const {
  return count_connections_(sender_, static_cast<std::uint32_t>(wait.count()));
}

ndi::Tally NdiSource::tally() const {
  ndi::Tally tally;
  get_tally_(sender_, &tally, 0);
  return tally;
}

void NdiSource::send(const Picture& picture, FrameRate rate, TimePoint time) {
  Picture next = sendable(picture);
  frame_.width = next.pixels.size.width;
  frame_.height = next.pixels.size.height;
  frame_.pixels = next.pixels.data;
  frame_.stride_bytes = static_cast<int>(next.pixels.stride_bytes());
  repeat(rate, time);
  // Only now is the runtime done with the picture before.
  lease_ = std::move(next.lease);
}

void NdiSource::repeat(FrameRate rate, TimePoint time) {
  assert(frame_.pixels != nullptr);
  frame_.rate_frames = rate.frames;
  frame_.rate_seconds = rate.seconds;
  // A picture can have been captured just before a repeat went out, but timecodes must rise.
  frame_.timecode_100ns = std::max(frame_.timecode_100ns + 1, timecode_of(time));
  send_async_(sender_, &frame_);
}

void NdiSource::release() {
  send_async_(sender_, nullptr);
  lease_ = nullptr;
}

void NdiSource::send_sound(const SoundBlock& block) const {
  constexpr float kFullScale = 32768;
  const std::size_t count = block.samples.size();
  std::vector<float> planes(2 * count);
  for (std::size_t index = 0; index < count; ++index) {
    planes[index] = static_cast<float>(block.samples[index].left) / kFullScale;
    planes[count + index] = static_cast<float>(block.samples[index].right) / kFullScale;
  }
  const ndi::AudioFrame frame{.rate_hz = kSoundRateHz,
                              .channels = 2,
                              .samples = static_cast<int>(count),
                              .timecode_100ns = timecode_of(block.time),
                              .planes = planes.data(),
                              .plane_bytes = static_cast<int>(count * sizeof(float))};
  send_audio_(sender_, &frame);
}

std::int64_t NdiSource::timecode_of(TimePoint time) const {
  return std::chrono::duration_cast<TimecodeUnits>(time - unix_epoch_).count();
}

}  // namespace framewire
