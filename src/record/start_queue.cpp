#include "record/start_queue.hpp"

#include <algorithm>

#include "os/abandonable.hpp"

namespace framewire {
namespace {

constexpr auto kSparseInterval = 200ms;
// Small frames would otherwise pass through the queue for minutes.
constexpr std::size_t kMaxAllowedFrames = 500;
// Minutes of sound, for a pipe that waits for its reader.
constexpr std::size_t kMaxEntries = 1 << 13;

}  // namespace

StartQueue::StartQueue(std::stop_token abort, std::size_t max_bytes)
    : abort_(std::move(abort)),
      max_bytes_(max_bytes),
      allowed_bytes_(max_bytes / 2),
      thread_([this](const std::stop_token& stop) { drain(stop); }) {}

void StartQueue::connect(std::unique_ptr<VideoSink> sink) {
  const std::lock_guard lock(mutex_);
  sink_ = std::move(sink);
  if (has_sound_track_) sink_->add_sound_track();
  changed_.notify_all();
}

bool StartQueue::write(const VideoFrame& frame, FrameRate rate, std::int64_t slot) {
  std::unique_lock lock(mutex_);
  const bool has_allowance = allowed_bytes_ > 0;
  lock.unlock();
  if (has_allowance) {
    enqueue(frame, rate, slot);
    return true;
  }

  wait_until_drained();
  newest_.reset();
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
  if (allowed_bytes_ > 0) {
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
  const bool is_repeat = newest_ && std::ranges::equal(newest_->bytes(), frame.bytes());
  if (!is_repeat) newest_ = std::make_shared<const VideoFrame>(frame);
  const std::size_t bytes = is_repeat ? 0 : frame.bytes().size();

  std::unique_lock lock(mutex_);
  entries_.emplace_back(QueuedFrame{newest_, rate, slot, bytes});
  queued_bytes_ += bytes;
  changed_.notify_all();
  // Blocking makes the recording skip frames, as with a slow encoder.
  const auto has_room = [&] { return is_repeat || queued_bytes_ <= allowed_bytes_ || failure_; };
  changed_.wait_for(lock, abort_, kSparseInterval, has_room);
  if (started_ || queued_bytes_ + bytes > max_bytes_) changed_.wait(lock, abort_, has_room);
  if (failure_) std::rethrow_exception(failure_);
}

void StartQueue::wait_until_drained() {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, abort_, [this] { return sink_ != nullptr; })) throw cancelled();
  // An abort ends this wait too, since it makes the sink fail.
  changed_.wait(lock, [this] { return entries_.empty() || failure_; });
  if (failure_) std::rethrow_exception(failure_);
}

void StartQueue::drain(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  try {
    while (changed_.wait(lock, stop, [this] { return sink_ && !entries_.empty(); }) &&
           !stop.stop_requested()) {
      // Adding to a deque moves none of its entries.
      const auto* frame = std::get_if<QueuedFrame>(&entries_.front());
      const auto* sound = std::get_if<QueuedSound>(&entries_.front());
      lock.unlock();
      if (frame) sink_->write(*frame->frame, frame->rate, frame->slot);
      if (sound) sink_->write_sound(sound->samples, sound->position);
      lock.lock();
      if (frame) count_written(*frame);
      entries_.pop_front();
      changed_.notify_all();
    }
  } catch (const std::exception&) {
    if (!lock) lock.lock();
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

void StartQueue::count_written(const QueuedFrame& entry) {
  const std::size_t frame_bytes = entry.frame->bytes().size();
  allowed_bytes_ = std::min(allowed_bytes_, kMaxAllowedFrames * frame_bytes);
  allowed_bytes_ -= std::min(allowed_bytes_, frame_bytes / 2);
  queued_bytes_ -= entry.bytes;
  bytes_written_ = sink_->bytes_written();
  started_ = true;
}

}  // namespace framewire
