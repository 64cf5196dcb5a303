#pragma once

#include <optional>
#include <string>

#include "capture/backend.hpp"
#include "image/image.hpp"

// The measuring behind `doctor`.
namespace framewire::app {

// What one backend did on one monitor. No Supervisor stands between, so every failure shows.
struct Trial {
  std::optional<Duration> first_frame;  // from opening it
  std::string wait_method;
  // The counts and times below begin with the first frame.
  std::uint64_t frames = 0;
  Duration elapsed{};
  Duration cpu{};
  GpuStats gpu;
  std::optional<SourceFailure> failure;

  Image first_picture;
  Image last_picture;
};

// `monitor` is a name; it is empty where only the user can choose.
Trial run_trial(Backend& backend, const std::string& monitor, Duration length, const Log& log);

// The share, from 0 to 1, of the pixels that stood still in both trials and have the same colour in both.
// Nothing if there are none.
std::optional<double> agreement(const Trial& a, const Trial& b);

}  // namespace framewire::app
