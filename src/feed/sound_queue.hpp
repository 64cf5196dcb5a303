#pragma once

#include <cassert>
#include <deque>
#include <memory>
#include <utility>

#include "sound/samples.hpp"

namespace framewire {

// The blocks that one listener has not taken yet. Once the queue is full, the oldest block makes room.
class SoundQueue {
 public:
  explicit SoundQueue(SoundDuration capacity) : capacity_(capacity) {}

  bool empty() const { return blocks_.empty(); }

  void push(std::shared_ptr<const SoundBlock> block) {
    blocks_.push_back(std::move(block));
    length_ += length_of(blocks_.back()->samples);
    while (length_ > capacity_ || blocks_.size() > kMaxBlocks) pop();
  }

  std::shared_ptr<const SoundBlock> pop() {
    assert(!empty());
    std::shared_ptr<const SoundBlock> block = std::move(blocks_.front());
    blocks_.pop_front();
    length_ -= length_of(block->samples);
    return block;
  }

 private:
  // The capacity alone would not bound the memory if the blocks were tiny.
  static constexpr std::size_t kMaxBlocks = 1 << 14;

  SoundDuration capacity_;
  std::deque<std::shared_ptr<const SoundBlock>> blocks_;
  SoundDuration length_{};
};

}  // namespace framewire
