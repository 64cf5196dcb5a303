#include "platform/windows/common/pointer.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "image/cursor.hpp"

namespace framewire::win32 {
namespace {

constexpr int kMaxPointerSide = 1024;

// Monochrome and masked-colour shapes are both converted to this form of pixel: alpha 0 replaces the screen,
// and alpha 255 XORs it.
void add_masked(CursorShape& shape, Pixel masked) {
  const bool replaces = (masked & kOpaque) == 0;
  shape.pixels.push_back(replaces ? masked | kOpaque : 0);
  shape.xor_mask.push_back(replaces ? 0 : masked & kColourMask);
}

void add_translucent(CursorShape& shape, Pixel straight) {
  Pixel premultiplied = straight & kOpaque;
  for (const int shift : {0, 8, 16}) {
    premultiplied |= ((straight >> shift & 255) * (straight >> 24) + 127) / 255 << shift;
  }
  shape.pixels.push_back(premultiplied);
}

Pixel masked_pixel(bool keeps_screen, Pixel colour) {
  return (keeps_screen ? kOpaque : 0) | (colour & kColourMask);
}

template <typename Add>
std::shared_ptr<const CursorShape> build_shape(Size size, Point hotspot, Add add) {
  if (!is_valid(size) || std::max(size.width, size.height) > kMaxPointerSide) return nullptr;
  auto shape = std::make_shared<CursorShape>(CursorShape{size, hotspot});
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) add(*shape, x, y);
  }
  if (std::ranges::all_of(shape->xor_mask, [](Pixel mask) { return mask == 0; })) shape->xor_mask.clear();
  return shape;
}

// Returns the pixels with the top row first, at 32 bits whatever the bitmap's own depth. The list is empty if
// the bitmap cannot be read.
std::vector<Pixel> read_bitmap(HBITMAP bitmap, Size size) {
  BITMAPINFO format{{sizeof(BITMAPINFOHEADER), size.width, -size.height, 1, 32, BI_RGB}};
  std::vector<Pixel> pixels(area(size));
  const Owned<HDC> context(CreateCompatibleDC(nullptr));
  if (GetDIBits(context.get(), bitmap, 0, size.height, pixels.data(), &format, DIB_RGB_COLORS) == 0)
    return {};
  return pixels;
}

std::shared_ptr<const CursorShape> read_cursor_shape(HCURSOR cursor) {
  ICONINFO icon{};
  if (!GetIconInfo(cursor, &icon)) return nullptr;
  const Owned<HBITMAP> mask_bitmap(icon.hbmMask);
  const Owned<HBITMAP> colour_bitmap(icon.hbmColor);
  BITMAP header{};
  if (GetObjectW(icon.hbmMask, sizeof header, &header) == 0) return nullptr;

  // A cursor without a colour bitmap keeps its colours in the lower half of the mask.
  const Size size{header.bmWidth, colour_bitmap ? header.bmHeight : header.bmHeight / 2};
  const std::vector<Pixel> mask = read_bitmap(icon.hbmMask, {header.bmWidth, header.bmHeight});
  if (mask.empty()) return nullptr;
  const std::vector<Pixel> colours =
      colour_bitmap ? read_bitmap(icon.hbmColor, size) : std::vector(mask.end() - area(size), mask.end());
  if (colours.empty()) return nullptr;

  const bool has_alpha =
      colour_bitmap && std::ranges::any_of(colours, [](Pixel p) { return p > kColourMask; });
  const Point hotspot{static_cast<int>(icon.xHotspot), static_cast<int>(icon.yHotspot)};
  return build_shape(size, hotspot, [&](CursorShape& shape, int x, int y) {
    const int index = y * size.width + x;
    if (has_alpha) return add_translucent(shape, colours[index]);
    add_masked(shape, masked_pixel((mask[index] & kColourMask) != 0, colours[index]));
  });
}

bool same_shape(const CursorShape& a, const CursorShape& b) {
  return a.size == b.size && a.hotspot == b.hotspot && a.pixels == b.pixels && a.xor_mask == b.xor_mask;
}

}  // namespace

std::shared_ptr<const CursorShape> decode_pointer(const DXGI_OUTDUPL_POINTER_SHAPE_INFO& info,
                                                  ByteSpan bytes) {
  const bool monochrome = info.Type == DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MONOCHROME;
  const std::size_t pitch = info.Pitch;
  if (pitch * 8 < std::size_t{info.Width} * (monochrome ? 1 : 32) || bytes.size() < pitch * info.Height) {
    return nullptr;
  }
  // A monochrome shape is its AND mask on top of its XOR mask.
  const Size size{static_cast<int>(info.Width), static_cast<int>(monochrome ? info.Height / 2 : info.Height)};
  const Point hotspot{info.HotSpot.x, info.HotSpot.y};
  const auto bit = [&](int x, int y) { return (bytes[y * pitch + x / 8] & 0x80 >> x % 8) != 0; };
  const auto pixel = [&](int x, int y) {
    Pixel value = 0;
    std::memcpy(&value, &bytes[y * pitch + x * sizeof value], sizeof value);
    return value;
  };

  switch (info.Type) {
    case DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MONOCHROME:
      return build_shape(size, hotspot, [&](CursorShape& shape, int x, int y) {
        add_masked(shape, masked_pixel(bit(x, y), bit(x, y + size.height) ? kColourMask : 0));
      });
    case DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MASKED_COLOR:
      return build_shape(size, hotspot,
                         [&](CursorShape& shape, int x, int y) { add_masked(shape, pixel(x, y)); });
    case DXGI_OUTDUPL_POINTER_SHAPE_TYPE_COLOR:
      return build_shape(size, hotspot,
                         [&](CursorShape& shape, int x, int y) { add_translucent(shape, pixel(x, y)); });
    default:
      return nullptr;
  }
}

Cursor if_within(const Cursor& cursor, Size picture) {
  return cursor_area(cursor, picture).empty() ? Cursor{} : cursor;
}

Cursor SystemPointer::read(Point origin) {
  CURSORINFO info{.cbSize = sizeof info};
  if (!GetCursorInfo(&info) || info.flags != CURSOR_SHOWING || !info.hCursor) return {};
  if (info.hCursor != handle_ || Clock::now() >= shape_expires_) read_shape(info.hCursor);
  if (!shape_) return {};
  return {shape_, Point{info.ptScreenPos.x, info.ptScreenPos.y} - shape_->hotspot - origin};
}

void SystemPointer::read_shape(HCURSOR handle) {
  handle_ = handle;
  // A handle gets a new shape when the user changes the pointer's size or colour.
  shape_expires_ = Clock::now() + 1s;
  auto shape = read_cursor_shape(handle);
  // A pointer stays on the screen after its program has destroyed it. Its shape cannot be read then, so the
  // arrow stands in.
  if (!shape) shape = read_cursor_shape(LoadCursorW(nullptr, IDC_ARROW));
  if (!shape || !shape_ || !same_shape(*shape, *shape_)) shape_ = std::move(shape);
}

}  // namespace framewire::win32
