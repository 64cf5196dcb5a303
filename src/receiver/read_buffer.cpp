#include "receiver/read_buffer.hpp"

#include <algorithm>

namespace framewire {
namespace {

// Reading further ahead than this would only mean moving more bytes to the front later.
constexpr std::size_t kReadAheadBytes = 16 * 1024;

}  // namespace

ByteSpan ReadBuffer::take(std::size_t count) {
  if (end_ - begin_ < count) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  while (end_ - begin_ < count) read_up_to(count + kReadAheadBytes);
  begin_ += count;
  return {buffer_.data() + begin_ - count, count};
}

bool ReadBuffer::wait() {
  if (begin_ < end_) return true;
  begin_ = 0;
  end_ = 0;
  return read_up_to(kReadAheadBytes);
}

bool ReadBuffer::read_up_to(std::size_t count) {
  if (before_read_) before_read_();
  if (end_ == buffer_.size()) buffer_.resize(std::min(2 * buffer_.size(), count));
  const std::span room = std::span(buffer_).first(std::min(buffer_.size(), count)).subspan(end_);
  const TimePoint now = Clock::now();
  waiting_since_ = waiting_since_.value_or(now);
  const TimePoint deadline = timeout_ ? *waiting_since_ + *timeout_ : kNever;
  const std::size_t came = connection_.read_some(room, deadline);
  // Only a read that began after the deadline counts, in case it was this process that stood still.
  if (came == 0 && now >= deadline) throw Error(ErrorCode::kServerSilent, "the server is silent");
  if (came == 0) return false;
  waiting_since_.reset();
  end_ += came;
  received_ += came;
  return true;
}

void ReadBuffer::put_back(ByteSpan bytes) {
  const std::size_t unread = end_ - begin_;
  buffer_.resize(std::max(buffer_.size(), bytes.size() + unread));
  std::memmove(buffer_.data() + bytes.size(), buffer_.data() + begin_, unread);
  std::ranges::copy(bytes, buffer_.begin());
  begin_ = 0;
  end_ = bytes.size() + unread;
}

void ReadBuffer::drop(std::size_t count) {
  while (count > 0) count -= take(std::min(count, kReadAheadBytes)).size();
}

}  // namespace framewire
