#pragma once

#include "encode/picture_encoder.hpp"
#include "feed/mailbox.hpp"
#include "server/backlog.hpp"
#include "server/frame_interval.hpp"
#include "server/h264_sender.hpp"
#include "server/link.hpp"
#include "server/quality.hpp"

namespace framewire {

// Decides when one viewer gets an update, what goes into the update, and at which quality. The class knows no
// protocol, does no I/O and reads no clock. Whoever sends the updates counts them and their acks in link().
class PictureSender {
 public:
  // `quality` is as ServerOptions::quality.
  PictureSender(int quality, H264Streams& streams) : quality_(quality), h264_(streams) {}

  Link& link() { return link_; }
  const Link& link() const { return link_; }

  // The viewer has nothing of a picture of this size.
  void start_over(Size size) {
    size_ = size;
    backlog_.reset(size);
  }
  void send_again(const Region& area) { backlog_.add_missing(area); }

  // Whether write() has changes for `area` even without a new picture.
  bool owes_changes(Rect area) const { return backlog_.owes_changes(area); }
  bool is_exact(Rect area) const { return !backlog_.lossy().touches(area); }
  // When there may be something to refine in `area`, and room on the link for it. This is kNever while all is
  // exact, or an ack must come first.
  TimePoint refinement_due(Rect area, TimePoint now) const {
    return std::max(link_.ready_at(now), backlog_.refinement_due(area));
  }

  // Writes the update that brings `area` up to date, or nothing. Returns whether the update holds a change,
  // as opposed to refinement alone.
  bool write(Delivery delivery, Rect area, PictureEncoder& encoder, ByteWriter& out, TimePoint now);
  // Keeps the delivery's changes for the next write(). Writes an update that only refines, or nothing.
  void write_refinement(Delivery delivery, Rect area, PictureEncoder& encoder, ByteWriter& out,
                        TimePoint now);
  // Writes the next part of an update, while the encoder has more. If the picture is a later one, the caller
  // must ask for all that changed in between to be sent again.
  void write_part(const Picture& picture, PictureEncoder& encoder, ByteWriter& out);

  // A GPU could code the next frame of the video ahead.
  AnalysisRequest analysis_request() const {
    if (h264_.is_in_use()) return {};
    return {.motion_step = quality_.step(), .motion_area = last_video_};
  }
  bool holds_quality_down(TimePoint now) const {
    return quality_.is_held_down(now) || h264_.holds_quality_down(now);
  }

  // Whether the viewer should be asked for its decoders.
  bool may_need_h264() const;
  void set_decodes_h264(bool decodes);
  // How many updates have held H.264 since the last call.
  std::uint64_t take_h264_frames() { return std::exchange(h264_frames_, 0); }

 private:
  struct LossyUpdate {
    std::int64_t pixels = 0;
    int step = 0;
    TimePoint time;
    std::size_t bytes = 0;
  };

  double budget_bytes(Duration time) const;
  void fit_to_link(Job& job, Duration wanted_period, TimePoint now);
  void encode(Job& job, const Picture& picture, PictureEncoder& encoder, ByteWriter& out, TimePoint now);
  void count_part(std::size_t bytes, bool is_last);
  std::int64_t refinement_budget_px(bool alongside_changes, TimePoint now) const;

  Link link_;
  Quality quality_;
  FrameInterval interval_;
  FrameBudget budget_;  // of the last change
  H264Sender h264_;
  bool decodes_h264_ = false;
  std::uint64_t h264_frames_ = 0;
  Backlog backlog_;
  Region last_video_;
  TimePoint last_refinement_{};
  std::optional<LossyUpdate> lossy_update_;  // while its parts are being written
  Size size_;
};

}  // namespace framewire
