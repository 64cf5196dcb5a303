#include "codec/encoder.hpp"

#include "codec/motion.hpp"

namespace framewire::codec {

Region Encoder::encode(const Job& job, ByteWriter& out) {
  for (const Move& move : job.moves)
    write_command(out, Command::kCopy, move.to).u16(move.from.x).u16(move.from.y);

  const std::span<const TilePart> parts =
      paint_from_cache(job, cutter_.cut_into_tiles(job.dirty | job.refine, job.picture.size), out);
  const SharedWork::Key key{
      .sequence = job.sequence,
      .setting = job.step,
      .pieces = cutter_.plan_pieces(job.picture, parts, job.refine, job.step, kMaxPiece)};
  const auto paint_pieces = [&](ByteWriter& bytes) { paint(job, key.pieces, bytes); };
  shared_.append(key, out, std::cref(paint_pieces));

  Region lossy = lossy_area(key.pieces);
  for (const auto& [tile, hash] : new_tiles_) {
    if (!lossy.touches(tile) && !cache_.find(hash))
      write_command(out, Command::kStore, tile).u16(cache_.insert(hash));
  }
  return lossy;
}

// Returns the parts that the viewer has not cached, and notes the tiles that it could cache.
std::span<TilePart> Encoder::paint_from_cache(const Job& job, std::span<TilePart> parts, ByteWriter& out) {
  new_tiles_.clear();
  for (TilePart& part : parts) {
    // What is lossy and changes again is video. Hashing it would be a whole pass for nothing.
    const bool playing = job.lossy.touches(part.tile) && !job.refine.touches(part.tile);
    if (playing || !part.alone || 2 * area(part.rect) <= area(part.tile)) continue;

    const Hash hash = hash_tile(job.picture.crop(part.tile));
    if (const auto slot = cache_.find(hash)) {
      write_command(out, Command::kCached, part.tile).u16(*slot);
      part.rect = {};
    } else {
      new_tiles_.push_back({part.tile, hash});
      part.rect = part.tile;
    }
  }
  const auto cached = [](const TilePart& part) { return part.rect.empty(); };
  return {parts.begin(), std::remove_if(parts.begin(), parts.end(), cached)};
}

void Encoder::paint(const Job& job, std::span<const Piece> pieces, ByteWriter& out) {
  lanes_.write(pieces, out, [&](std::size_t index, LosslessEncoder& lossless, ByteWriter& bytes) {
    const Rect rect = pieces[index].rect;
    switch (pieces[index].content) {
      case Content::kGraphics:
        return lossless.write_graphics(job.picture, rect, bytes);
      case Content::kExactPhoto:
        return lossless.write_photo(job.picture, rect, bytes);
      case Content::kLossyPhoto:
        return write_coded(bytes, Command::kMotion, rect,
                           [&] { encode_motion(job.picture.crop(rect), job.step, bytes); });
    }
  });
}

void write_status(std::string_view paused_reason, ByteWriter& out) {
  const std::string_view text = paused_reason.substr(0, 1024);
  out.u8(static_cast<std::uint8_t>(Command::kStatus)).u16(text.size()).text(text);
}

}  // namespace framewire::codec
