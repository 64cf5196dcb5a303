#include "platform/windows/common/dib.hpp"

#include <cassert>
#include <cstring>
#include <vector>

#include "platform/windows/common/failure.hpp"

namespace framewire::win32 {
namespace {

// A device context is borrowed afresh for each picture. A kept context goes stale with a new display mode,
// and pins the thread to its desktop.
auto borrow_context(HWND window) {
  const auto release = [window](HDC context) { ReleaseDC(window, context); };
  std::unique_ptr<HDC__, decltype(release)> context(window ? GetWindowDC(window) : GetDC(nullptr), release);
  if (!context) throw last_failure_of("GetDC");
  return context;
}

bool differs(ImageView before, ImageView after, Rect rect) {
  for (int y = rect.y; y < rect.bottom(); ++y) {
    if (std::memcmp(before.at({rect.x, y}), after.at({rect.x, y}), rect.width * sizeof(Pixel)) != 0)
      return true;
  }
  return false;
}

}  // namespace

Dib::Dib(Size size) : context_(CreateCompatibleDC(nullptr)) {
  if (!context_) throw last_failure_of("CreateCompatibleDC");
  // A negative height puts the top row first.
  const BITMAPINFO format{{sizeof(BITMAPINFOHEADER), size.width, -size.height, 1, 32, BI_RGB}};
  void* memory = nullptr;
  bitmap_.reset(CreateDIBSection(context_.get(), &format, DIB_RGB_COLORS, &memory, nullptr, 0));
  if (!bitmap_) throw CallFailure("CreateDIBSection", E_OUTOFMEMORY);
  SelectObject(context_.get(), bitmap_.get());
  pixels_ = {static_cast<Pixel*>(memory), size.width, size};
}

Dib& Dib::resize(std::unique_ptr<Dib>& dib, Size size) {
  if (!dib || dib->pixels_.size != size) dib = std::make_unique<Dib>(size);
  return *dib;
}

void Dib::copy_from(HWND window, Point corner) {
  const auto source = borrow_context(window);
  // CAPTUREBLT is left out: it makes the real pointer flicker, and a composited desktop includes layered
  // windows anyway.
  if (!BitBlt(context_.get(), 0, 0, pixels_.size.width, pixels_.size.height, source.get(), corner.x, corner.y,
              SRCCOPY)) {
    throw last_failure_of("BitBlt");
  }
  GdiFlush();
}

void Dib::draw_window(HWND window) {
  fill_pixels(pixels_, 0);
  if (!print(window)) copy_from(window, {});
}

// Has the compositor draw the whole window, which includes what a GPU rendered. Returns false if nothing was
// drawn.
bool Dib::print(HWND window) {
  constexpr UINT kRenderFullContent = 2;
  // PrintWindow waits for the window's thread with no timeout, so a message first checks that the thread
  // answers.
  constexpr UINT kAnswerTimeoutMs = 50;
  if (!SendMessageTimeoutW(window, WM_NULL, 0, 0, SMTO_ABORTIFHUNG, kAnswerTimeoutMs, nullptr)) return false;
  // PrintWindow can also succeed without drawing. A marked pixel that survives the call shows that.
  constexpr Pixel kMark = 0x5a010203;
  Pixel& centre = *pixels_.at({pixels_.size.width / 2, pixels_.size.height / 2});
  centre = kMark;
  const bool printed = PrintWindow(window, context_.get(), kRenderFullContent) != FALSE;
  GdiFlush();
  if (centre != kMark) return printed;
  centre = 0;
  return false;
}

Region compare_tiles(ImageView before, ImageView after) {
  assert(before.size == after.size);
  constexpr Size kTile{64, 16};
  RectList changed;
  for_each_piece(after.bounds(), {after.size.width, kTile.height}, [&](Rect band) {
    if (!differs(before, after, band)) return;
    for_each_piece(band, kTile, [&](Rect tile) {
      if (differs(before, after, tile)) changed.push_back(tile);
    });
  });
  return Region(changed);
}

}  // namespace framewire::win32
