#pragma once

#include "encode/picture_encoder.hpp"
#include "feed/mailbox.hpp"
#include "server/backlog.hpp"
#include "server/link.hpp"
#include "server/quality.hpp"

namespace framewire {

// Decides when one viewer gets an update, what goes into it, and at which quality. It knows no protocol, does
// no I/O and reads no clock. Whoever sends its updates counts them and their acks in link().
class PictureSender {
 public:
  // As ServerOptions::quality.
  explicit PictureSender(int quality) : quality_(quality) {}

  Link& link() { return link_; }
  const Link& link() const { return link_; }

  // The viewer has nothing of a picture of this size.
  void start_over(Size size) {
    size_ = size;
    backlog_.reset(size);
  }
  void send_again(const Region& area) { backlog_.add_missing(area); }

  // When write() should be called for `area`; kNever while there is nothing to send, or an ack must come
  // first.
  TimePoint due(Rect area, bool has_new_picture, TimePoint now) const;

  // Writes the update that brings `area` up to date, or nothing. Returns whether it holds a change, as
  // opposed to refinement alone.
  bool write(Delivery delivery, Rect area, PictureEncoder& encoder, ByteWriter& out, TimePoint now);
  // For as long as the encoder has more parts of that update. If the picture is a later one, the caller
  // must ask for all that changed in between to be sent again.
  void write_part(const Picture& picture, PictureEncoder& encoder, ByteWriter& out);

  // What changes while the viewer has it only lossily is video, and a GPU could code that ahead. So is
  // most of what changes in the gaps, such as a sky that had stood still.
  AnalysisRequest analysis_request() const {
    return {.motion_step = quality_.step(), .motion_area = backlog_.lossy().bounds()};
  }

 private:
  struct LossyUpdate {
    std::size_t bytes = 0;
    Duration frame_interval{};
  };

  void count_part(std::size_t bytes, bool is_last);
  std::int64_t refinement_budget_px(bool alongside_changes, TimePoint now) const;

  Link link_;
  Quality quality_;
  Backlog backlog_;
  TimePoint last_refinement_{};
  std::optional<LossyUpdate> lossy_update_;  // while it is being written
  Size size_;
};

}  // namespace framewire
