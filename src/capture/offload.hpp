#pragma once

#include <functional>
#include <mutex>
#include <string>

#include "base/log.hpp"
#include "base/time.hpp"
#include "feed/analysis.hpp"
#include "framewire/capture.hpp"

namespace framewire {

// Connects a capture with those of its sources that can analyse pictures on a GPU: it tells the sources what
// is requested, and hears how they fare. It outlives the sources. Thread-safe.
class Offload {
 public:
  // Held by a source while its GPU does the work.
  class Use {
   public:
    explicit Use(Offload& offload);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    Offload& offload_;
  };

  Offload(Log log, std::function<AnalysisRequest()> request)
      : log_(std::move(log)), analysis_request_(std::move(request)) {}

  AnalysisRequest analysis_request() const { return analysis_request_(); }
  void count_frame(Duration gpu_time);
  // A source reports that it leaves the work to the CPU. Only the first problem is logged, since each new
  // source meets the same problem again.
  void report_problem(const std::string& problem);

  // The GPU may only be busy, or saving power, so it gets another try after a rest that doubles each time.
  void report_too_slow(const std::string& problem, TimePoint now);
  // The device was reset while it had our shaders to run. If the shaders are the cause, each further try
  // would reset the device again, for the user's game too.
  void report_reset();

  // When a source may begin to use its GPU; kNever if none may.
  TimePoint allowed_from() const;
  GpuStats stats() const;

 private:
  Log log_;
  std::function<AnalysisRequest()> analysis_request_;
  mutable std::mutex mutex_;
  GpuStats stats_;
  int uses_ = 0;
  int resets_ = 0;
  Duration rest_ = 30s;
  TimePoint allowed_from_{};
};

}  // namespace framewire
