#pragma once

#include <spa/pod/builder.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "image/pixel_format.hpp"
#include "platform/linux/portal/dma_buf_reader.hpp"

// What is negotiated with the compositor's end of a PipeWire stream.
namespace framewire::portal {

// We keep one buffer, and PipeWire loses a frame whose buffer came back only a moment ago.
inline constexpr int kLeastBuffers = 4;

// What one of the compositor's formats says about its rate.
struct OfferedRate {
  double refresh_hz = 0;  // 0 if it names none
  bool can_be_unlimited = false;
};
OfferedRate parse_offered_rate(const spa_pod& format);

struct AgreedFormat {
  Size size;
  PackedFormat pixels;
  std::optional<DmaBuf::Format> dma_buf;
  double max_fps = 0;  // 0 if there is no limit
};
// Nothing for a format that we do not offer.
std::optional<AgreedFormat> parse_agreed_format(const spa_pod& format);

// Builds the parameters that are sent to PipeWire. They last as long as this object does.
class Parameters {
 public:
  Parameters() { spa_pod_builder_init(&builder_, memory_.data(), sizeof memory_); }
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;

  // The best format comes first. With no reader, only formats in ordinary memory are offered.
  std::vector<const spa_pod*> formats(const DmaBufReader* reader, const OfferedRate& rate);
  std::vector<const spa_pod*> buffers(const AgreedFormat& format);

 private:
  const spa_pod* dma_buf_format(std::uint32_t spa_format, const std::vector<std::uint64_t>& modifiers,
                                const OfferedRate& rate);
  const spa_pod* memory_format(const OfferedRate& rate);
  void begin_format(spa_pod_frame& frame, const OfferedRate& rate);
  template <typename... Properties>
  const spa_pod* object(std::uint32_t type, std::uint32_t id, Properties... properties);

  std::array<std::uint64_t, 512> memory_{};
  spa_pod_builder builder_{};
};

}  // namespace framewire::portal
