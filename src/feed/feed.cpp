#include "framewire/feed.hpp"

#include <thread>

#include "base/waiting.hpp"
#include "feed/fill_frame.hpp"
#include "feed/mailbox.hpp"
#include "framewire/error.hpp"

namespace framewire {

Feed::Feed() : hub_(std::make_shared<Hub>()) {}

Feed::~Feed() {
  hub_->set_status({.state = Status::State::kEnded,
                    .backend = status().backend,
                    .reason = "the feed was closed",
                    .code = ErrorCode::kFeedClosed});
}

Status Feed::status() const { return hub_->status(); }

FeedStats Feed::stats() const { return hub_->stats(); }

double Feed::fps() const { return hub_->fps(); }

SoundStatus Feed::sound_status() const { return hub_->sound().status(); }

void Feed::set_paused(bool paused) { hub_->set_paused(paused); }

std::shared_ptr<Hub> hub_of(const Feed& feed) { return feed.hub_; }

struct FrameReader::Impl {
  Impl(const Feed& feed, ReaderOptions options, std::function<void()> on_ready)
      : hub(hub_of(feed)), mailbox(hub, {.moves = options.moves, .on_ready = std::move(on_ready)}) {}

  std::shared_ptr<Hub> hub;
  Mailbox mailbox;
};

FrameReader::FrameReader(const Feed& feed, ReaderOptions options, std::function<void()> on_ready)
    : impl_(std::make_unique<Impl>(feed, options, std::move(on_ready))) {}

FrameReader::~FrameReader() = default;

std::optional<Frame> FrameReader::next(std::chrono::milliseconds timeout) {
  return next_unless_stopped(timeout, {});
}

std::optional<Frame> FrameReader::next_unless_stopped(std::chrono::milliseconds timeout,
                                                      const std::stop_token& stop) {
  const TimePoint deadline = deadline_after(timeout);
  do {
    // The status is read first, so that the last frame before the end is never missed.
    const Status status = impl_->hub->status();
    if (const auto delivery = impl_->mailbox.take(deadline, stop)) {
      try {
        Frame frame;
        fill_frame(*delivery, frame);
        return frame;
      } catch (const std::bad_alloc&) {
        impl_->mailbox.start_over();
        throw;
      }
    }
    if (status.state == Status::State::kEnded) throw Error(status.code, status.reason);
  } while (Clock::now() < deadline && !stop.stop_requested());
  return std::nullopt;
}

struct FrameListener::Impl {
  Impl(const Feed& feed, const ReaderOptions& options)
      : hub(hub_of(feed)), mailbox(hub, {.moves = options.moves}) {}

  void run(const std::stop_token& stop) {
    std::optional<Status> told;
    Frame frame;
    while (!stop.stop_requested()) {
      const Status status = hub->status();
      const bool ended = status.state == Status::State::kEnded;
      // With a new status to tell, the listener must not wait for a frame. A frame that is there goes first.
      const bool is_news = told != status;
      const auto delivery = is_news ? mailbox.take() : mailbox.take(kNever, stop);
      if (delivery && on_frame) {
        fill_frame(*delivery, frame);
        on_frame(frame);
        frame.pixels.reset();
      }
      if (is_news && on_status) on_status(status);
      if (ended) return;
      told = status;
    }
  }

  std::shared_ptr<Hub> hub;
  Mailbox mailbox;
  std::function<void(const Frame&)> on_frame;
  std::function<void(const Status&)> on_status;
  std::jthread thread;
};

FrameListener::FrameListener(const Feed& feed, std::function<void(const Frame&)> on_frame,
                             std::function<void(const Status&)> on_status, ReaderOptions options)
    : impl_(std::make_unique<Impl>(feed, options)) {
  impl_->on_frame = std::move(on_frame);
  impl_->on_status = std::move(on_status);
  impl_->thread = std::jthread([impl = impl_.get()](const std::stop_token& stop) { impl->run(stop); });
}

FrameListener::~FrameListener() = default;

struct StatusListener::Impl {
  std::jthread thread;
};

StatusListener::StatusListener(const Feed& feed, std::function<void(const Status&)> on_status)
    : impl_(std::make_unique<Impl>()) {
  impl_->thread = std::jthread([hub = hub_of(feed),
                                tell = std::move(on_status)](const std::stop_token& stop) {
    for (Status status = hub->status(); !stop.stop_requested(); status = hub->wait_for_status(status, stop)) {
      if (tell) tell(status);
    }
  });
}

StatusListener::~StatusListener() = default;

}  // namespace framewire
