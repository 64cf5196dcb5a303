#include "change/move_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>
#include <numbers>

namespace framewire {
namespace {

constexpr int kRunPx = 32;
constexpr int kSpots = 32;
// Each spot offers this many consecutive rows, so only one row in this many needs to be searched.
constexpr int kRowsPerSpot = 16;
constexpr std::size_t kMaxVotes = 2048;
constexpr std::size_t kMaxGuesses = 4;

// A pixel's contribution is shifted out after kRunPx steps, so the hash rolls along a row with no
// subtraction.
std::uint32_t roll(std::uint32_t hash, Pixel pixel) {
  return (hash << 1) + std::rotl(pixel * 0x9e3779b1U, 15);
}

bool same_run(const Pixel* a, const Pixel* b) { return std::memcmp(a, b, kRunPx * sizeof(Pixel)) == 0; }

// A vote is half the size of a Point, since thousands of votes are on the caller's stack.
struct Vote {
  std::int16_t y = 0;
  std::int16_t x = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings are compared with
  friend auto operator<=>(const Vote&, const Vote&) = default;
};

struct Candidate {
  std::ptrdiff_t votes = 0;
  Point shift;
};

// On repeating content many shifts tie, and the shortest shift leaves the least to redraw.
bool is_likelier(const Candidate& a, const Candidate& b) {
  const auto length = [](Point shift) { return std::abs(shift.x) + std::abs(shift.y); };
  return a.votes != b.votes ? a.votes > b.votes : length(a.shift) < length(b.shift);
}

OffsetList most_frequent(std::span<Vote> votes) {
  std::ranges::sort(votes);
  SmallList<Candidate, kMaxGuesses + 1> best;
  for (auto first = votes.begin(); first != votes.end();) {
    const auto last = std::find_if(first, votes.end(), [&](Vote vote) { return vote != *first; });
    const Candidate candidate{last - first, {first->x, first->y}};
    best.insert(std::ranges::upper_bound(best, candidate, is_likelier), candidate);
    if (best.size() > kMaxGuesses) best.pop_back();
    first = last;
  }
  OffsetList winners;
  for (const Candidate& candidate : best) winners.push_back(candidate.shift);
  return winners;
}

}  // namespace

MoveSearch::MoveSearch(ImageView before, ImageView after, const Region& changed, unsigned round)
    : before_(before), after_(after), spots_(spread_spots(changed, round)) {
  assert(before.size == after.size);
  for (const Point spot : spots_) {
    for (int down = 0; down < kRowsPerSpot; ++down) {
      const Point run = spot + Point{0, down};
      if (!is_distinctive(run)) continue;
      runs_.push_back(run);
      break;
    }
  }
}

// The spots lie at even steps through the region's area, and the golden ratio scatters them within their
// rows.
MoveSearch::PointList MoveSearch::spread_spots(const Region& region, unsigned round) {
  const auto scattered = [](std::size_t index, std::int64_t range) {
    const double fraction = std::fmod(static_cast<double>(index) * std::numbers::phi, 1.0);
    return static_cast<std::int64_t>(fraction * static_cast<double>(range));
  };
  PointList spots;
  const std::int64_t step_px = std::max<std::int64_t>(1, region.area() / kSpots);
  std::int64_t ahead_px = (step_px / 2 + scattered(round, step_px)) % step_px;
  for (const Rect rect : region) {
    for (; ahead_px < area(rect); ahead_px += step_px) {
      const std::int64_t x =
          scattered(spots.size() + std::size_t{round} * kSpots, std::max(0, rect.width - kRunPx));
      spots.push_back(rect.origin() + Point{static_cast<int>(x), static_cast<int>(ahead_px / rect.width)});
    }
    ahead_px -= area(rect);
  }
  return spots;
}

// A flat run would be found everywhere, and an unchanged one did not move.
bool MoveSearch::is_distinctive(Point run) const {
  if (!contains(after_.bounds(), rect_at(run, {kRunPx, 1}))) return false;
  const Pixel* pixels = after_.at(run);
  int edges = 0;
  for (int x = 1; x < kRunPx; ++x) edges += static_cast<int>(pixels[x] != pixels[x - 1]);
  return edges >= 3 && !same_run(pixels, before_.at(run));
}

bool MoveSearch::came_from(Point run, Point shift) const {
  return contains(before_.bounds(), rect_at(run - shift, {kRunPx, 1})) &&
         same_run(after_.at(run), before_.at(run - shift));
}

std::optional<Rect> MoveSearch::first_match(Point shift) const {
  const auto run = std::ranges::find_if(runs_, [&](Point each) { return came_from(each, shift); });
  return run == runs_.end() ? std::nullopt : std::optional(rect_at(*run, {kRunPx, 1}));
}

double MoveSearch::score(Point shift) const {
  const auto found = std::ranges::count_if(runs_, [&](Point run) { return came_from(run, shift); });
  return found == 0 ? 0 : static_cast<double>(found) / static_cast<double>(runs_.size());
}

OffsetList MoveSearch::search(Rect box) const {
  struct Entry {
    std::uint32_t hash = 0;
    std::int16_t last_x = -1;
    std::int16_t y = 0;
  };
  constexpr int kIndexBits = 11;
  std::array<Entry, 1 << kIndexBits> table{};
  for (const Point spot : spots_) {
    for (int down = 0; down < kRowsPerSpot; ++down) {
      const Point run = spot + Point{0, down};
      if (!is_distinctive(run)) continue;
      std::uint32_t hash = 0;
      for (const Pixel pixel : std::span(after_.at(run), kRunPx)) hash = roll(hash, pixel);
      table[hash >> (32 - kIndexBits)] = {hash, static_cast<std::int16_t>(run.x + kRunPx - 1),
                                          static_cast<std::int16_t>(run.y)};
    }
  }

  SmallList<Vote, kMaxVotes> votes;
  // The steps between rows are uneven, since even steps could land between the lines of a text every time.
  for (int i = 0, y = box.y; y < box.bottom() && votes.size() < kMaxVotes; y += kRowsPerSpot - i++ % 4) {
    const Pixel* row = before_.row(y);
    std::uint32_t hash = 0;
    for (int x = box.x; x < box.right(); ++x) {
      hash = roll(hash, row[x]);
      const Entry& entry = table[hash >> (32 - kIndexBits)];
      if (entry.hash != hash || entry.last_x < 0 || votes.size() == kMaxVotes) continue;
      votes.push_back({static_cast<std::int16_t>(entry.y - y), static_cast<std::int16_t>(entry.last_x - x)});
    }
  }
  return most_frequent(votes);
}

}  // namespace framewire
