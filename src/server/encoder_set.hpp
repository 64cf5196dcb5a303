#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "codec/encoder.hpp"
#include "rfb/piece_job.hpp"

namespace framewire::rfb {

// Writes one viewer's updates, in the encoding and the pixel format that it asked for.
class EncoderSet {
 public:
  explicit EncoderSet(SharedWork& shared) : shared_(shared), lanes_(shared) {}

  void set_pixel_format(const PixelFormat& format);
  void set_encodings(const SetEncodings& requested);

  // Whether the viewer is framewire's own. Its updates carry their size, and it can be told the status.
  bool is_framewire() const { return style_.encoding == Encoding::kFramewire; }
  bool can_copy() const { return is_framewire() || requested_.has(Encoding::kCopyRect); }

  // Writes one whole message, and returns the area that it painted lossily.
  Region write(const Job& job, ByteWriter& out);
  // Only if is_framewire(). An empty reason says that capture runs.
  static void write_status(Size size, std::string_view paused_reason, ByteWriter& out);

 private:
  void write_raw(const Job& job, ByteWriter& out) const;
  Region write_compressed(const Job& job, ByteWriter& out);
  std::span<const Piece> plan(const Job& job, const EncodingSettings& style);
  void write_pieces(ImageView picture, std::span<const Piece> pieces, const EncodingSettings& style,
                    ByteWriter& out);

  SharedWork& shared_;
  SetEncodings requested_;
  EncodingSettings style_;
  PixelConverter converter_;
  TileCutter cutter_;
  Planner planner_;
  std::vector<Piece> pieces_;
  ByteWriter style_key_;
  Lanes<Scratch> lanes_;
  bool zrle_is_open_ = false;
  std::optional<codec::Encoder> framewire_;
};

}  // namespace framewire::rfb
