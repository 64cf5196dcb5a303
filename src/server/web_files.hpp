#pragma once

#include <span>
#include <string_view>

#include "base/bytes.hpp"

namespace framewire {

struct WebFile {
  std::string_view path;  // As requested: "/start.js".
  ByteSpan contents;
};

// The page and noVNC, as web/embed.cmake built them in.
std::span<const WebFile> web_files();

}  // namespace framewire
