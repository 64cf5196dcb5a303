#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "feed/picture_hub.hpp"
#include "feed/viewer_text.hpp"

namespace framewire {

// Paints one notice over a feed's newest picture, once for all the consumers that show it. Thread-safe.
class NoticePainter {
 public:
  NoticePainter(Notice notice, Size size_without_picture)
      : notice_(std::move(notice)), size_without_picture_(size_without_picture) {}

  bool paints(const Notice& notice, Size size_without_picture) const {
    return notice == notice_ && size_without_picture == size_without_picture_;
  }
  // Gives the same picture, with the same sequence number, until the feed's newest picture changes. Gives
  // nothing if there is no size to paint at.
  std::optional<Picture> paint_over_newest(PictureHub& pictures);

 private:
  const Notice notice_;
  const Size size_without_picture_;
  std::mutex mutex_;
  std::optional<Picture> painted_;
  std::uint64_t background_sequence_ = 0;  // 0 if there was no picture to paint over
};

// Lets the consumers of one feed find each other's painters. A painter and its picture are freed when the
// last consumer stops showing that notice. Thread-safe.
class NoticePainters {
 public:
  std::shared_ptr<NoticePainter> find_or_make(const Notice& notice, Size size_without_picture);

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<NoticePainter>> painters_;
};

}  // namespace framewire
