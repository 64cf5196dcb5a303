#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "image/geometry.hpp"
#include "rfb/numbers.hpp"

// What a server says after the handshake.
namespace framewire::rfb {

void write_server_init(Size size, std::string_view name, ByteWriter& out);
void write_end_of_continuous_updates(ByteWriter& out);

// An update is this header and then that many rectangles.
void write_update_header(std::size_t rect_count, ByteWriter& out);
ByteWriter& write_rect_header(Rect rect, Encoding encoding, ByteWriter& out);

// A whole update, which tells the viewer that it may use the ability that it has listed.
void write_confirmation(Encoding ability, ByteWriter& out);

// Whole updates that hold nothing but the screen's size.
void write_desktop_size(Size size, ByteWriter& out);
void write_extended_desktop_size(Size size, ByteWriter& out);
// The answer to a viewer that asks for another size.
void write_resize_refusal(Size size, ByteWriter& out);

}  // namespace framewire::rfb
