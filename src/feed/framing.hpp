#pragma once

#include <optional>
#include <string_view>

#include "framewire/geometry.hpp"

namespace framewire {

// Which part of a screen a feed's frames show, and at what size. CaptureOptions explains the fields.
struct Framing {
  // Takes the fields from CaptureOptions or ReceiverOptions.
  static Framing of(const auto& options) { return {options.region, options.scale, options.size}; }

  // Throws UsageError for what is wrong on any screen.
  void validate() const;
  // These two throw Error with kNoTarget for what is wrong on this screen. `noun` is what the message calls
  // the screen.
  Rect region_in(Size screen, std::string_view noun) const;
  Size scaled(Size unscaled) const;

  std::optional<Rect> region{};
  double scale = 1;
  std::optional<Size> size{};

  friend bool operator==(const Framing&, const Framing&) = default;
};

}  // namespace framewire
