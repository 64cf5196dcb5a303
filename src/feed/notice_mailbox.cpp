#include "feed/notice_mailbox.hpp"

#include <utility>

namespace framewire {

NoticeMailbox::NoticeMailbox(std::shared_ptr<Hub> hub, Options options)
    : hub_(std::move(hub)),
      size_without_picture_(options.size_without_picture),
      mailbox_(hub_, {.moves = options.moves, .on_ready = std::move(options.on_ready)}) {}

std::optional<Delivery> NoticeMailbox::take() { return with_due_notice(mailbox_.take(), Repeat::kNo); }

std::optional<Delivery> NoticeMailbox::take(TimePoint deadline, const std::stop_token& stop) {
  return with_due_notice(mailbox_.take(is_notice_outdated() ? Clock::now() : deadline, stop), Repeat::kNo);
}

std::optional<Delivery> NoticeMailbox::take_current() {
  return with_due_notice(mailbox_.take_current(), Repeat::kYes);
}

void NoticeMailbox::set_own_notice(Notice notice) {
  if (notice == own_notice_) return;
  own_notice_ = std::move(notice);
  notice_sequence_ = 0;
}

// Empty if the picture is to be live.
Notice NoticeMailbox::due_notice() const {
  if (!shows_notices_) return {};
  return own_notice_.text.empty() ? Notice::of(hub_->brief_status()) : own_notice_;
}

// Whether the consumer must gain, change or lose a notice, and there is a picture with which it can.
bool NoticeMailbox::is_notice_outdated() const {
  const Notice notice = due_notice();
  if (notice.text.empty()) return painter_ && hub_->pictures().newest();
  if (notice_sequence_ != 0 && painter_->paints(notice, size_without_picture_)) return false;
  return is_valid(size_without_picture_) || is_valid(hub_->pictures().last_size());
}

// The status is read after `live` was taken, so no picture from within a pause is shown bare.
std::optional<Delivery> NoticeMailbox::with_due_notice(std::optional<Delivery> live, Repeat repeat) {
  const Notice notice = due_notice();
  if (!notice.text.empty()) return deliver_notice(notice, live ? live->skipped : 0, repeat);
  if (painter_) return return_to_live(std::move(live), repeat);
  return live;
}

std::optional<Delivery> NoticeMailbox::deliver_notice(const Notice& notice, std::uint64_t skipped,
                                                      Repeat repeat) {
  if (!painter_ || !painter_->paints(notice, size_without_picture_)) {
    painter_ = hub_->notice_painters().find_or_make(notice, size_without_picture_);
    notice_sequence_ = 0;
  }
  std::optional<Picture> picture = painter_->paint_over_newest(hub_->pictures());
  if (!picture) return std::nullopt;
  const bool is_new = std::exchange(notice_sequence_, picture->sequence) != picture->sequence;
  if (!is_new && repeat == Repeat::kNo) return std::nullopt;
  Changes changes{.dirty = is_new ? picture->pixels.bounds() : Rect{}};
  return Delivery{std::move(*picture), std::move(changes), skipped};
}

// The mailbox's changes lead from a picture that the consumer never got, so all of the picture is dirty.
std::optional<Delivery> NoticeMailbox::return_to_live(std::optional<Delivery> live, Repeat repeat) {
  painter_.reset();
  notice_sequence_ = 0;
  if (live) {
    live->changes = {.dirty = live->picture.pixels.bounds()};
    return live;
  }
  mailbox_.start_over();
  // A consumer that may repeat has just been refused the current picture, and is woken when there is one.
  return repeat == Repeat::kYes ? std::nullopt : mailbox_.take();
}

}  // namespace framewire
