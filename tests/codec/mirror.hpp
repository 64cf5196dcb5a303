#pragma once

#include "codec/decoder.hpp"
#include "support/images.hpp"

namespace framewire::test {

// A viewer's picture and cache, with no connection.
class Mirror {
 public:
  explicit Mirror(Size size) : picture_(solid_image(size, 0)) {}

  ImageView view() const { return picture_.view(); }

  void resize(Size size) {
    if (size != picture_.size()) picture_ = solid_image(size, 0);
  }

  codec::Update apply(ByteSpan commands) {
    codec::Update update = decoder_.parse(commands, picture_.size());
    decoder_.apply(update, copy_of(view()).view(), picture_.view());
    return update;
  }

 private:
  Workers workers_{2};
  codec::Decoder decoder_{workers_};
  Image picture_;
};

}  // namespace framewire::test
