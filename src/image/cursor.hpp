#pragma once

#include "framewire/frame.hpp"
#include "image/image.hpp"

namespace framewire {

// The part of a picture of this size that the cursor covers.
Rect cursor_area(const Cursor& cursor, Size picture);

void paint_cursor(const Cursor& cursor, MutableImageView picture);

// Paints translucent pixels, as a cursor has them, over a picture of the same size.
void blend_pixels(ImageView premultiplied, MutableImageView picture);

// For where there is a pointer, but its shape cannot be had.
std::shared_ptr<const CursorShape> stock_arrow();

}  // namespace framewire
