#pragma once

#include <span>
#include <vector>

#include "encode/job.hpp"

namespace framewire {

// What one more piece costs, in pixels that could be sent instead.
inline constexpr std::int64_t kPieceCostPx = 192;

// What must be painted of one tile of the picture.
struct TileTask {
  Rect rect;
  Rect tile;
  bool is_refinement = false;
  bool alone = true;       // no other task and no video lies in this tile, so `rect` may grow
  bool cacheable = false;  // an exact painting should cover the whole tile, for the cache
};

// Cuts what a job must paint, but for its lossy video, along the grid of tiles. The cutter keeps its lists,
// so that an update allocates nothing.
class TileCutter {
 public:
  // Disjoint tasks that cover the job's regions and sometimes a little more, in rows of tiles from the top.
  // The tasks last until the next call.
  std::span<TileTask> cut(const Job& job);

 private:
  void sort_fragments(Size picture);
  void add_tile(std::span<const TileTask> fragments, const Region& lossy, const Region& video);

  std::vector<TileTask> fragments_;
  std::vector<TileTask> tasks_;
  std::vector<unsigned> places_;  // for each tile, where its next fragment is sorted to
};

}  // namespace framewire
