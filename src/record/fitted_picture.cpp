#include "record/fitted_picture.hpp"

namespace framewire {

void FittedPicture::update(ImageView picture, const Region& damage, const YuvPatch& converted) {
  const Rect whole = rect_of(frame_.size());
  if (frame_.fits(picture.size)) {
    letterbox_.reset();
    frame_.update(picture, damage, converted);
    return;
  }

  const bool resized = !letterbox_ || letterbox_->scaler.from() != picture.size;
  if (resized) {
    const Rect place = fit(picture.size, frame_.size());
    letterbox_ = Letterbox{Image(frame_.size()), place, Scaler(picture.size, place.size())};
    fill_pixels(letterbox_->image.view(), 0);
  }
  auto& [image, place, scaler] = *letterbox_;
  const Region scaled = scaled_outwards(damage, picture.size, place.size());
  scaler.scale(picture, image.view().crop(place), scaled);
  frame_.update(image.view(), resized ? whole : scaled.translated(place.origin()));
}

}  // namespace framewire
