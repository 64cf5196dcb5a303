#include "receiver/read_buffer.hpp"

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
  while (end_ - begin_ < count) {
    if (end_ == buffer_.size()) buffer_.resize(std::min(2 * buffer_.size(), count + kReadAheadBytes));
    const std::size_t limit = std::min(buffer_.size(), count + kReadAheadBytes);
    const std::size_t came = read_some({buffer_.data() + end_, limit - end_});
    end_ += came;
    received_ += came;
  }
  begin_ += count;
  return {buffer_.data() + begin_ - count, count};
}

std::size_t ReadBuffer::read_some(std::span<std::uint8_t> room) {
  const TimePoint deadline = patience_ ? Clock::now() + *patience_ : kNever;
  while (true) {
    // One more read after the deadline, in case it was this process that stood still.
    const bool last_try = Clock::now() >= deadline;
    if (const std::size_t count = connection_.read_some(room, deadline)) return count;
    if (last_try) throw Error(ErrorCode::kServerSilent, "the server is silent");
  }
}

void ReadBuffer::drop(std::size_t count) {
  while (count > 0) count -= take(std::min(count, kReadAheadBytes)).size();
}

}  // namespace framewire
