#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "capture/platform.hpp"
#include "feed/hub.hpp"

namespace framewire {

// Fills a hub with a platform's pictures and sound, and injects the hub's input. The public Capture is this
// class on the platform that the options choose, and tests give it a platform of their own.
class CaptureThread {
 public:
  struct Shared;

  // Waits and throws as Capture's constructor does.
  CaptureThread(const Platform& platform, const CaptureOptions& options, const std::shared_ptr<Hub>& hub,
                const std::stop_token& cancel);
  CaptureThread(const CaptureThread&) = delete;
  CaptureThread& operator=(const CaptureThread&) = delete;
  ~CaptureThread();

  // Any thread may ask for the target and the statistics.
  std::string target() const;
  GpuStats gpu_stats() const;

 private:
  std::unique_ptr<Shared> shared_;
  std::jthread thread_;
};

}  // namespace framewire
