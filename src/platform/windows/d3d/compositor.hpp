#pragma once

#include <optional>
#include <vector>

#include "platform/windows/d3d/screen.hpp"
#include "platform/windows/d3d/shader_pass.hpp"

namespace framewire::win32 {

// Keeps the target's picture on the GPU: upright, in SDR, cropped and scaled. Because of this copy, Windows
// gets its surfaces back at once, and any area of the picture can be read back again at any time.
class Compositor {
 public:
  // An extreme reduction is left to the CPU, since the shader's long loops could make Windows reset the GPU.
  Compositor(const Gpu& gpu, Size size, Size scaled_size);

  Size size() const { return picture_.shape.size; }
  const RenderTexture& output() const { return scaled_ ? *scaled_ : picture_; }
  bool changed() const { return !damage_.empty(); }

  // Draws the surface with its upright corner at `corner`. Only the damage is drawn, unless `whole` is set.
  void draw(const Surface& surface, Point corner, bool whole);
  void upload(ImageView pixels, Point corner);
  // Brings output() up to date, and returns where it changed since the last time.
  Region finish();

 private:
  void convert(const Surface& surface, Point corner, const Region& region);
  const RenderTexture& input_for(TextureShape shape);

  const Gpu& gpu_;
  RenderTexture picture_;
  Region damage_;
  std::vector<RenderTexture> inputs_;
  std::optional<ShaderPass> upright_pass_;
  std::optional<RenderTexture> scaled_;
  std::optional<ShaderPass> scale_pass_;
};

}  // namespace framewire::win32
