#pragma once

#include <string_view>

#include "image/image.hpp"

namespace framewire {

// Paints the text in a box in the middle of the picture, and returns that box. `dot_px` is as for Font.
// An output need not call this: a NoticeMailbox delivers pictures that bear the notice of a pause.
Rect paint_notice(MutableImageView picture, std::string_view text, int dot_px);

}  // namespace framewire
