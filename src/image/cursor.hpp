#pragma once

#include "framewire/frame.hpp"
#include "image/image.hpp"

namespace framewire {

// The part of a picture of this size that the cursor covers.
Rect cursor_area(const Cursor& cursor, Size picture);

void paint_cursor(const Cursor& cursor, MutableImageView picture);

// Paints translucent pixels, as a cursor has them, over a picture of the same size.
void blend_pixels(ImageView premultiplied, MutableImageView picture);

// A plain arrow, for when there is a pointer but the OS does not give its shape.
std::shared_ptr<const CursorShape> stock_arrow();

}  // namespace framewire
