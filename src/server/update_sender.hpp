#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "feed/notice_mailbox.hpp"
#include "server/acks.hpp"
#include "server/encoder_set.hpp"
#include "server/outbox.hpp"
#include "server/part_cutter.hpp"
#include "server/picture_sender.hpp"
#include "server/session_group.hpp"
#include "server/update_requests.hpp"

namespace framewire {

// Writes one viewer's FramebufferUpdates into the picture lane, in the encoding and for the area that the
// viewer has asked for. Both kinds of viewer use it. A long update goes in parts, each when the link has room
// for it, so a viewer that stalls costs one update in the private encoding, or one part in any other.
class UpdateSender {
 public:
  enum class Written { kNothing, kRefinement, kChange };
  // Adds rectangles to the update that begins at this offset of the picture lane.
  using AddRects = std::function<void(std::size_t start_of_update)>;

  // `quality` is as ServerOptions::quality.
  UpdateSender(NoticeMailbox& mailbox, Outbox& outbox, SessionGroup& group, int quality);

  // Writes ServerInit.
  void greet(Size screen);
  void handle(const rfb::SetPixelFormat& message);
  void handle(const rfb::SetEncodings& message);
  void handle(const rfb::UpdateRequest& message, TimePoint now);
  void handle(const rfb::EnableContinuousUpdates& message);
  void handle(const rfb::Fence& message, TimePoint now);
  void handle(const rfb::DecoderOffer& message) { pictures_.set_decodes_h264(message.h264); }
  // Any message ends the wait that a fence with SyncNext began. Call this ahead of handling the message.
  void note_message() { awaits_synced_message_ = false; }
  // The viewer can join UpdatePart messages, so that other lanes need not wait for the end of an update.
  void set_takes_part_messages(bool takes_them) { takes_part_messages_ = takes_them; }

  // The screen's size, as the viewer was last told it.
  Size screen() const { return screen_; }
  // Whether the viewer learns of a new size from ExtendedDesktopSize.
  bool uses_layouts() const { return uses_layouts_; }
  // The viewer wants an update, and one could begin now.
  bool can_begin_update() const;
  // The viewer has said that it wants no pictures for now.
  bool is_resting() const { return requests_.is_resting() && !is_encoding(); }
  // An update is only partly encoded, so its encoding and pixel format must not change.
  bool is_encoding() const { return encoders_.has_more_parts(); }

  // How often take_picture() has given one.
  std::uint64_t take_count() const { return take_count_; }
  // The updates that have been written bring the viewer's whole screen to the picture that was taken last.
  bool has_written_all_taken() const {
    return !has_more_parts() && !pictures_.owes_changes(rect_of(screen_));
  }
  bool is_exact(Rect area) const { return pictures_.is_exact(area); }

  // When an update with changes is due. `owes_update` makes one due even while the screen is still.
  TimePoint change_due(bool owes_update, TimePoint now) const;
  TimePoint refinement_due(TimePoint now) const;
  TimePoint part_due(TimePoint now) const;
  // When the sender will next take a picture, if changes may not go before `changes_allowed_at`.
  TimePoint wants_picture_at(TimePoint changes_allowed_at, TimePoint now) const;

  // Gives nothing while the feed's picture may be out of date. The mailbox then tells of the next.
  std::optional<Delivery> take_picture();
  // Throws Error if the picture has a new size, and the viewer cannot be told of that.
  Written write(Delivery delivery, TimePoint now, const AddRects& add_rects = {});
  // Keeps the delivery's changes for the next write(), and refines only what they have left alone.
  void write_refinement(Delivery delivery, TimePoint now);
  void write_part();
  // Returns the lane for an update without pixels, which the caller writes.
  ByteWriter& answer_without_pixels();
  // Writes something that the viewer must answer, if there is a way to.
  void ping();

  // Call this just before the outbox is sent.
  void count_departure(TimePoint now);
  void count_decode_time(Duration time) { pictures_.link().count_decode_time(time); }
  const Link& link() const { return pictures_.link(); }
  bool holds_quality_down(TimePoint now) const { return pictures_.holds_quality_down(now); }
  bool may_need_h264() const { return encoders_.is_private() && pictures_.may_need_h264(); }
  // The frames since the last call, and the link's round trip.
  ServerStats take_stats();

 private:
  ByteWriter& lane() { return outbox_[Outbox::Lane::kPicture]; }
  Rect wanted_area() const { return requests_.wanted_area(screen_); }
  bool has_more_parts() const { return is_encoding() || cutter_.has_bytes(); }
  bool awaits_picture() const { return was_picture_stale_ && !mailbox_.has_picture(); }

  template <typename WriteUpdate>
  void write_acknowledged(TimePoint now, WriteUpdate write_update);
  void write_new_size();
  void keep_for_later_parts(const Picture& picture);
  bool encode_part(ByteWriter& out);
  void write_part_message();

  NoticeMailbox& mailbox_;
  Outbox& outbox_;
  SessionGroup& group_;
  PictureSender pictures_;
  EncoderSet encoders_;
  Acks acks_{pictures_.link()};
  UpdateRequests requests_;
  PartCutter cutter_;
  ServerStats stats_;

  Size screen_;
  bool uses_layouts_ = false;
  bool knows_desktop_size_ = false;
  bool takes_part_messages_ = false;
  bool awaits_synced_message_ = false;
  bool was_picture_stale_ = false;
  std::uint64_t take_count_ = 0;

  // The update that is under way.
  std::optional<TimePoint> change_begun_at_;  // until its departure
  bool goes_in_part_messages_ = false;
  std::shared_ptr<const Picture>
      kept_picture_;  // for its later parts, which otherwise show the newest picture
};

}  // namespace framewire
