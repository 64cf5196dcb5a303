#include "rfb/plain_viewer.hpp"

#include <algorithm>

#include "image/rect_bytes.hpp"

namespace framewire::test {

using rfb::Encoding;

void PlainViewer::read_server_init() {
  ByteReader init = input_.read(24);
  resize({init.u16(), init.u16()});
  decoders_.format = rfb::PixelFormat::read(init);
  input_.drop(init.u32());
}

std::vector<PlainViewer::RectHeader> PlainViewer::read_update() {
  for (int type = 0; (type = input_.read(1).u8()) != 0;) {
    if (type == 150) continue;
    if (type != 248) throw ProtocolError("an unknown message came");
    input_.drop(3);
    const std::uint32_t flags = input_.read(4).u32();
    const std::size_t length = input_.read(1).u8();
    const rfb::Fence fence{flags, std::string(input_.read(length).text(length))};
    if ((flags & rfb::kFenceRequest) != 0) {
      send(fence.reply());
    } else {
      fence_replies.push_back(fence);
    }
  }
  input_.drop(1);
  std::vector<RectHeader> rectangles(input_.read(2).u16());
  for (RectHeader& rectangle : rectangles) {
    ByteReader header = input_.read(12);
    rectangle = {read_rect(header), static_cast<Encoding>(header.u32())};
    read_rectangle(rectangle);
  }
  return rectangles;
}

std::vector<PlainViewer::RectHeader> PlainViewer::poll(bool incremental) {
  send(rfb::UpdateRequest{incremental, view().bounds()});
  return read_update();
}

bool PlainViewer::has_read_everything() {
  send(rfb::Fence{rfb::kFenceRequest});
  constexpr std::size_t kRestOfFenceBytes = 8;
  if (input_.u8() != 248) return false;
  input_.drop(kRestOfFenceBytes);
  return true;
}

void PlainViewer::read_rectangle(const RectHeader& rectangle) {
  const auto inside = [this](Rect rect) {
    if (rect.empty() || !contains(view().bounds(), rect))
      throw ProtocolError("a rectangle is empty or outside");
    return screen_.view().crop(rect);
  };
  switch (rectangle.encoding) {
    case Encoding::kRaw:
      return decoders_.read_raw(inside(rectangle.rect));
    case Encoding::kTight:
      return decoders_.read_tight(inside(rectangle.rect));
    case Encoding::kZrle:
      return decoders_.read_zrle(inside(rectangle.rect));
    case Encoding::kCopyRect: {
      ++decoders_.seen["copy"];
      ByteReader from = input_.read(4);
      const Image copied = copy_of(inside(rect_at({from.u16(), from.u16()}, rectangle.rect.size())));
      return copy_pixels(copied.view(), inside(rectangle.rect));
    }
    case Encoding::kExtendedDesktopSize: {
      ByteReader layout = input_.read(20);
      if (layout.u32() != 1 << 24 || layout.u32() == 0 ||
          read_rect(layout) != rect_of(rectangle.rect.size())) {
        throw ProtocolError("the layout is not one numbered screen of the whole size");
      }
      return resize(rectangle.rect.size());
    }
    case Encoding::kDesktopSize:
      return resize(rectangle.rect.size());
    case Encoding::kExtendedKeys:
    case Encoding::kExtendedButtons:
      return;
    default:
      throw ProtocolError("an unknown encoding came");
  }
}

void PlainViewer::resize(Size size) {
  if (size != screen_.size()) screen_ = solid_image(size, 0xff00ff);
}

testing::AssertionResult PlainViewer::shows(ImageView picture) const {
  const auto is_whole_byte = [](const auto& channel) { return channel.max == 255; };
  if (std::ranges::all_of(decoders_.format.channels, is_whole_byte)) return same_pixels(view(), picture);
  return same_pixels(view(), as_seen(picture, decoders_.format).view());
}

}  // namespace framewire::test
