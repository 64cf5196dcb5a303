#pragma once

#include "image/image.hpp"
#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// A bitmap that GDI draws into and that we read as plain memory.
class Dib {
 public:
  explicit Dib(Size size);

  ImageView pixels() const { return pixels_; }

  MutableImageView pixels() { return pixels_; }
  // Makes a new bitmap unless `dib` already has this size.
  static Dib& resize(std::unique_ptr<Dib>& dib, Size size);

  // Fills the bitmap from this corner of a window, or of the desktop if `window` is null.
  void copy_from(HWND window, Point corner);
  // Fills the bitmap with a whole window, even a covered one. What the window does not draw is black.
  void draw_window(HWND window);

 private:
  bool print(HWND window);

  MutableImageView pixels_;
  Owned<HBITMAP> bitmap_;
  Owned<HDC> context_;  // destroyed first, because a bitmap that is selected cannot be deleted
};

// Where two pictures of one size differ, in tiles.
Region compare_tiles(ImageView before, ImageView after);

}  // namespace framewire::win32
