#pragma once

#include "feed/analysis.hpp"
#include "platform/windows/d3d/compute/shader_layout.hpp"
#include "platform/windows/d3d/gpu.hpp"

namespace framewire::win32 {

// Brings the compute passes' results for one picture to the CPU, in one staging buffer that is reused. A
// readout cycles through the states idle, in flight and mapped.
class Readout {
 public:
  // What the passes were asked for.
  struct Contents {
    TileGrid grid;
    Rect tiles;  // columns and rows
    int motion_step = 0;
    // How much to copy. Tiles that lie beyond are left to the CPU.
    std::size_t coded_bytes = 0;
    bool yuv = false;
  };

  explicit Readout(Gpu& gpu) : gpu_(gpu) {}
  Readout(const Readout&) = delete;
  Readout& operator=(const Readout&) = delete;
  // Any thread may destroy a readout.
  ~Readout();

  void start_copy(const Contents& contents, ID3D11Buffer* results, ID3D11Buffer* yuv_rows);
  bool in_flight() const { return in_flight_; }
  // Returns whether the copy has arrived. After a failure, the readout is idle.
  bool try_map();
  void unmap();

  // The analysis's change map can be added to from start_copy() on. The rest is valid while the readout is
  // mapped.
  Analysis& analysis() { return analysis_; }
  // The length of all coded tiles, whether they were copied or not.
  std::size_t coded_length() const { return coded_length_; }

 private:
  std::size_t yuv_start() const { return contents_.grid.coded_start() + contents_.coded_bytes; }
  void read_tiles(const std::uint8_t* results);
  void read_yuv(const std::uint8_t* results);

  Gpu& gpu_;
  ComPtr<ID3D11Buffer> staging_;
  std::size_t capacity_bytes_ = 0;
  Contents contents_;
  bool in_flight_ = false;
  bool mapped_ = false;
  Analysis analysis_;
  std::size_t coded_length_ = 0;
};

}  // namespace framewire::win32
