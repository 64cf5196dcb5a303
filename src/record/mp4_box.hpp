#pragma once

#include <string_view>
#include <vector>

#include "base/bytes.hpp"

// The boxes of an MP4 file (ISO/IEC 14496-12): a size, a type of four letters, and a body.
namespace framewire::mp4 {

inline constexpr std::size_t kBoxHeaderBytes = 8;

struct Box {
  std::string_view type;
  ByteSpan body;
};

// Throws Error if a box is cut short.
inline std::vector<Box> boxes_in(ByteSpan bytes) {
  std::vector<Box> boxes;
  for (ByteReader reader(bytes); reader.remaining() > 0;) {
    const std::size_t size = reader.u32();
    const std::string_view type = reader.text(4);
    boxes.push_back({type, reader.bytes(size - kBoxHeaderBytes)});
  }
  return boxes;
}

// Returns the body of the box of that type. Throws Error unless there is exactly one.
inline ByteSpan only_box(ByteSpan bytes, std::string_view type) {
  std::vector<Box> boxes = boxes_in(bytes);
  std::erase_if(boxes, [&](const Box& box) { return box.type != type; });
  if (boxes.size() != 1) throw Error("it has not exactly one " + std::string(type) + " box");
  return boxes.front().body;
}

template <typename WriteBody>
void write_box(ByteWriter& out, std::string_view type, WriteBody write_body) {
  const std::size_t start = out.size();
  out.u32(0).text(type);
  write_body();
  out.patch(start, out.size() - start, 4);
}

}  // namespace framewire::mp4
