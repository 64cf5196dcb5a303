#include "receiver/read_buffer.hpp"

namespace framewire {
namespace {

// Reading further ahead than this would only mean moving more bytes to the front later.
constexpr std::size_t kReadAheadBytes = 16 * 1024;

}  // namespace

ByteSpan ReadBuffer::take(std::size_t count) {
  if (end_ - begin_ < count) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  while (end_ - begin_ < count) {
    if (end_ == buffer_.size()) buffer_.resize(std::min(2 * buffer_.size(), count + kReadAheadBytes));
    const std::size_t limit = std::min(buffer_.size(), count + kReadAheadBytes);
    const std::size_t came = connection_.read_some({buffer_.data() + end_, limit - end_}, kNever);
    end_ += came;
    received_ += came;
  }
  return {buffer_.data() + std::exchange(begin_, begin_ + count), count};
}

void ReadBuffer::drop(std::size_t count) {
  while (count > 0) count -= take(std::min(count, kReadAheadBytes)).size();
}

}  // namespace framewire
