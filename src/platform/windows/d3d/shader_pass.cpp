#include "platform/windows/d3d/shader_pass.hpp"

#include "platform/windows/d3d/shaders/bytecode.hpp"

namespace framewire::win32 {

RenderTexture::RenderTexture(const Gpu& gpu, TextureShape its_shape)
    : shape(its_shape),
      texture(gpu.make_texture(shape, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET)) {
  gpu.check("CreateShaderResourceView",
            gpu.device()->CreateShaderResourceView(texture.Get(), nullptr, &as_source));
  gpu.check("CreateRenderTargetView",
            gpu.device()->CreateRenderTargetView(texture.Get(), nullptr, &as_target));
  constexpr float kBlack[] = {0, 0, 0, 1};
  gpu.context().ClearRenderTargetView(as_target.Get(), kBlack);
}

ShaderPass::ShaderPass(const Gpu& gpu, std::span<const std::uint32_t> pixel_shader) : gpu_(gpu) {
  ID3D11Device& device = *gpu.device().Get();
  gpu.check("CreateVertexShader",
            device.CreateVertexShader(kCoverShader, sizeof kCoverShader, nullptr, &vertex_shader_));
  gpu.check("CreatePixelShader", device.CreatePixelShader(pixel_shader.data(), pixel_shader.size_bytes(),
                                                          nullptr, &pixel_shader_));
  constants_ = gpu.make_buffer({sizeof(Mapping), D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER});
}

void ShaderPass::draw(const RenderTexture& from, const Mapping& mapping, const RenderTexture& to,
                      const Region& region) const {
  const std::scoped_lock lock(gpu_);
  ID3D11DeviceContext& context = gpu_.context();
  context.UpdateSubresource(constants_.Get(), 0, nullptr, &mapping, 0, 0);
  context.IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  context.VSSetShader(vertex_shader_.Get(), nullptr, 0);
  context.PSSetShader(pixel_shader_.Get(), nullptr, 0);
  context.PSSetConstantBuffers(0, 1, constants_.GetAddressOf());
  context.PSSetShaderResources(0, 1, from.as_source.GetAddressOf());
  context.OMSetRenderTargets(1, to.as_target.GetAddressOf(), nullptr);
  for (const Rect rect : region) {
    const D3D11_VIEWPORT viewport{float(rect.x), float(rect.y), float(rect.width), float(rect.height), 0, 1};
    context.RSSetViewports(1, &viewport);
    context.Draw(3, 0);
  }
  // A texture that stays bound as a target cannot be the next pass's source, and is never freed.
  context.ClearState();
}

}  // namespace framewire::win32
