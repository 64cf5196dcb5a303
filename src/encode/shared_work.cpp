#include "encode/shared_work.hpp"

#include <algorithm>

#include "base/recycling.hpp"

namespace framewire {
namespace {

constexpr std::size_t kMaxRecent = 8;
// About half a millisecond of work, counted in lossy pixels; a lossless one costs ten times as much.
constexpr std::int64_t kWorthThreadsPx = 1'200'000;

}  // namespace

void SharedWork::set_viewers(int count) {
  sharing_ = count > 1;
  const std::lock_guard lock(mutex_);
  if (count <= 1) recent_.clear();
}

void SharedWork::append(const Key& key, ByteWriter& out, const std::function<void(ByteWriter&)>& encode) {
  if (key.pieces.empty()) return;
  if (!sharing_) return encode(out);

  const std::shared_ptr<Entry> entry = entry_for(key);
  std::unique_lock lock(entry->mutex);
  if (entry->done) {
    lock.unlock();
    out.bytes(entry->bytes.span());
    return;
  }
  const std::size_t start = out.size();
  encode(out);
  entry->bytes.bytes(out.span().subspan(start));
  entry->done = true;
}

void SharedWork::for_each(std::span<const Piece> pieces, const Workers::Task& task) {
  std::int64_t work_px = 0;
  for (const Piece& piece : pieces)
    work_px += area(piece.rect) * (piece.content == Content::kLossyPhoto ? 1 : 10);
  if (work_px >= kWorthThreadsPx) return workers_.for_each(pieces.size(), task);
  for (std::size_t index = 0; index < pieces.size(); ++index) task(index, 0);
}

std::shared_ptr<SharedWork::Entry> SharedWork::entry_for(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(recent_, [&](const auto& entry) { return entry->has(key); });
  if (found != recent_.end()) return *found;

  // The oldest entry gives way once it is out of date. Its memory is used again, unless a viewer still copies
  // from it.
  std::shared_ptr<Entry> entry;
  if (recent_.size() == kMaxRecent || (!recent_.empty() && recent_.front()->sequence + 1 < key.sequence)) {
    entry = std::move(recent_.front());
    recent_.erase(recent_.begin());
  }
  if (!is_last_owner(entry)) entry = std::make_shared<Entry>();
  entry->reset(key);
  return recent_.emplace_back(std::move(entry));
}

bool SharedWork::Entry::has(const Key& key) const {
  return sequence == key.sequence && step == key.step && std::ranges::equal(settings, key.settings) &&
         std::ranges::equal(pieces, key.pieces);
}

void SharedWork::Entry::reset(const Key& key) {
  sequence = key.sequence;
  settings.assign(key.settings.begin(), key.settings.end());
  step = key.step;
  pieces.assign(key.pieces.begin(), key.pieces.end());
  done = false;
  bytes.clear();
}

}  // namespace framewire
