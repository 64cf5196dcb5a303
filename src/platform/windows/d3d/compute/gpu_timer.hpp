#pragma once

#include <optional>

#include "platform/windows/d3d/gpu.hpp"

namespace framewire::win32 {

// Measures how long the GPU takes over the work that is queued between begin() and end(), one span at a time.
class GpuTimer {
 public:
  explicit GpuTimer(const Gpu& gpu);

  // True from end() until the result has been read.
  bool busy() const { return busy_; }
  void begin();
  void end();
  // Returns nothing while the GPU is not done, or if its clock was unsteady during the span.
  std::optional<Duration> read();

 private:
  ComPtr<ID3D11Query> make_query(D3D11_QUERY kind) const;

  const Gpu& gpu_;
  ComPtr<ID3D11Query> clock_;
  ComPtr<ID3D11Query> start_;
  ComPtr<ID3D11Query> finish_;
  bool busy_ = false;
};

}  // namespace framewire::win32
