#include "platform/windows/d3d/compute/self_check.hpp"

#include <algorithm>
#include <random>

#include "change/matching_rect.hpp"
#include "motion/motion.hpp"

namespace framewire::win32 {
namespace {

// The picture is more than one run of tiles wide, and both edges cut through tiles and through 2x2 blocks.
constexpr Size kCheckedSize{1099, 71};
constexpr int kCheckedStep = 10;

// The picture goes from flat on the left to full noise on the right, so that coding it takes values of every
// bit width.
Image make_known_picture() {
  Image picture(kCheckedSize);
  std::minstd_rand random;  // NOLINT(cert-msc*): the same picture each time
  for_each_point(picture.view().bounds(), [&](Point point) {
    const Pixel noisy_bits = 0x01010101U * ((1U << point.x * 9 / kCheckedSize.width) - 1);
    const Pixel stripe = point.x / 5 % 2 == 0 && point.x / kTileSide == 2 ? 0x00ff00ff : 0x0000ff00;
    *picture.view().at(point) = stripe ^ (static_cast<Pixel>(random()) & noisy_bits);
  });
  return picture;
}

// Every tile differs from `after` all over, except two. One of those differs in a single bit, and the other
// not at all.
Image make_picture_before(ImageView after) {
  Image picture = copy_of(after);
  constexpr Rect kKept{5 * kTileSide, 0, 2 * kTileSide, kTileSide};
  for_each_point(after.bounds(), [&](Point point) {
    if (!contains(kKept, rect_at(point, {1, 1}))) *picture.view().at(point) ^= kColourMask;
  });
  *picture.view().at(kKept.origin() + Point{37, 21}) ^= 1;
  return picture;
}

bool has_right_map(const ChangeMap& map, ImageView before, ImageView after) {
  ChangeMap expected;
  for_each_tile(after.bounds(), after.size, [&](Rect tile) {
    const Rect box = trim_matching_edges(before, after, tile, kTileSide);
    if (!box.empty()) expected.add(box, tile);
  });
  return map == expected;
}

bool has_right_tiles(const CodedTiles& coded, ImageView before, ImageView after,
                     const AnalysisRequest& request) {
  bool all_there = true;
  std::vector<Rect> pieces;
  for_each_tile(after.bounds(), after.size, [&](Rect tile) {
    const bool expected =
        request.motion_step != 0 && request.motion_area.covers(tile) && !matches(before, after, tile);
    all_there = all_there && expected == (coded.step() != 0 && coded.has(tile));
    if (!expected || !all_there) return;
    const bool continues = !pieces.empty() && pieces.back().y == tile.y && pieces.back().right() == tile.x &&
                           tile.x / kTileSide % CodedTiles::kRunTiles != 0;
    all_there = continues == coded.continues(tile);
    if (continues) {
      pieces.back().width += tile.width;
    } else {
      pieces.push_back(tile);
    }
  });
  return all_there && std::ranges::all_of(pieces, [&](Rect piece) {
           ByteWriter by_gpu;
           ByteWriter by_cpu;
           coded.write(after, piece, by_gpu);
           codec::encode_motion(after.crop(piece), request.motion_step, by_cpu);
           return std::ranges::equal(by_gpu.span(), by_cpu.span());
         });
}

bool has_right_yuv(const YuvPatch& patch, ImageView picture) {
  const Rect blocks{0, 0, picture.size.width & ~1, picture.size.height & ~1};
  if (patch.valid != Region(blocks)) return false;
  YuvImage by_gpu(blocks.size());
  YuvImage by_cpu(blocks.size());
  by_gpu.convert(picture, blocks, patch);
  by_cpu.convert(picture, blocks);
  return std::ranges::equal(by_gpu.bytes(), by_cpu.bytes());
}

}  // namespace

SelfCheck::SelfCheck(Gpu& gpu, const ComputeShaders& shaders)
    : after_(make_known_picture()),
      analysis_request_{.motion_step = kCheckedStep, .motion_area = rect_of(kCheckedSize), .yuv = true},
      readout_(gpu) {
  before_ = make_picture_before(after_.view());
  // These objects may be local, since Direct3D keeps their resources until the queued work is done.
  const RenderTexture texture(gpu, {kCheckedSize});
  TilePasses passes(gpu, shaders, kCheckedSize);
  for (const Image* picture : {&before_, &after_}) {
    gpu.upload(picture->view(), texture.texture.Get(), {});
    passes.run(texture, cells_touched(rect_of(kCheckedSize), kTileSide), analysis_request_, readout_);
  }
  gpu.context().Flush();
}

std::string_view SelfCheck::mismatch() {
  return find_mismatch(readout_.analysis(), before_.view(), after_.view(), analysis_request_);
}

std::string_view find_mismatch(const Analysis& analysis, ImageView before, ImageView after,
                               const AnalysisRequest& request) {
  if (!has_right_map(analysis.changes, before, after)) return "changes";
  if (!has_right_tiles(analysis.coded_tiles, before, after, request)) return "coded video";
  return !request.yuv || has_right_yuv(analysis.yuv, after) ? "" : "YUV";
}

}  // namespace framewire::win32
