#include "platform/demo/demo_sound.hpp"

#include <cmath>
#include <numbers>

#include "os/timer.hpp"

namespace framewire {
namespace {

SoundSample demo_sample_at(SoundTime time) {
  constexpr double kAmplitude = 8000;
  const Duration into_second = to_duration(time.time_since_epoch() % 1s);
  if (into_second >= kDemoBeepLength) return {};
  const auto tone = [&](int hz) {
    return static_cast<std::int16_t>(kAmplitude *
                                     std::sin(2 * std::numbers::pi * hz * to_seconds(into_second)));
  };
  return {tone(kDemoLeftHz), tone(kDemoRightHz)};
}

class DemoSoundSource final : public SoundSource {
 public:
  explicit DemoSoundSource(std::stop_token stop) : stop_(std::move(stop)) {}

  std::vector<StreamBlock> next(TimePoint deadline) override {
    const TimePoint due = to_time_point(next_ + kSoundPeriod);
    sleep_until(std::min(due, deadline), stop_);
    if (Clock::now() < due) return {};
    SoundBlock block{.time = to_time_point(next_)};
    for (const SoundTime end = next_ + kSoundPeriod; next_ < end; next_ += SoundDuration(1)) {
      block.samples.push_back(demo_sample_at(next_));
    }
    return {{.sound = std::move(block)}};
  }

 private:
  std::stop_token stop_;
  SoundTime next_ = to_sound_time(Clock::now());
};

UsageError no_programs() { return UsageError("the demo has no programs to take the sound of, only a beep"); }

class DemoSoundService final : public SoundService {
 public:
  explicit DemoSoundService(std::stop_token stop) : stop_(std::move(stop)) {}

  std::vector<SoundDeviceInfo> devices() override {
    return {{.kind = SoundDeviceKind::kOutput, .id = "demo", .name = "Demo beep", .is_default = true}};
  }
  std::string default_id(SoundDeviceKind kind) override {
    return kind == SoundDeviceKind::kOutput ? "demo" : "";
  }
  std::unique_ptr<SoundSource> open(const SoundDeviceInfo& /*device*/) override {
    return std::make_unique<DemoSoundSource>(stop_);
  }
  void require_program_sound() override { throw no_programs(); }
  std::unique_ptr<SoundSource> open_program(Program& /*program*/) override { throw no_programs(); }

 private:
  std::stop_token stop_;
};

}  // namespace

std::unique_ptr<SoundService> connect_to_demo_sound(const std::stop_token& stop) {
  return std::make_unique<DemoSoundService>(stop);
}

}  // namespace framewire
