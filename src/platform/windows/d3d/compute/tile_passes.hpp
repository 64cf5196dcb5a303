#pragma once

#include <optional>

#include "platform/windows/d3d/compute/readout.hpp"
#include "platform/windows/d3d/compute/shaders.hpp"
#include "platform/windows/d3d/shader_pass.hpp"

namespace framewire::win32 {

// The compute passes for pictures of one size: compare, encode and pack, and convert to YUV.
class TilePasses {
 public:
  TilePasses(const Gpu& gpu, const ComputeShaders& shaders, Size size);

  const TileGrid& grid() const { return grid_; }

  // Queues the passes for these columns and rows of tiles, and the copy of their results into `readout`. Each
  // tile is compared with what it held when the passes last worked on it, which at first is undefined.
  void run(const RenderTexture& picture, Rect tiles, const AnalysisRequest& request, Readout& readout);
  // The length of the coded tiles is not known when their copy is queued, so the size of the copy follows
  // from the lengths of earlier pictures.
  void expect_coded_length(std::size_t bytes);

 private:
  // A resource that one pass writes and a later pass reads.
  template <typename Resource>
  struct Storage {
    ComPtr<Resource> resource;
    ComPtr<ID3D11ShaderResourceView> as_source;
    ComPtr<ID3D11UnorderedAccessView> as_target;
  };
  using Sources = std::array<ID3D11ShaderResourceView*, 2>;
  using Targets = std::array<ID3D11UnorderedAccessView*, 2>;

  Storage<ID3D11Texture2D> make_kept_picture() const;
  Storage<ID3D11Buffer> make_storage(std::size_t bytes) const;
  void set_step(int step);
  std::size_t set_requested_tiles(const Region& area, Rect tiles);
  void send_constants(Rect tiles);
  void bind(const Sources& sources, const Targets& targets) const;
  void dispatch(const ComPtr<ID3D11ComputeShader>& shader, Size groups) const;

  const Gpu& gpu_;
  const ComputeShaders& shaders_;
  TileGrid grid_;
  Storage<ID3D11Texture2D> kept_;
  Storage<ID3D11Buffer> results_;
  // `slots_` and `yuv_rows_` are made when first needed.
  Storage<ID3D11Buffer> slots_;
  Storage<ID3D11Buffer> yuv_rows_;

  ComPtr<ID3D11Buffer> constant_buffer_;
  PassConstants constants_;
  PassConstants sent_constants_;
  int step_ = 0;
  std::optional<std::size_t> expected_coded_bytes_;
};

}  // namespace framewire::win32
