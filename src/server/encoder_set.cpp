#include "server/encoder_set.hpp"

#include "rfb/server_messages.hpp"
#include "rfb/tight.hpp"
#include "rfb/zrle.hpp"

namespace framewire::rfb {
namespace {


// To some viewers the count 65535 means that a last rectangle will end the update.
constexpr std::size_t kMaxRects = 65534;
constexpr std::size_t kMaxRawRects = 4096;

// The private encoding is one rectangle as large as the picture: a version, a length and the commands.
template <typename WriteCommands>
void write_framewire(Size size, ByteWriter& out, WriteCommands write_commands) {
  write_update_header(1, out);
  const std::size_t commands =
      write_rect_header(rect_of(size), Encoding::kFramewire, out).u8(codec::kVersion).u32(0).size();
  write_commands();
  out.patch(commands - 4, out.size() - commands, 4);
}

void begin_update(std::span<const Move> moves, std::size_t painted_rects, ByteWriter& out) {
  write_update_header(moves.size() + painted_rects, out);
  for (const Move& move : moves) {
    write_rect_header(move.to, Encoding::kCopyRect, out).u16(move.from.x).u16(move.from.y);
  }
}

}  // namespace

void EncoderSet::set_pixel_format(const PixelFormat& format) {
  style_ = EncodingSettings::asked_for(requested_, format);
  converter_ = PixelConverter(format, style_.packing());
}

void EncoderSet::set_encodings(const SetEncodings& requested) {
  requested_ = requested;
  set_pixel_format(PixelFormat(style_.format));
}

Region EncoderSet::write(const Job& job, ByteWriter& out) {
  Region lossy;
  if (is_framewire()) {
    if (!framewire_) framewire_.emplace(shared_);
    write_framewire(job.picture.size, out, [&] { lossy = framewire_->encode(job, out); });
  } else if (style_.encoding == Encoding::kRaw) {
    write_raw(job, out);
  } else {
    lossy = write_compressed(job, out);
  }
  return lossy;
}

void EncoderSet::write_status(Size size, std::string_view paused_reason, ByteWriter& out) {
  write_framewire(size, out, [&] { codec::write_status(paused_reason, out); });
}

void EncoderSet::write_raw(const Job& job, ByteWriter& out) const {
  const Region painted = (job.dirty | job.refine).simplified(kMaxRawRects);
  begin_update(job.moves, painted.rect_count(), out);
  for (const Rect rect : painted)
    converter_.write(job.picture.crop(rect), write_rect_header(rect, Encoding::kRaw, out));
}

Region EncoderSet::write_compressed(const Job& job, ByteWriter& out) {
  const EncodingSettings style = style_.at_step(job.step);
  style_key_.clear();
  style.write_key(style_key_);
  SharedWork::Key key{
      .sequence = job.sequence, .style = style_key_.span(), .pieces = plan(job, style)};
  begin_update(job.moves, key.pieces.size(), out);
  if (style.encoding == Encoding::kZrle && !zrle_is_open_ && !key.pieces.empty()) {
    // This one must come first, and is of no use to another viewer.
    write_pieces(job.picture, key.pieces.last(1), style, out);
    key.pieces = key.pieces.first(key.pieces.size() - 1);
    zrle_is_open_ = true;
  }
  const auto write_all = [&](ByteWriter& bytes) { write_pieces(job.picture, key.pieces, style, bytes); };
  shared_.append(key, out, std::cref(write_all));
  return lossy_area(key.pieces);
}

// Each JPEG costs tables and a decoder's start, so those pieces are large. The others fit a palette more
// often if they are small.
std::span<const Piece> EncoderSet::plan(const Job& job, const EncodingSettings& style) {
  const auto add_lossless = [&](Piece whole) {
    for_each_piece(whole.rect, codec::kMaxPiece, [&](Rect rect) {
      pieces_.push_back({rect, whole.content});
    });
  };
  pieces_.clear();
  Job possible = job;
  if (!style.jpeg) possible.step = 0;
  for (const Piece& piece : planner_.plan(possible, cutter_.cut(job), kLargestTightPiece)) {
    if (piece.content == Content::kLossyPhoto) {
      pieces_.push_back(piece);
    } else {
      add_lossless(piece);
    }
  }
  if (job.moves.size() + pieces_.size() > kMaxRects) {
    pieces_.clear();
    add_lossless({bounding(job.dirty.bounds(), job.refine.bounds()), Content::kGraphics});
  }
  return pieces_;
}

void EncoderSet::write_pieces(ImageView picture, std::span<const Piece> pieces, const EncodingSettings& style,
                                ByteWriter& out) {
  lanes_.write(pieces, out, [&](std::size_t index, Scratch& scratch, ByteWriter& bytes) {
    const PieceJob job{picture.crop(pieces[index].rect), pieces[index].content, style, converter_};
    write_rect_header(pieces[index].rect, style.encoding, bytes);
    if (style.encoding == Encoding::kTight) return write_tight(job, index, scratch, bytes);
    write_zrle(job, !zrle_is_open_, scratch, bytes);
  });
}

}  // namespace framewire::rfb
