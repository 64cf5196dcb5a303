#pragma once

#include "base/bytes.hpp"
#include "image/rect_bytes.hpp"

// The extension messages by which a viewer learns that its input has landed, or that its picture is current.
// The viewer chooses each id, and an answer also stands for all earlier requests of the same sort.
// extension_messages.hpp explains their form.
namespace framewire::rfb {

// The server answers InputMark and LookRequest. It says so right after Hello.
struct MarkSupport {
  static constexpr std::uint16_t kKind = 33;
};

struct InputMark {
  static constexpr std::uint16_t kKind = 34;

  std::uint32_t id = 0;

  static InputMark read(ByteReader& body) { return {body.u32()}; }
  void write(ByteWriter& body) const { body.u32(id); }
};

// All input before that mark has landed on the desktop, or has been refused.
struct InputMarkReached {
  static constexpr std::uint16_t kKind = 35;

  std::uint32_t id = 0;
  bool has_refusal = false;

  static InputMarkReached read(ByteReader& body) { return {body.u32(), body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u32(id).u8(has_refusal ? 1 : 0); }
};

struct LookRequest {
  static constexpr std::uint16_t kKind = 36;

  std::uint32_t id = 0;
  bool is_exact = false;
  Rect area{};  // which is to be exact

  static LookRequest read(ByteReader& body) { return {body.u32(), body.u8() != 0, read_rect(body)}; }
  void write(ByteWriter& body) const { write_rect(body.u32(id).u8(is_exact ? 1 : 0), area); }
};

// The updates before this message show the screen as it was at some time after the request came.
struct LookDone {
  static constexpr std::uint16_t kKind = 37;

  std::uint32_t id = 0;
  bool is_exact = false;

  static LookDone read(ByteReader& body) { return {body.u32(), body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u32(id).u8(is_exact ? 1 : 0); }
};

}  // namespace framewire::rfb
