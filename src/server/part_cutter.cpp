#include "server/part_cutter.hpp"

#include <algorithm>
#include <cassert>

#include "base/time.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {
namespace {

// How long a part occupies the link. Two parts may be in flight, and sound waits behind both.
constexpr Duration kPartTime = 8ms;
// The acks of smaller parts would not tell the link's rate.
constexpr std::size_t kLeastPartBytes = 16'000;

std::size_t part_bytes_for(double link_bytes_per_second) {
  const auto bytes = static_cast<std::size_t>(link_bytes_per_second * to_seconds(kPartTime));
  return std::clamp(bytes, kLeastPartBytes, rfb::kMaxExtensionBodyBytes - 1);
}

}  // namespace

// Two parts would both be in flight at once, so nothing could go between them.
bool PartCutter::is_worth_cutting(std::size_t update_bytes, double link_bytes_per_second) {
  return update_bytes > 2 * part_bytes_for(link_bytes_per_second);
}

ByteWriter& PartCutter::refill() {
  assert(!has_bytes());
  bytes_.clear();
  written_bytes_ = 0;
  return bytes_;
}

void PartCutter::write_part(double link_bytes_per_second, bool more_follow, ByteWriter& out) {
  assert(has_bytes());
  const ByteSpan rest = bytes_.span().subspan(written_bytes_);
  const ByteSpan part = rest.first(std::min(rest.size(), part_bytes_for(link_bytes_per_second)));
  written_bytes_ += part.size();
  rfb::write_extension(rfb::UpdatePart{.is_last = !has_bytes() && !more_follow, .bytes = part}, out);
}

}  // namespace framewire
