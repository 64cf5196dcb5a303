#include "platform/linux/portal/mosaic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "capture/target.hpp"

namespace framewire::portal {
namespace {

void place_in_a_row(std::vector<Rect>& areas) {
  int left = 0;
  for (Rect& area : areas) {
    area = rect_at({left, 0}, area.size());
    left += area.width;
  }
}

void place_as_on_desktop(std::vector<Rect>& areas, const std::vector<GrantedStream>& streams) {
  double scale = 0;
  Point corner = *streams.front().logical_origin;
  for (std::size_t index = 0; index < areas.size(); ++index) {
    const GrantedStream& stream = streams[index];
    scale = std::max(scale, 1.0 * areas[index].width / stream.logical_size.width);
    corner = {std::min(corner.x, stream.logical_origin->x), std::min(corner.y, stream.logical_origin->y)};
  }
  const auto spread = [&](double from, double to) {
    return static_cast<int>(std::lround(std::min((to - from) * scale, 1.0 * kMaxSide)));
  };
  for (std::size_t index = 0; index < areas.size(); ++index) {
    const Point origin = *streams[index].logical_origin;
    areas[index] = rect_at({spread(corner.x, origin.x), spread(corner.y, origin.y)}, areas[index].size());
  }
}

}  // namespace

Mosaic::Mosaic(std::vector<GrantedStream> streams) : streams_(std::move(streams)), areas_(streams_.size()) {}

void Mosaic::add(std::size_t index, const Grab& grab) {
  const bool is_resized = grab.pixels.size != areas_[index].size();
  if (is_resized) resize(index, grab.pixels.size);
  const Region changed = is_resized ? grab.pixels.bounds() : grab.damage;
  copy_pixels(grab.pixels, picture_.view().crop(areas_[index]), changed);
  damage_ |= changed.translated(areas_[index].origin());
  changed_at_ = std::max(changed_at_.value_or(grab.time), grab.time);
}

void Mosaic::resize(std::size_t index, Size size) {
  std::vector<Rect> areas = areas_;
  areas[index] = rect_of(size);
  const bool has_places = std::ranges::all_of(streams_, [](const GrantedStream& stream) {
    return stream.logical_origin && is_valid(stream.logical_size);
  });
  has_places ? place_as_on_desktop(areas, streams_) : place_in_a_row(areas);

  Size whole;
  for (const Rect area : areas) {
    whole = {std::max(whole.width, area.x + area.width), std::max(whole.height, area.y + area.height)};
  }
  Image picture(select_region(whole, {}).size());
  fill_pixels(picture.view(), 0);
  for (std::size_t other = 0; other < areas.size(); ++other) {
    if (other == index || areas_[other].empty()) continue;
    copy_pixels(picture_.view().crop(areas_[other]), picture.view().crop(areas[other]));
  }
  picture_ = std::move(picture);
  areas_ = std::move(areas);
  damage_ = rect_of(whole);
}

std::optional<Grab> Mosaic::take(const CaptureOptions& options) {
  if (!changed_at_ || std::ranges::any_of(areas_, &Rect::empty)) return std::nullopt;
  const Rect area = select_region(picture_.size(), options);
  return Grab{.pixels = picture_.view().crop(area),
              .damage = (std::exchange(damage_, {}) & area).translated(-area.origin()),
              .time = *std::exchange(changed_at_, std::nullopt)};
}

}  // namespace framewire::portal
