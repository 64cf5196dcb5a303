#pragma once

#include "feed/mailbox.hpp"
#include "feed/notice_painter.hpp"

namespace framewire {

// A Mailbox for an audience that sees nothing but pictures. While the feed is paused or has ended, its
// pictures bear a notice that says so: one comes when that begins, and the live picture again when it is
// over. Both are dirty all over. The notice is painted on the consumer's thread, outside the hub's locks.
// Use each mailbox from one thread at a time.
class NoticeMailbox {
 public:
  struct Options {
    bool moves = false;
    // The size of a notice if the feed has never had a picture. With no size, none is delivered then.
    Size size_without_picture;
    std::function<void()> on_ready;  // as Mailbox's
  };

  explicit NoticeMailbox(std::shared_ptr<Hub> hub) : NoticeMailbox(std::move(hub), Options{}) {}
  NoticeMailbox(std::shared_ptr<Hub> hub, Options options);

  // Mailbox explains these.
  std::optional<Delivery> take();
  std::optional<Delivery> take(TimePoint deadline, const std::stop_token& stop = {});
  std::optional<Delivery> take_current();
  bool has_picture() const { return is_notice_outdated() || mailbox_.has_picture(); }
  bool has_untaken_changes() const { return mailbox_.has_untaken_changes(); }
  void set_ready_at(TimePoint time) { mailbox_.set_ready_at(time); }
  void set_need(Need need) { mailbox_.set_need(need); }
  void set_moves(bool wanted) { mailbox_.set_moves(wanted); }
  void set_draws_cursor(bool draws) { mailbox_.set_draws_cursor(draws); }
  void request_analysis(AnalysisRequest request) { mailbox_.request_analysis(std::move(request)); }

  // Notices are on at first. While they are off, the consumer's own notice is not shown either.
  void set_notices(bool wanted) { shows_notices_ = wanted; }
  // Shows this notice in place of the feed's picture or notice. Empty for none. A new one is delivered even
  // if the feed's own said the same, since the consumer may have thrown that away.
  void set_own_notice(Notice notice);

 private:
  enum class Repeat { kNo, kYes };

  Notice due_notice() const;
  bool is_notice_outdated() const;
  std::optional<Delivery> with_due_notice(std::optional<Delivery> live, Repeat repeat);
  std::optional<Delivery> deliver_notice(const Notice& notice, std::uint64_t skipped, Repeat repeat);
  std::optional<Delivery> return_to_live(std::optional<Delivery> live, Repeat repeat);

  std::shared_ptr<Hub> hub_;
  Size size_without_picture_;
  Mailbox mailbox_;
  bool shows_notices_ = true;
  Notice own_notice_;
  std::shared_ptr<NoticePainter> painter_;  // of the notice that the consumer shows; null while it is live
  std::uint64_t notice_sequence_ = 0;       // of the painter's picture that the consumer has; 0 for none
};

}  // namespace framewire
