#include "server/outbox.hpp"

#include <algorithm>

namespace framewire {
namespace {

// Copying a lane of this size behind another costs less than a system call and a TLS record of its own.
constexpr std::size_t kMostJoinedBytes = 16'000;

}  // namespace

bool Outbox::has_room(Lane lane) const {
  if (is_socket_full_) return false;
  if (lane == Lane::kPicture) return true;
  if (is_picture_unfinished_) return false;
  return lane != Lane::kBulk || empty();
}

bool Outbox::empty() const { return std::ranges::all_of(lanes_, &ByteWriter::empty); }

std::size_t Outbox::send(TimePoint now, const std::function<void(ByteSpan)>& write) {
  std::size_t sent_bytes = 0;
  ByteWriter* batch = nullptr;
  const auto write_batch = [&] {
    if (batch == nullptr) return;
    write(batch->span());
    sent_bytes += batch->size();
    batch->clear();
  };
  const auto add = [&](Lane lane) {
    ByteWriter& messages = (*this)[lane];
    if (messages.empty()) return;
    if (batch != nullptr && messages.size() <= kMostJoinedBytes) {
      batch->bytes(messages.span());
      messages.clear();
    } else {
      write_batch();
      batch = &messages;
    }
  };

  if (has_sent_start_of_picture_) add(Lane::kPicture);
  if (!has_sent_start_of_picture_ || !is_picture_unfinished_) {
    add(Lane::kControl);
    add(Lane::kSound);
  }
  if (!has_sent_start_of_picture_) add(Lane::kPicture);
  if (!is_picture_unfinished_) add(Lane::kBulk);
  write_batch();

  has_sent_start_of_picture_ = is_picture_unfinished_;
  if (sent_bytes > 0) last_sent_at_ = now;
  return sent_bytes;
}

}  // namespace framewire
