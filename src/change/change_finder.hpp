#pragma once

#include "change/change_map.hpp"
#include "change/move_finder.hpp"
#include "change/overlays.hpp"
#include "change/tile_activity.hpp"

namespace framewire {

// Finds what really changed between two pictures. Where tiles keep changing and no move explains that, as in
// a game, the finder compares roughly and seldom searches for moves. A finder must see every picture of one
// stream, in order.
class ChangeFinder {
 public:
  struct Request {
    ImageView before;
    ImageView after;  // has the same size as `before`
    Region damage;    // covers all that differs
    TimePoint time;
    bool moves = true;  // whether to look for moves
    std::span<const Point> move_hints;
    const ChangeMap* map = nullptr;  // a GPU's comparison, which replaces the rough one
  };

  Changes find(const Request& request);

 private:
  void search_moves(const Request& request, const Region& busy, const Region& skipped, Changes& changes);

  TileActivity activity_;
  Overlays overlays_;
  MoveFinder move_finder_;
  unsigned busy_frames_ = 0;
};

}  // namespace framewire
