#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "platform/windows/d3d/gpu.hpp"

namespace framewire::win32 {

// A texture that shaders can read and draw into. A new texture is black.
struct RenderTexture {
  RenderTexture(const Gpu& gpu, TextureShape its_shape);

  TextureShape shape;
  ComPtr<ID3D11Texture2D> texture;
  ComPtr<ID3D11ShaderResourceView> as_source;
  ComPtr<ID3D11RenderTargetView> as_target;
};

// The constants of shaders/passes.hlsl, which explains them.
struct alignas(16) Mapping {
  std::array<float, 2> origin{};
  std::array<float, 2> across{};
  std::array<float, 2> down{};
  float linear_gain = 0;
};

// Draws one texture into another through a pixel shader.
class ShaderPass {
 public:
  ShaderPass(const Gpu& gpu, std::span<const std::uint32_t> pixel_shader);

  void draw(const RenderTexture& from, const Mapping& mapping, const RenderTexture& to,
            const Region& region) const;

 private:
  const Gpu& gpu_;
  ComPtr<ID3D11VertexShader> vertex_shader_;
  ComPtr<ID3D11PixelShader> pixel_shader_;
  ComPtr<ID3D11Buffer> constants_;
};

}  // namespace framewire::win32
