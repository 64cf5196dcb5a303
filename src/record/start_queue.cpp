#include "record/start_queue.hpp"

#include <algorithm>

#include "os/abandonable.hpp"

namespace framewire {
namespace {

constexpr auto kSparseInterval = 200ms;
// Small frames would otherwise pass through the queue for minutes.
constexpr std::size_t kMaxAllowedFrames = 500;

}  // namespace

StartQueue::StartQueue(std::stop_token abort, std::size_t max_bytes)
    : abort_(std::move(abort)),
      max_bytes_(max_bytes),
      allowed_bytes_(max_bytes / 2),
      thread_([this](const std::stop_token& stop) { drain(stop); }) {}

void StartQueue::connect(std::unique_ptr<VideoSink> sink) {
  const std::lock_guard lock(mutex_);
  sink_ = std::move(sink);
  changed_.notify_all();
}

bool StartQueue::write(const YuvImage& frame, FrameRate rate, std::int64_t slot) {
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

void StartQueue::enqueue(const YuvImage& frame, FrameRate rate, std::int64_t slot) {
  const bool is_repeat = newest_ && std::ranges::equal(newest_->bytes(), frame.bytes());
  if (!is_repeat) newest_ = std::make_shared<const YuvImage>(frame);
  const std::size_t bytes = is_repeat ? 0 : frame.bytes().size();

  std::unique_lock lock(mutex_);
  entries_.push_back({newest_, rate, slot, bytes});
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
      const Entry entry = entries_.front();
      lock.unlock();
      sink_->write(*entry.frame, entry.rate, entry.slot);
      lock.lock();

      const std::size_t frame_bytes = entry.frame->bytes().size();
      allowed_bytes_ = std::min(allowed_bytes_, kMaxAllowedFrames * frame_bytes);
      allowed_bytes_ -= std::min(allowed_bytes_, frame_bytes / 2);
      queued_bytes_ -= entry.bytes;
      entries_.pop_front();
      bytes_written_ = sink_->bytes_written();
      started_ = true;
      changed_.notify_all();
    }
  } catch (const std::exception&) {
    if (!lock) lock.lock();
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace framewire
