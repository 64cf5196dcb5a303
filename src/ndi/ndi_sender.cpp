#include <mutex>
#include <thread>

#include "base/explanation.hpp"
#include "feed/notice_mailbox.hpp"
#include "feed/sound_mailbox.hpp"
#include "framewire/error.hpp"
#include "framewire/ndi.hpp"
#include "ndi/ndi_source.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

// The runtime allows 253 bytes for the source's name together with the computer's.
constexpr std::size_t kMaxNameBytes = 180;
// The runtime cannot wake us for a further receiver or for tally, and its wait for the first cannot be cut
// short.
constexpr auto kPollInterval = 100ms;
constexpr auto kStillInterval = 1s;
// The runtime drops what it has not yet sent when a source closes, and does not tell when it has.
constexpr auto kTimeToDeliver = 200ms;
constexpr Size kSizeWithoutPicture{1280, 720};

const std::string& checked_name(const std::string& name) {
  if (name.empty() || name.size() > kMaxNameBytes || printable(name) != name) {
    throw UsageError(fmt::format("the NDI name must be printable text of 1 to {} bytes", kMaxNameBytes));
  }
  return name;
}

}  // namespace

struct NdiSender::Impl {
  Impl(const Feed& feed, const NdiOptions& options)
      : hub(hub_of(feed)),
        constant_rate(options.constant_rate),
        sends_sound(options.sound),
        log(options.log),
        source(std::in_place, checked_name(options.name), log),
        source_name(source->full_name()),
        thread([this](const std::stop_token& stop) { run(stop); }) {}

  void run(const std::stop_token& stop) {
    try {
      while (goes_on(stop)) {
        if (poll_receivers(kPollInterval) > 0) send_while_watched(stop);
      }
    } catch (const std::exception& error) {
      log.warn("ndi: stopped sending: {}", explanation_of(error));
    }
    source.reset();
    const std::lock_guard lock(mutex);
    stats = {.frames_sent = stats.frames_sent, .frames_skipped = stats.frames_skipped};
  }

  bool goes_on(const std::stop_token& stop) const {
    return !stop.stop_requested() && hub->state() != Status::State::kEnded;
  }

  // A mailbox makes the feed capture, so the mailbox exists only while there are receivers.
  void send_while_watched(const std::stop_token& stop) {
    NoticeMailbox mailbox(hub, {.size_without_picture = kSizeWithoutPicture});
    std::jthread sound_thread;
    if (sends_sound) sound_thread = std::jthread([this](const std::stop_token& over) { send_sound(over); });
    Cadence cadence(FrameRate::nearest(hub->fps()), Clock::now());
    TimePoint repeat_at = kNever;
    int served = 0;
    while (goes_on(stop)) {
      const bool ticking = constant_rate && source->can_repeat();
      sleep_until(cadence.opens(), stop);
      const auto delivery =
          ticking ? mailbox.take() : mailbox.take(std::min(repeat_at, Clock::now() + kPollInterval), stop);
      const int receivers = poll_receivers(0ms);
      if (receivers == 0) return source->release();

      const TimePoint now = Clock::now();
      const bool joined = receivers > std::exchange(served, receivers);
      if (!delivery && !(source->can_repeat() && (ticking || joined || now >= repeat_at))) continue;

      const FrameRate rate = FrameRate::nearest(hub->fps());
      if (rate != cadence.rate() || !source->can_repeat()) cadence = start_cadence(rate, now);
      cadence.fill(cadence.slot_for(now));
      if (delivery) {
        source->send(delivery->picture, rate, delivery->picture.time);
      } else {
        source->repeat(rate, now);
      }
      repeat_at = now + kStillInterval;

      const std::lock_guard lock(mutex);
      ++stats.frames_sent;
      if (delivery) stats.frames_skipped += delivery->skipped;
    }
    send_end_notice(mailbox);
  }

  // Sound has a thread of its own, since sending a picture waits until the previous one is encoded.
  void send_sound(const std::stop_token& stop) const {
    try {
      SoundMailbox mailbox(hub);
      while (const auto block = mailbox.take(kNever, stop)) {
        if (stop.stop_requested()) return;
        source->send_sound(*block);
      }
    } catch (const std::exception& error) {
      log.warn("ndi: stopped sending sound: {}", explanation_of(error));
    }
  }

  // Many receivers go on showing the last frame of a source that has gone.
  void send_end_notice(NoticeMailbox& mailbox) {
    mailbox.set_own_notice(Notice::of_end());
    if (const auto notice = mailbox.take())
      source->send(notice->picture, FrameRate::nearest(hub->fps()), Clock::now());
    source->release();
    sleep_until(Clock::now() + kTimeToDeliver);
  }

  // At a constant rate, the ticks fall half-way between the frames of a source at the same rate. Jitter then
  // cannot move a frame to the other side of a tick.
  Cadence start_cadence(FrameRate rate, TimePoint now) const {
    return {rate, constant_rate ? now + from_seconds(1.5 / rate.fps()) : now};
  }

  int poll_receivers(std::chrono::milliseconds wait) {
    const int receivers = source->receivers(wait);
    const ndi::Tally tally = source->tally();
    std::unique_lock lock(mutex);
    stats.on_program = tally.on_program;
    stats.on_preview = tally.on_preview;
    const bool changed = std::exchange(stats.receivers, receivers) != receivers;
    lock.unlock();
    if (changed) log.info("ndi: {} receiver{}", receivers, receivers == 1 ? "" : "s");
    return receivers;
  }

  const std::shared_ptr<Hub> hub;
  const bool constant_rate;
  const bool sends_sound;
  const Log log;
  std::optional<NdiSource> source;
  const std::string source_name;

  std::mutex mutex;
  NdiStats stats;
  std::jthread thread;
};

NdiSender::NdiSender(const Feed& feed, const NdiOptions& options)
    : impl_(std::make_unique<Impl>(feed, options)) {}

NdiSender::~NdiSender() = default;

std::string NdiSender::source_name() const { return impl_->source_name; }

NdiStats NdiSender::stats() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->stats;
}

}  // namespace framewire
