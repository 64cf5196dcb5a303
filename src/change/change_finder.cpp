#include "change/change_finder.hpp"

#include "change/differences.hpp"

namespace framewire {
namespace {

// A video is searched often at its start, when it may well be a scroll or have a HUD, and seldom later. The
// two searches never fall on the same frame.
constexpr unsigned kEarlyFrames = 32;

bool is_overlay_search_due(unsigned frame) { return frame % (frame < kEarlyFrames ? 4 : 8) == 0; }

bool is_move_search_due(unsigned frame) { return frame % (frame < kEarlyFrames ? 6 : 16) == 1; }

}  // namespace

Changes ChangeFinder::find(const Request& request) {
  const ImageView before = request.before;
  const ImageView after = request.after;
  assert(before.size == after.size && Region(after.bounds()).covers(request.damage.bounds()));
  // What the move finder remembers holds only while it sees every picture.
  if (!request.moves) move_finder_ = {};
  Changes changes = move_finder_.follow(before, after, request.damage);

  const VideoArea::Frame frame{before, after, request.time, request.is_compared};
  const Region outlined = overlays_.area() | move_finder_.pane();
  const VideoArea::Playing playing = video_area_.play(frame, changes.dirty, outlined);
  const Region near_video = video_area_.surroundings() & after.bounds();
  const bool plays = !playing.video.empty();
  // Inside and outside the outlines apart, so that no box spans both.
  changes.dirty = find_differences(before, after, changes.dirty & outlined) |
                  find_differences(before, after, changes.dirty - outlined - playing.compared) |
                  playing.dirty;

  if (request.moves) {
    move_finder_.search(before, after, plays ? near_video - outlined : Region(), request.move_hints, changes);
    if (plays && is_move_search_due(video_frames_))
      move_finder_.search_video(before, after, playing.video, changes);
    move_finder_.remember(changes);
  }
  changes.video = playing.video;
  for (const Shift& shift : changes.shifts) changes.video -= shift.to;

  // A game's frame that goes exactly takes many times its share of a slow link, so no frame is wasted.
  const Region started = video_area_.learn(frame, changes, outlined);
  changes.video |= started;
  changes.dirty |= started;
  overlays_.review(near_video, changes.all());
  if (plays && is_overlay_search_due(video_frames_))
    overlays_.search(before, after, changes.video, near_video);
  video_frames_ = near_video.empty() ? 0 : video_frames_ + (plays ? 1 : 0);
  return changes;
}

}  // namespace framewire
