#include "platform/windows/d3d/compositor.hpp"

#include <algorithm>

#include "image/scale.hpp"
#include "platform/windows/d3d/shaders/bytecode.hpp"

namespace framewire::win32 {
namespace {

// Each rectangle is a call into the driver, which costs more than drawing some spare pixels.
constexpr std::size_t kMaxRects = 32;
constexpr int kMaxReduction = 16;

Region rotated_region(const Region& region, Size size, Rotation rotation) {
  if (rotation == Rotation::kNone) return region;
  RectList rects;
  for (const Rect rect : region) rects.push_back(rotated(rect, size, rotation));
  return Region(rects);
}

Mapping upright_mapping(const Surface& surface, Point corner, DXGI_FORMAT format) {
  // Rotating an empty rectangle maps a corner between pixels, which is what the shader needs.
  const auto in_texture = [&](Point point) {
    return rotated(rect_at(point - corner, {}), surface.upright_size(), inverse(surface.rotation)).origin();
  };
  const auto floats = [](Point point) { return std::array{float(point.x), float(point.y)}; };
  const Point origin = in_texture({0, 0});
  return {floats(origin), floats(in_texture({1, 0}) - origin), floats(in_texture({0, 1}) - origin),
          format == kLinearHalf ? 1 / surface.white_level : 0};
}

}  // namespace

Compositor::Compositor(const Gpu& gpu, Size size, Size scaled_size)
    : gpu_(gpu), picture_(gpu, {size}), damage_(rect_of(size)) {
  if (scaled_size != size && size.width <= kMaxReduction * scaled_size.width &&
      size.height <= kMaxReduction * scaled_size.height) {
    scaled_.emplace(gpu, TextureShape{scaled_size});
    scale_pass_.emplace(gpu, kScaleShader);
  }
}

void Compositor::draw(const Surface& surface, Point corner, bool whole) {
  const Region damage = whole ? rect_of(surface.size) : surface.damage & rect_of(surface.size);
  const Region upright = rotated_region(damage, surface.size, surface.rotation);
  const Region coarse = (upright.translated(corner) & rect_of(size())).simplified(kMaxRects);
  if (surface.rotation == Rotation::kNone && shape_of(surface.texture).format == kBgra) {
    gpu_.copy(surface.texture, coarse.translated(-corner), picture_.texture.Get(), corner);
  } else {
    convert(surface, corner, coarse);
  }
  // All that was drawn counts as damage, since it can hold a change that Windows did not report.
  damage_ |= coarse;
}

// Windows does not promise that shaders can read its textures, so the pixels go through one of ours.
void Compositor::convert(const Surface& surface, Point corner, const Region& region) {
  const RenderTexture& input = input_for(shape_of(surface.texture));
  gpu_.copy(surface.texture,
            rotated_region(region.translated(-corner), surface.upright_size(), inverse(surface.rotation)),
            input.texture.Get());
  if (!upright_pass_) upright_pass_.emplace(gpu_, kUprightShader);
  upright_pass_->draw(input, upright_mapping(surface, corner, input.shape.format), picture_, region);
}

const RenderTexture& Compositor::input_for(TextureShape shape) {
  const auto found = std::ranges::find(inputs_, shape, &RenderTexture::shape);
  return found != inputs_.end() ? *found : inputs_.emplace_back(gpu_, shape);
}

void Compositor::upload(ImageView pixels, Point corner) {
  gpu_.upload(pixels, picture_.texture.Get(), corner);
  damage_ |= rect_at(corner, pixels.size);
}

Region Compositor::finish() {
  Region damage = std::exchange(damage_, {});
  if (!scaled_ || damage.empty()) return damage;

  const Size to = scaled_->shape.size;
  const Mapping mapping{.across = {float(size().width) / float(to.width), 0},
                        .down = {0, float(size().height) / float(to.height)}};
  damage = scaled_outwards(damage, size(), to);
  scale_pass_->draw(picture_, mapping, *scaled_, damage.simplified(kMaxRects));
  return damage;
}

}  // namespace framewire::win32
