#include "platform/windows/d3d/compute/analyser.hpp"

#include <fmt/format.h>

#include "platform/windows/common/failure.hpp"

namespace framewire::win32 {
namespace {

// The CPU compares and codes a smaller area than this in the time that it would take to ask the GPU.
constexpr std::int64_t kLeastAnalysedPx = 16 * kTilePx;
constexpr std::size_t kMaxUnseenRects = 32;
// Timing a frame takes a few more calls into the driver.
constexpr int kFramesPerTiming = 16;
// A single slow frame may only have been interrupted by another program's work.
constexpr int kMaxSlowInARow = 8;
// prepare() polls, because nothing signals that the shaders are loaded or checked.
constexpr Duration kPreparationPeriod = 20ms;

bool is_worth_analysing(const Region& damage, Size size) {
  return !damage.empty() && damage.area() >= std::min(kLeastAnalysedPx, area(size) / 4);
}

}  // namespace

Analyser::Analyser(std::shared_ptr<Gpu> gpu, Offload* offload, Duration frame_period)
    : gpu_(std::move(gpu)),
      offload_(offload),
      time_limit_(frame_period / 4),
      prepare_at_(offload != nullptr ? offload->allowed_from() : kNever) {}

// A reset of the GPU can make any call fail and so end the source. Only the destructor is sure to run, so it
// reports the reset.
Analyser::~Analyser() {
  if ((self_check_ || use_) && gpu_->removed()) offload_->report_reset();
}

template <typename Work>
void Analyser::attempt(Work work) {
  try {
    work();
  } catch (const CallFailure& failure) {
    gpu_->check("the GPU", gpu_->device()->GetDeviceRemovedReason());
    give_up(failure.summary());
  }
}

void Analyser::give_up(const std::string& problem) {
  end_use();
  prepare_at_ = kNever;
  offload_->report_problem(problem);
}

void Analyser::end_use() {
  self_check_.reset();
  use_.reset();
  passes_.reset();
  timer_.reset();
}

TimePoint Analyser::prepare() {
  if (const TimePoint now = Clock::now(); now >= prepare_at_) {
    prepare_at_ = now + kPreparationPeriod;
    attempt([this] {
      if (!gpu_->passed_self_check()) check_shaders();
      if (gpu_->passed_self_check()) begin_use();
    });
  }
  return prepare_at_;
}

void Analyser::check_shaders() {
  if (gpu_->is_emulated()) return give_up("the GPU is emulated in software");
  if (gpu_->device()->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0)
    return give_up("the GPU is below Direct3D feature level 11");
  const ComputeShaders* shaders = gpu_->compute_shaders();
  if (shaders == nullptr) return;
  if (!self_check_) self_check_.emplace(*gpu_, *shaders);
  if (!self_check_->try_finish()) return;
  if (const std::string_view mismatch = self_check_->mismatch(); !mismatch.empty())
    return give_up(fmt::format("the GPU gave the wrong {} for a known picture; update its driver", mismatch));
  self_check_.reset();
  gpu_->set_passed_self_check();
}

void Analyser::begin_use() {
  timer_.emplace(*gpu_);
  frames_until_timing_ = 0;
  slow_in_a_row_ = 0;
  prepare_at_ = kNever;
  use_.emplace(*offload_);
}

void Analyser::start(const RenderTexture& picture, const Region& damage, Readout& readout) {
  if (!use_) return;
  if (is_worth_analysing(damage, picture.shape.size)) {
    attempt([&] { run_passes(picture, damage, readout); });
  } else {
    unseen_ = (unseen_ | damage).simplified(kMaxUnseenRects);
  }
}

void Analyser::run_passes(const RenderTexture& picture, const Region& damage, Readout& readout) {
  if (!passes_) {
    passes_.emplace(*gpu_, *gpu_->compute_shaders(), picture.shape.size);
    unseen_ = rect_of(picture.shape.size);
  }
  const Rect tiles = cells_touched(damage.bounds(), kTileSide);
  const AnalysisRequest request = offload_->analysis_request();
  const bool timed = frames_until_timing_ == 0 && !timer_->busy();
  frames_until_timing_ = timed ? kFramesPerTiming - 1 : std::max(frames_until_timing_ - 1, 0);
  if (timed) timer_->begin();
  passes_->run(picture, tiles, request, readout);
  if (timed) timer_->end();

  // In the unseen area, the passes have compared with an older picture than the previous one.
  readout.analysis().changes.add_unknown(unseen_ & damage);
  unseen_ -= passes_->grid().pixels_of(tiles);
}

bool Analyser::try_finish(Readout& readout, Grab& grab) {
  if (!readout.in_flight()) return true;
  attempt([&] {
    if (!readout.try_map()) return;
    grab.analysis = &readout.analysis();
    grab.damage &= grab.analysis->changes.damage();
    if (!passes_) return;
    if (grab.analysis->coded_tiles.step() != 0) passes_->expect_coded_length(readout.coded_length());
    const std::optional<Duration> measured = timer_->read();
    gpu_time_ = measured.value_or(gpu_time_);
    offload_->count_frame(gpu_time_);
    if (measured) judge_speed(*measured);
  });
  return !readout.in_flight();
}

void Analyser::judge_speed(Duration gpu_time) {
  slow_in_a_row_ = gpu_time > time_limit_ ? slow_in_a_row_ + 1 : 0;
  if (slow_in_a_row_ > 0) frames_until_timing_ = 0;
  if (slow_in_a_row_ < kMaxSlowInARow) return;
  end_use();
  offload_->report_too_slow(
      fmt::format("the GPU takes {:.1f} ms, which is more than a quarter of a frame", to_ms(gpu_time)),
      Clock::now());
  prepare_at_ = offload_->allowed_from();
}

}  // namespace framewire::win32
