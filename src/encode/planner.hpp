#pragma once

#include <span>
#include <vector>

#include "encode/piece.hpp"
#include "encode/tile_cutter.hpp"

namespace framewire {

// Cuts what one update must paint into pieces, for any encoding. The job's video goes lossily, with no look
// at its pixels. For the rest, each tile's looks choose between exact and lossy coding.
class Planner {
 public:
  // The tasks are the job's, less any that need no coding. No piece is larger than `largest`. The result
  // lasts until the next call. Video that is among the `coded` tiles goes into coded_pieces() instead.
  std::span<const Piece> plan(const Job& job, std::span<const TileTask> tasks, Size largest,
                              const CodedTiles* coded = nullptr);
  // Each of these pieces can be given to CodedTiles::write().
  std::span<const Rect> coded_pieces() const { return coded_pieces_; }

 private:
  // Neighbouring pixels that are coded in the same way.
  struct Run {
    Piece piece;
    bool is_video = false;  // lossy for its behaviour, not for its looks
    bool may_grow = false;
    std::int64_t needed_px = 0;
  };

  std::int64_t add_tasks(const Job& job, std::span<const TileTask> tasks);
  void add_to_runs(const Run& next, Rect tile);
  void add_video(const Job& job, const CodedTiles* coded);
  void add_video_run(Rect rect) {
    runs_.push_back({.piece = {rect, Content::kLossyPhoto}, .is_video = true});
  }
  void take_coded_tiles(Rect whole_tiles, Size picture, const CodedTiles& coded);
  void stack_runs();

  std::vector<Run> runs_;
  std::vector<Piece> pieces_;
  std::vector<Rect> coded_pieces_;
};

}  // namespace framewire
