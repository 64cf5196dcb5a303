#include "rfb/standard_encoders.hpp"

#include <algorithm>
#include <vector>

#include "encode/lanes.hpp"
#include "encode/planner.hpp"
#include "rfb/server_messages.hpp"
#include "rfb/tight.hpp"
#include "rfb/zrle.hpp"

namespace framewire::rfb {
namespace {

constexpr std::size_t kMaxRawRects = 4096;
// Each JPEG costs tables and a decoder's start, so those pieces are large. The others fit a palette more
// often if they are small.
constexpr Size kLargestLosslessPiece{1024, kTileSide};
// As much as a part of an update should take at worst. A viewer that stops reading costs about that.
constexpr std::int64_t kPartBytes = 2 << 20;
constexpr int kMostExactBytesPerPx = 4;

// An update as a list of moves and pieces, which can be written a few pieces at a time.
class StandardEncoder : public PictureEncoder {
 public:
  Region encode(const Job& job, ByteWriter& out) final {
    assert(!has_more_parts());
    pieces_.clear();
    plan(job, pieces_);
    // Simple clients take the picture to be whole once its last corner has come.
    std::ranges::sort(pieces_, {},
                      [](const Piece& piece) { return std::pair(piece.rect.bottom(), piece.rect.x); });
    write_update_header(job.moves.size() + pieces_.size(), out);
    for (const Move& move : job.moves) {
      write_rect_header(move.to, Encoding::kCopyRect, out).u16(move.from.x).u16(move.from.y);
    }
    unwritten_ = pieces_;
    write_part(job.picture, job.sequence, out);
    while (has_more_parts() && !job.in_parts) write_part(job.picture, job.sequence, out);
    return lossy_area(pieces_);
  }

  bool has_more_parts() const final { return !unwritten_.empty(); }

  void write_part(ImageView picture, std::uint64_t sequence, ByteWriter& out) final {
    std::size_t count = 0;
    for (std::int64_t bytes = 0; count < unwritten_.size() && bytes < kPartBytes; ++count) {
      const Piece& piece = unwritten_[count];
      bytes += area(piece.rect) * (piece.content == Content::kLossyPhoto ? 1 : kMostExactBytesPerPx);
    }
    write_pieces(picture, sequence, unwritten_.first(count), out);
    unwritten_ = unwritten_.subspan(count);
  }

 protected:
  virtual void plan(const Job& job, std::vector<Piece>& pieces) = 0;
  virtual void write_pieces(ImageView picture, std::uint64_t sequence, std::span<const Piece> pieces,
                            ByteWriter& out) = 0;

 private:
  std::vector<Piece> pieces_;
  std::span<const Piece> unwritten_;
};

class RawEncoder final : public StandardEncoder {
 public:
  explicit RawEncoder(const Preferences& preferences) : converter_(preferences.converter) {}

 private:
  void plan(const Job& job, std::vector<Piece>& pieces) override {
    constexpr int kLargestPiecePx = kPartBytes / kMostExactBytesPerPx / 2;
    for (const Rect whole : (job.dirty | job.refine).simplified(kMaxRawRects)) {
      for_each_piece(whole, {whole.width, kLargestPiecePx / whole.width},
                     [&](Rect rect) { pieces.push_back({rect}); });
    }
  }

  void write_pieces(ImageView picture, std::uint64_t /*sequence*/, std::span<const Piece> pieces,
                    ByteWriter& out) override {
    for (const Piece& piece : pieces) {
      converter_.write(picture.crop(piece.rect), write_rect_header(piece.rect, Encoding::kRaw, out));
    }
  }

  const PixelConverter& converter_;
};

// What Tight and ZRLE have in common: independent pieces, whose bytes viewers in step can share.
class PieceEncoder : public StandardEncoder {
 public:
  PieceEncoder(const Preferences& preferences, SharedWork& shared)
      : preferences_(preferences), shared_(shared), lanes_(shared) {}

 protected:
  virtual bool must_open_stream() const { return false; }
  // Runs on several threads at once, except for the piece that opens the stream.
  virtual void write_piece(const PieceJob& piece, std::size_t index, Scratch& scratch, ByteWriter& out) = 0;

 private:
  void plan(const Job& job, std::vector<Piece>& pieces) final {
    settings_ = preferences_.settings.at_step(job.step);
    settings_key_.clear();
    settings_.write_key(settings_key_);

    const auto add_lossless = [&](Piece whole) {
      for_each_piece(whole.rect, kLargestLosslessPiece, [&](Rect rect) {
        pieces.push_back({rect, whole.content});
      });
    };
    Job possible = job;
    if (!settings_.jpeg) possible.step = 0;
    for (const Piece& piece : planner_.plan(possible, cutter_.cut(possible), kLargestTightPiece)) {
      if (piece.content == Content::kLossyPhoto) {
        pieces.push_back(piece);
      } else {
        add_lossless(piece);
      }
    }
    if (job.moves.size() + pieces.size() > kMaxRects) {
      pieces.clear();
      add_lossless({bounding(job.dirty.bounds(), job.refine.bounds()), Content::kGraphics});
    }
  }

  void write_pieces(ImageView picture, std::uint64_t sequence, std::span<const Piece> pieces,
                    ByteWriter& out) final {
    if (must_open_stream() && !pieces.empty()) {
      // The piece that opens the stream is of no use to another viewer.
      code(picture, pieces.first(1), out);
      pieces = pieces.subspan(1);
    }
    const auto code_all = [&](ByteWriter& bytes) { code(picture, pieces, bytes); };
    shared_.append({.sequence = sequence, .settings = settings_key_.span(), .pieces = pieces}, out,
                   std::cref(code_all));
  }

  void code(ImageView picture, std::span<const Piece> pieces, ByteWriter& out) {
    lanes_.write_in_order(pieces, out, [&](std::size_t index, Scratch& scratch, ByteWriter& bytes) {
      const Piece& piece = pieces[index];
      write_rect_header(piece.rect, settings_.encoding, bytes);
      write_piece({picture.crop(piece.rect), piece.content, settings_, preferences_.converter}, index,
                  scratch, bytes);
    });
  }

  const Preferences& preferences_;
  SharedWork& shared_;
  Lanes<Scratch> lanes_;
  TileCutter cutter_;
  Planner planner_;
  EncodingSettings settings_;  // of the update that is being written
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
