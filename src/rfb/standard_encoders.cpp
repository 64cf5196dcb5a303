#include "rfb/standard_encoders.hpp"

#include <vector>

#include "encode/lanes.hpp"
#include "encode/planner.hpp"
#include "rfb/server_messages.hpp"
#include "rfb/tight.hpp"
#include "rfb/zrle.hpp"

namespace framewire::rfb {
namespace {

// To some viewers the count 65535 means that a last rectangle will end the update.
constexpr std::size_t kMaxRects = 65534;
constexpr std::size_t kMaxRawRects = 4096;
// Each JPEG costs tables and a decoder's start, so those pieces are large. The others fit a palette more
// often if they are small.
constexpr Size kLargestLosslessPiece{1024, kTileSide};

void begin_update(std::span<const Move> moves, std::size_t painted_rects, ByteWriter& out) {
  write_update_header(moves.size() + painted_rects, out);
  for (const Move& move : moves) {
    write_rect_header(move.to, Encoding::kCopyRect, out).u16(move.from.x).u16(move.from.y);
  }
}

class RawEncoder final : public PictureEncoder {
 public:
  explicit RawEncoder(const Preferences& preferences) : converter_(preferences.converter) {}

  Region encode(const Job& job, ByteWriter& out) override {
    const Region painted = (job.dirty | job.refine).simplified(kMaxRawRects);
    begin_update(job.moves, painted.rect_count(), out);
    for (const Rect rect : painted) {
      converter_.write(job.picture.crop(rect), write_rect_header(rect, Encoding::kRaw, out));
    }
    return {};
  }

 private:
  const PixelConverter& converter_;
};

// What Tight and ZRLE have in common: independent pieces, whose bytes viewers in step can share.
class PieceEncoder : public PictureEncoder {
 public:
  PieceEncoder(const Preferences& preferences, SharedWork& shared)
      : preferences_(preferences), shared_(shared), lanes_(shared) {}

  Region encode(const Job& job, ByteWriter& out) final {
    const EncodingSettings settings = preferences_.settings.at_step(job.step);
    settings_key_.clear();
    settings.write_key(settings_key_);
    std::span<const Piece> pieces = plan(job, settings);
    begin_update(job.moves, pieces.size(), out);
    if (must_open_stream() && !pieces.empty()) {
      // This one must come first, and is of no use to another viewer.
      write_pieces(job.picture, pieces.last(1), settings, out);
      pieces = pieces.first(pieces.size() - 1);
    }
    const auto write_all = [&](ByteWriter& bytes) { write_pieces(job.picture, pieces, settings, bytes); };
    shared_.append({.sequence = job.sequence, .settings = settings_key_.span(), .pieces = pieces}, out,
                   std::cref(write_all));
    return lossy_area(pieces);
  }

 protected:
  virtual bool must_open_stream() const { return false; }
  // Runs on several threads at once, except for the piece that opens the stream.
  virtual void write_piece(const PieceJob& piece, std::size_t index, Scratch& scratch, ByteWriter& out) = 0;

 private:
  std::span<const Piece> plan(const Job& job, const EncodingSettings& settings) {
    const auto add_lossless = [&](Piece whole) {
      for_each_piece(whole.rect, kLargestLosslessPiece, [&](Rect rect) {
        pieces_.push_back({rect, whole.content});
      });
    };
    pieces_.clear();
    Job possible = job;
    if (!settings.jpeg) possible.step = 0;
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

  void write_pieces(ImageView picture, std::span<const Piece> pieces, const EncodingSettings& settings,
                    ByteWriter& out) {
    lanes_.write(pieces, out, [&](std::size_t index, Scratch& scratch, ByteWriter& bytes) {
      const Piece& piece = pieces[index];
      write_rect_header(piece.rect, settings.encoding, bytes);
      write_piece({picture.crop(piece.rect), piece.content, settings, preferences_.converter}, index, scratch,
                  bytes);
    });
  }

  const Preferences& preferences_;
  SharedWork& shared_;
  Lanes<Scratch> lanes_;
  TileCutter cutter_;
  Planner planner_;
  std::vector<Piece> pieces_;
  ByteWriter settings_key_;
};

class TightEncoder final : public PieceEncoder {
 public:
  using PieceEncoder::PieceEncoder;

 private:
  void write_piece(const PieceJob& piece, std::size_t index, Scratch& scratch, ByteWriter& out) override {
    write_tight(piece, index, scratch, out);
  }
};

// All of a connection's pieces form one zlib stream, whose header goes with the first.
class ZrleEncoder final : public PieceEncoder {
 public:
  using PieceEncoder::PieceEncoder;

 private:
  bool must_open_stream() const override { return !stream_is_open_; }
  void write_piece(const PieceJob& piece, std::size_t /*index*/, Scratch& scratch, ByteWriter& out) override {
    write_zrle(piece, !stream_is_open_, scratch, out);
    if (!stream_is_open_) stream_is_open_ = true;
  }

  bool stream_is_open_ = false;
};

}  // namespace

std::unique_ptr<PictureEncoder> make_standard_encoder(Encoding encoding, const Preferences& preferences,
                                                      SharedWork& shared) {
  if (encoding == Encoding::kTight) return std::make_unique<TightEncoder>(preferences, shared);
  if (encoding == Encoding::kZrle) return std::make_unique<ZrleEncoder>(preferences, shared);
  assert(encoding == Encoding::kRaw);
  return std::make_unique<RawEncoder>(preferences);
}

}  // namespace framewire::rfb
