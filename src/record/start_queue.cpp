#include "record/start_queue.hpp"

#include <algorithm>
#include <cassert>

#include "os/abandonable.hpp"

namespace framewire {
namespace {

constexpr auto kSparseInterval = 200ms;
// The allowance is at most this many frames. Counted in bytes alone, small frames would keep the queue
// catching up for minutes.
constexpr std::size_t kMaxAllowedFrames = 500;
// This many entries hold minutes of sound, which a pipe needs while it waits for its reader.
constexpr std::size_t kMaxEntries = 1 << 13;

}  // namespace

StartQueue::StartQueue(std::stop_token abort, std::size_t max_bytes)
    : abort_(std::move(abort)),
      max_bytes_(max_bytes),
      allowance_bytes_(max_bytes / 2),
      thread_([this](const std::stop_token& stop) { drain(stop); }) {}

void StartQueue::connect(std::unique_ptr<VideoSink> sink) {
  const std::lock_guard lock(mutex_);
  assert(sink && !sink_);
  sink_ = std::move(sink);
  if (has_sound_track_) sink_->add_sound_track();
  changed_.notify_all();
}

bool StartQueue::write(const VideoFrame& frame, FrameRate rate, std::int64_t slot) {
  std::unique_lock lock(mutex_);
  const bool must_queue = !is_passing_through();
  lock.unlock();
  if (must_queue) {
    enqueue(frame, rate, slot);
    return true;
  }

  wait_until_drained();
  last_copy_.reset();
  const bool written = sink_->write(frame, rate, slot);
  lock.lock();
  bytes_written_ = sink_->bytes_written();
  return written;
}

void StartQueue::add_sound_track() {
  const std::lock_guard lock(mutex_);
  has_sound_track_ = true;
  if (sink_) sink_->add_sound_track();
}

void StartQueue::write_sound(SampleSpan samples, SoundDuration position) {
  std::unique_lock lock(mutex_);
  if (!is_passing_through()) {
    // Sound cannot be skipped, so it waits for room.
    changed_.wait(lock, abort_, [this] { return entries_.size() < kMaxEntries || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    entries_.emplace_back(QueuedSound{{samples.begin(), samples.end()}, position});
    changed_.notify_all();
    return;
  }
  lock.unlock();
  wait_until_drained();
  sink_->write_sound(samples, position);
}

void StartQueue::finish() {
  wait_until_drained();
  sink_->finish();
  const std::lock_guard lock(mutex_);
  bytes_written_ = sink_->bytes_written();
}

std::uint64_t StartQueue::bytes_written() const {
  const std::lock_guard lock(mutex_);
  return bytes_written_;
}

void StartQueue::enqueue(const VideoFrame& frame, FrameRate rate, std::int64_t slot) {
  // A still screen repeats its frame, and the repeats share one copy.
  const bool is_repeat = last_copy_ && std::ranges::equal(last_copy_->bytes(), frame.bytes());
  if (!is_repeat) last_copy_ = std::make_shared<const VideoFrame>(frame);
  const std::size_t bytes = is_repeat ? 0 : frame.bytes().size();

  std::unique_lock lock(mutex_);
  entries_.emplace_back(QueuedFrame{last_copy_, rate, slot, bytes});
  queued_bytes_ += bytes;
  changed_.notify_all();
  const auto has_room = [&] { return is_repeat || queued_bytes_ <= allowance_bytes_ || failure_; };
  // Beyond the allowance, this short wait thins the frames out.
  changed_.wait_for(lock, abort_, kSparseInterval, has_room);
  // Only while filling may the queue exceed its allowance, and only if the next frame will fit too.
  const bool may_exceed = !sink_has_started_ && queued_bytes_ + bytes <= max_bytes_;
  if (!may_exceed) changed_.wait(lock, abort_, has_room);
  if (failure_) std::rethrow_exception(failure_);
}

void StartQueue::wait_until_drained() {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, abort_, [this] { return sink_ != nullptr; })) throw cancelled();
  // An abort ends this wait too, because an abort makes the sink fail.
  changed_.wait(lock, [this] { return entries_.empty() || failure_; });
  if (failure_) std::rethrow_exception(failure_);
}

void StartQueue::drain(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  try {
    while (changed_.wait(lock, stop, [this] { return sink_ && !entries_.empty(); }) &&
           !stop.stop_requested()) {
      // The entry stays in the queue until it is written, so that an empty queue means an idle sink. The
      // pointers stay valid without the lock, since adding to a deque moves none of its entries.
      const auto* frame = std::get_if<QueuedFrame>(&entries_.front());
      const auto* sound = std::get_if<QueuedSound>(&entries_.front());
      lock.unlock();
      if (frame) sink_->write(*frame->frame, frame->rate, frame->slot);
      if (sound) sink_->write_sound(sound->samples, sound->position);
      lock.lock();
      if (frame) account_for_written(*frame);
      entries_.pop_front();
      changed_.notify_all();
    }
  } catch (const std::exception&) {
    if (!lock) lock.lock();
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

// Each frame that the sink takes cuts the allowance by half a frame. So a full queue admits one new frame for
// every two that leave, and empties even behind an encoder that is slower than the screen. Meanwhile the
// recording goes on at half the encoder's rate, and does not freeze.
void StartQueue::account_for_written(const QueuedFrame& entry) {
  const std::size_t frame_bytes = entry.frame->bytes().size();
  allowance_bytes_ = std::min(allowance_bytes_, kMaxAllowedFrames * frame_bytes);
  allowance_bytes_ -= std::min(allowance_bytes_, frame_bytes / 2);
  queued_bytes_ -= entry.bytes;
  bytes_written_ = sink_->bytes_written();
  sink_has_started_ = true;
}

}  // namespace framewire
