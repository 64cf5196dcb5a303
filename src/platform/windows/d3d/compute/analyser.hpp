#pragma once

#include <memory>
#include <optional>

#include "capture/offload.hpp"
#include "feed/grab.hpp"
#include "platform/windows/d3d/compute/gpu_timer.hpp"
#include "platform/windows/d3d/compute/self_check.hpp"

namespace framewire::win32 {

// Has the GPU analyse a source's pictures, once the GPU has passed the self-check and for as long as it works
// and is fast. Otherwise pictures go without an analysis. The methods throw only for a removed device.
class Analyser {
 public:
  // With a null `offload`, the analyser does nothing.
  Analyser(std::shared_ptr<Gpu> gpu, Offload* offload, Duration frame_period);
  Analyser(const Analyser&) = delete;
  Analyser& operator=(const Analyser&) = delete;
  ~Analyser();

  // Goes on with loading and checking the shaders, and never waits. Returns when to call prepare() again.
  TimePoint prepare();
  // Call this when the next picture does not follow the previous one.
  void start_over() { passes_.reset(); }

  // Queues the analysis of a picture, if enough of it has changed. Call this for every picture.
  void start(const RenderTexture& picture, const Region& damage, Readout& readout);
  // Returns whether nothing is left to wait for. An analysis that has arrived goes into `grab`, and narrows
  // the grab's damage.
  bool try_finish(Readout& readout, Grab& grab);

 private:
  template <typename Work>
  void attempt(Work work);
  void give_up(const std::string& problem);
  void check_shaders();
  void begin_use();
  void end_use();
  void run_passes(const RenderTexture& picture, const Region& damage, Readout& readout);
  void judge_speed(Duration gpu_time);

  std::shared_ptr<Gpu> gpu_;
  Offload* offload_;
  Duration time_limit_;

  TimePoint prepare_at_;  // kNever once the GPU is in use, or will not be
  std::optional<SelfCheck> self_check_;
  std::optional<Offload::Use> use_;

  std::optional<TilePasses> passes_;
  Region unseen_;  // what has changed since the passes last worked there

  std::optional<GpuTimer> timer_;
  Duration gpu_time_{};  // the last measurement
  int frames_until_timing_ = 0;
  int slow_in_a_row_ = 0;
};

}  // namespace framewire::win32
