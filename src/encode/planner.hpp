#pragma once

#include <span>
#include <vector>

#include "change/tile_activity.hpp"
#include "encode/piece.hpp"
#include "encode/tile_cutter.hpp"

namespace framewire {

// Chooses between exact and lossy coding for one viewer, in any encoding, and joins the tiles' tasks into
// pieces. What keeps changing goes lossily once exact coding would cost too much; the rest goes by its looks.
class Planner {
 public:
  // The tasks are the job's, less any that need no coding. No piece is larger than `largest`. The result
  // lasts until the next call. Video that is among the `coded` tiles goes into coded_pieces() instead.
  std::span<const Piece> plan(const Job& job, std::span<const TileTask> tasks, Size largest,
                              const CodedTiles* coded = nullptr);
  // Each of these pieces can be given to CodedTiles::write().
  std::span<const Rect> coded_pieces() const { return coded_pieces_; }

 private:
  // Tasks that have been joined.
  struct Run {
    Piece piece;
    bool video = false;  // lossy for its behaviour, not for its looks
    bool may_grow = true;
    std::int64_t needed_px = 0;
  };

  bool is_over_budget(const Job& job, std::span<const TileTask> tasks) const;
  bool keeps_changing(const Job& job, const TileTask& task) const;
  bool is_video(const Job& job, const TileTask& task, bool over_budget) const;
  void add_to_runs(const Run& next, Rect tile);
  void stack_runs();
  void add_to_coded_pieces(Rect tile, bool continues);

  TileActivity activity_;
  Region last_dirty_;
  std::vector<Rect> changed_;
  std::vector<Rect> moved_;
  std::vector<Run> runs_;
  std::vector<Piece> pieces_;
  std::vector<Rect> coded_pieces_;
};

}  // namespace framewire
