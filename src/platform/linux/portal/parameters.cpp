#include "platform/linux/portal/parameters.hpp"

#include <spa/param/video/format-utils.h>

#include <algorithm>
#include <span>

#include "platform/linux/portal/reception.hpp"

namespace framewire::portal {
namespace {

struct GpuFormat {
  std::uint32_t spa_format;
  std::uint32_t fourcc;
};
constexpr std::array<GpuFormat, 2> kGpuFormats{
    {{SPA_VIDEO_FORMAT_BGRx, kDrmXrgb8888}, {SPA_VIDEO_FORMAT_BGRA, kDrmArgb8888}}};

double to_hertz(spa_fraction rate) { return rate.denom > 0 ? 1.0 * rate.num / rate.denom : 0; }

// A property's one value, or its default followed by its range or its alternatives. Empty if it is missing.
template <typename Value>
std::span<const Value> values_of(const spa_pod& object, std::uint32_t key, std::uint32_t type) {
  const spa_pod_prop* property = spa_pod_find_prop(&object, nullptr, key);
  if (!property) return {};
  std::uint32_t count = 0;
  std::uint32_t choice = 0;
  const spa_pod* values = spa_pod_get_values(&property->value, &count, &choice);
  if (values->type != type || values->size != sizeof(Value)) return {};
  return {reinterpret_cast<const Value*>(values + 1), count};
}

}  // namespace

OfferedRate parse_offered_rate(const spa_pod& format) {
  OfferedRate offer;
  for (const spa_fraction rate :
       values_of<spa_fraction>(format, SPA_FORMAT_VIDEO_maxFramerate, SPA_TYPE_Fraction)) {
    offer.can_be_unlimited |= rate.num == 0;
    // A range may end far above the default, which is the monitor's rate.
    if (offer.refresh_hz == 0) offer.refresh_hz = to_hertz(rate);
  }
  return offer;
}

std::optional<AgreedFormat> parse_agreed_format(const spa_pod& format) {
  spa_video_info_raw info{};
  spa_format_video_raw_parse(&format, &info);
  const Size size{static_cast<int>(info.size.width), static_cast<int>(info.size.height)};
  // The format is read as a number, since a newer PipeWire may send one that the enum of these headers cannot
  // hold.
  const auto spa_formats = values_of<std::uint32_t>(format, SPA_FORMAT_VIDEO_format, SPA_TYPE_Id);
  if (spa_formats.empty()) return std::nullopt;
  const std::optional<PackedFormat> pixels = packed_format(spa_formats.front());
  if (!pixels || !is_valid(size)) return std::nullopt;
  AgreedFormat agreed{.size = size,
                      .pixels = *pixels,
                      .max_fps = to_hertz(info.max_framerate.num > 0 ? info.max_framerate : info.framerate)};

  // While there are several modifiers, the compositor has yet to pick one, and another format follows.
  const auto modifiers = values_of<std::uint64_t>(format, SPA_FORMAT_VIDEO_modifier, SPA_TYPE_Long);
  if (modifiers.empty()) return agreed;
  const auto* const gpu_format = std::ranges::find(kGpuFormats, spa_formats.front(), &GpuFormat::spa_format);
  if (gpu_format == kGpuFormats.end()) return std::nullopt;
  agreed.dma_buf = {gpu_format->fourcc, modifiers.front()};
  return agreed;
}

// Mutter 45 to 50.4 records a full-screen game only into a DMA-BUF.
std::vector<const spa_pod*> Parameters::formats(const DmaBufReader* reader, const OfferedRate& rate) {
  std::vector<const spa_pod*> formats;
  if (reader) {
    for (const GpuFormat format : kGpuFormats) {
      formats.push_back(dma_buf_format(format.spa_format, reader->modifiers(format.fourcc), rate));
    }
  }
  formats.push_back(memory_format(rate));
  return formats;
}

// The compositor must have a modifier too, and it picks one that it can allocate.
const spa_pod* Parameters::dma_buf_format(std::uint32_t spa_format,
                                          const std::vector<std::uint64_t>& modifiers,
                                          const OfferedRate& rate) {
  spa_pod_frame format{};
  begin_format(format, rate);
  spa_pod_builder_add(&builder_, SPA_FORMAT_VIDEO_format, SPA_POD_Id(spa_format), 0);
  spa_pod_builder_prop(&builder_, SPA_FORMAT_VIDEO_modifier,
                       SPA_POD_PROP_FLAG_MANDATORY | SPA_POD_PROP_FLAG_DONT_FIXATE);
  spa_pod_frame choice{};
  spa_pod_builder_push_choice(&builder_, &choice, SPA_CHOICE_Enum, 0);
  spa_pod_builder_long(&builder_, static_cast<std::int64_t>(modifiers.front()));  // the default
  for (const std::uint64_t modifier : modifiers)
    spa_pod_builder_long(&builder_, static_cast<std::int64_t>(modifier));
  spa_pod_builder_pop(&builder_, &choice);
  return static_cast<const spa_pod*>(spa_pod_builder_pop(&builder_, &format));
}

// With no modifier named, the compositor uses ordinary memory.
const spa_pod* Parameters::memory_format(const OfferedRate& rate) {
  spa_pod_frame format{};
  begin_format(format, rate);
  spa_pod_builder_add(
      &builder_, SPA_FORMAT_VIDEO_format,
      SPA_POD_CHOICE_ENUM_Id(5, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRA,
                             SPA_VIDEO_FORMAT_RGBx, SPA_VIDEO_FORMAT_RGBA),
      0);
  return static_cast<const spa_pod*>(spa_pod_builder_pop(&builder_, &format));
}

// Under any limit, even the monitor's own rate, a compositor skips each frame that comes a microsecond early.
// So we ask for none, or else for the highest, and the pacer keeps to the options' rate.
void Parameters::begin_format(spa_pod_frame& frame, const OfferedRate& rate) {
  const spa_rectangle usual{1920, 1080}, smallest{1, 1}, largest{kMaxSide, kMaxSide};
  const spa_fraction variable{0, 1}, fastest{1000, 1};
  const spa_fraction limit = rate.can_be_unlimited ? variable : fastest;
  spa_pod_builder_push_object(&builder_, &frame, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
  spa_pod_builder_add(
      &builder_, SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),  //
      SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),         //
      SPA_FORMAT_VIDEO_size, SPA_POD_CHOICE_RANGE_Rectangle(&usual, &smallest, &largest),
      SPA_FORMAT_VIDEO_framerate, SPA_POD_CHOICE_RANGE_Fraction(&variable, &variable, &fastest),
      SPA_FORMAT_VIDEO_maxFramerate, SPA_POD_CHOICE_RANGE_Fraction(&limit, &variable, &limit), 0);
}

template <typename... Properties>
const spa_pod* Parameters::object(std::uint32_t type, std::uint32_t id, Properties... properties) {
  spa_pod_frame frame{};
  spa_pod_builder_push_object(&builder_, &frame, type, id);
  spa_pod_builder_add(&builder_, properties..., 0);
  return static_cast<const spa_pod*>(spa_pod_builder_pop(&builder_, &frame));
}

std::vector<const spa_pod*> Parameters::buffers(const AgreedFormat& format) {
  constexpr int kRegion = sizeof(spa_meta_region);
  const auto cursor = [](int side) {
    return static_cast<int>(sizeof(spa_meta_cursor) + sizeof(spa_meta_bitmap)) + 4 * side * side;
  };
  const auto meta = [this](int type, auto... size_bytes) {
    return object(SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id(type),
                  SPA_PARAM_META_size, size_bytes...);
  };
  const int data_types = format.dma_buf ? 1 << SPA_DATA_DmaBuf : 1 << SPA_DATA_MemFd | 1 << SPA_DATA_MemPtr;
  return {object(SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,                            //
                 SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int(8, kLeastBuffers, 16),  //
                 SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(data_types)),
          meta(SPA_META_Header, SPA_POD_Int(int{sizeof(spa_meta_header)})),
          meta(SPA_META_VideoCrop, SPA_POD_Int(kRegion)),
          meta(SPA_META_VideoTransform, SPA_POD_Int(int{sizeof(spa_meta_videotransform)})),
          meta(SPA_META_VideoDamage, SPA_POD_CHOICE_RANGE_Int(16 * kRegion, kRegion, 256 * kRegion)),
          meta(SPA_META_Cursor, SPA_POD_CHOICE_RANGE_Int(cursor(64), cursor(1), cursor(1024)))};
}

}  // namespace framewire::portal
