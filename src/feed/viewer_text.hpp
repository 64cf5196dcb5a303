#pragma once

#include <string>
#include <string_view>

#include "framewire/feed.hpp"
#include "image/image.hpp"

// What the audience learns when the picture is not live. Status::reason is for the presenter alone: it names
// monitors, windows and settings. An output gets all this through a NoticeMailbox.
namespace framewire {

// The cause of a pause or an end, as part of a sentence.
std::string_view viewer_text(ErrorCode code);

struct Notice {
  std::string text;  // empty while the picture is live
  bool hides_picture = false;

  static Notice of(const Status& status);
  static Notice of_end();

  // The last picture, darkened or hidden, under the text. If `last` lacks that size, the background is black.
  Image paint(ImageView last, Size size) const;

  friend bool operator==(const Notice&, const Notice&) = default;
};

}  // namespace framewire
