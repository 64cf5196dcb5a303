#include "server/update_splitter.hpp"

#include <algorithm>

#include "base/time.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {
namespace {

// Two may be in flight, and sound waits behind both.
constexpr Duration kPartTime = 8ms;
// A link's rate cannot be told from smaller ones.
constexpr std::size_t kLeastPartBytes = 16'000;

std::size_t part_bytes_for(double link_bytes_per_second) {
  const auto bytes = static_cast<std::size_t>(link_bytes_per_second * to_seconds(kPartTime));
  return std::clamp(bytes, kLeastPartBytes, rfb::kMaxExtensionBodyBytes - 1);
}

}  // namespace

void UpdateSplitter::split_if_long(ByteWriter& out, std::size_t start, double link_bytes_per_second) {
  assert(!has_parts());
  const ByteSpan update = out.span().subspan(start);
  if (update.size() <= 2 * part_bytes_for(link_bytes_per_second)) return;
  update_.assign(update.begin(), update.end());
  rest_ = update_;
  out.truncate(start);
  write_part(out, link_bytes_per_second);
}

void UpdateSplitter::write_part(ByteWriter& out, double link_bytes_per_second) {
  const ByteSpan part = rest_.first(std::min(rest_.size(), part_bytes_for(link_bytes_per_second)));
  rest_ = rest_.subspan(part.size());
  rfb::write_extension(rfb::UpdatePart{.is_last = rest_.empty(), .bytes = part}, out);
}

}  // namespace framewire
