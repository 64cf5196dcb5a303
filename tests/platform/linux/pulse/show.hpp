#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "app/program.hpp"
#include "sound/signals.hpp"

// Tells how far sound is behind the picture, from flashes and beeps that were made together.
namespace framewire::test {

inline constexpr double kBeepIntervalS = 0.5;
inline constexpr std::size_t kBeepsMeasured = 5;

// When something came on after a while of being off, in seconds.
struct Onsets {
  void add(double time_s, bool is_on) {
    if (is_on && last_on_s && time_s > *last_on_s + kBeepIntervalS / 2) times_s.push_back(time_s);
    if (is_on) last_on_s = time_s;
  }

  std::vector<double> times_s;
  std::optional<double> last_on_s;
};

struct Show {
  bool is_long_enough() const {
    return std::min(beeps.times_s.size(), flashes.times_s.size()) >= kBeepsMeasured;
  }

  // Whether two beeps are this close to their nearest flash. A fault of ours moves all of them, while a busy
  // machine makes the test itself late for some. It prints the median.
  bool is_in_step(double limit_ms) const {
    std::vector<double> delays;
    for (const double beep : beeps.times_s) {
      const auto nearest =
          std::ranges::min_element(flashes.times_s, {}, [&](double flash) { return std::abs(beep - flash); });
      if (nearest != flashes.times_s.end()) delays.push_back(1000 * (beep - *nearest));
    }
    if (delays.size() < 3) return false;
    std::ranges::sort(delays);
    fmt::print("The sound is {:.0f} ms behind the picture.\n", delays[delays.size() / 2]);
    return std::ranges::count_if(delays, [&](double delay) { return std::abs(delay) <= limit_ms; }) >= 2;
  }

  Onsets flashes;
  Onsets beeps;
};

inline Show show_in(const std::string& file) {
  const auto decode = [&](Words output) {
    output.insert(output.begin(), {"ffmpeg", "-v", "error", "-i", file});
    const Outcome outcome = run(output);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return outcome.out;
  };
  Show show;
  const std::string greys =
      decode({"-vf", "scale=1:1,fps=500:start_time=0", "-pix_fmt", "gray", "-f", "rawvideo", "-"});
  for (std::size_t index = 0; index < greys.size(); ++index) {
    show.flashes.add(static_cast<double>(index) / 500, static_cast<std::uint8_t>(greys[index]) > 128);
  }
  const std::string pcm = decode({"-af", "aresample=async=1:first_pts=0", "-f", "s16le", "-"});
  const Samples samples = samples_from({reinterpret_cast<const std::uint8_t*>(pcm.data()), pcm.size()});
  for (std::size_t index = 0; index < samples.size(); ++index) {
    show.beeps.add(static_cast<double>(index) / kSoundRateHz, is_loud(samples[index]));
  }
  return show;
}

}  // namespace framewire::test
