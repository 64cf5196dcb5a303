#include "feed/notice_painter.hpp"

namespace framewire {

// The lock is held while painting, so that other consumers wait for this picture and paint none themselves.
std::optional<Picture> NoticePainter::paint_over_newest(PictureHub& pictures) {
  const std::lock_guard lock(mutex_);
  const Picture background = pictures.newest().value_or(Picture{});
  Size size = background.pixels.size;
  if (!is_valid(size)) size = pictures.last_size();
  if (!is_valid(size)) size = size_without_picture_;
  if (!is_valid(size)) return std::nullopt;

  if (!painted_ || background.sequence != background_sequence_ || painted_->pixels.size != size) {
    painted_.reset();
    const auto image = std::make_shared<const Image>(notice_.paint(background.pixels, size));
    painted_ = {.pixels = image->view(), .lease = image, .time = Clock::now()};
    pictures.stamp(*painted_);
    background_sequence_ = background.sequence;
  }
  return painted_;
}

std::shared_ptr<NoticePainter> NoticePainters::find_or_make(const Notice& notice, Size size_without_picture) {
  const std::lock_guard lock(mutex_);
  std::erase_if(painters_, [](const std::weak_ptr<NoticePainter>& each) { return each.expired(); });
  for (const std::weak_ptr<NoticePainter>& each : painters_) {
    std::shared_ptr<NoticePainter> painter = each.lock();
    if (painter && painter->paints(notice, size_without_picture)) return painter;
  }
  auto painter = std::make_shared<NoticePainter>(notice, size_without_picture);
  painters_.push_back(painter);
  return painter;
}

}  // namespace framewire
