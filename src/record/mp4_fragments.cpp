#include "record/mp4_fragments.hpp"

#include "os/abandonable.hpp"
#include "record/mp4_box.hpp"

namespace framewire::mp4 {
namespace {

// A fragment lasts half a second, which holds far fewer samples than this even at the highest rate.
constexpr std::uint32_t kMaxRunSamples = 1 << 16;
constexpr std::uint32_t kNotKeySample = 0x10000;

// Which fields a tfhd box has.
enum HeaderFlag : std::uint32_t {
  kSampleDescription = 0x2,
  kDefaultDuration = 0x8,
  kDefaultSize = 0x10,
  kDefaultFlags = 0x20,
  kBaseIsMoof = 0x20000,
};

// Which fields a trun box has.
enum RunFlag : std::uint32_t {
  kDataOffset = 0x1,
  kFirstFlags = 0x4,
  kDurations = 0x100,
  kSizes = 0x200,
  kFlags = 0x400,
  kCompositionOffsets = 0x800,
};

// The fields of a box whose flags say which of them it has.
class OptionalFields {
 public:
  explicit OptionalFields(ByteSpan body) : reader_(body), flags_(reader_.u32()) {}

  bool has(std::uint32_t flag) const { return (flags_ & flag) != 0; }
  std::uint32_t next() { return reader_.u32(); }
  std::uint32_t next_or(std::uint32_t flag, std::uint32_t otherwise) {
    return has(flag) ? next() : otherwise;
  }

 private:
  ByteReader reader_;
  std::uint32_t flags_;
};

std::vector<std::uint8_t> read_at(std::istream& file, std::uint64_t offset, std::size_t count) {
  std::vector<std::uint8_t> bytes(count);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  if (!file) throw Error("it cannot be read");
  return bytes;
}

void add_track_fragment(ByteSpan traf, std::uint64_t moof_offset, Fragments& fragments) {
  OptionalFields header(only_box(traf, "tfhd"));
  if (!header.has(kBaseIsMoof)) throw Error("its fragments have offsets of another kind");
  Track& track = fragments.tracks[header.next()];
  header.next_or(kSampleDescription, 0);
  const std::uint32_t default_duration = header.next_or(kDefaultDuration, 0);
  const std::uint32_t default_bytes = header.next_or(kDefaultSize, 0);
  const std::uint32_t default_flags = header.next_or(kDefaultFlags, 0);

  OptionalFields run(only_box(traf, "trun"));
  const std::uint32_t count = run.next();
  if (count > kMaxRunSamples) throw Error("a fragment has too many frames");
  track.chunks.push_back({.offset = moof_offset + run.next_or(kDataOffset, 0), .samples = count});
  const std::uint32_t first_flags = run.next_or(kFirstFlags, default_flags);
  for (std::uint32_t index = 0; index < count; ++index) {
    Sample& sample = track.samples.emplace_back();
    sample.duration = run.next_or(kDurations, default_duration);
    sample.bytes = run.next_or(kSizes, default_bytes);
    sample.is_key = (run.next_or(kFlags, index == 0 ? first_flags : default_flags) & kNotKeySample) == 0;
    sample.composition_offset = run.next_or(kCompositionOffsets, 0);
  }
}

void add_fragment(ByteSpan moof, std::uint64_t moof_offset, Fragments& fragments) {
  for (const Box& box : boxes_in(moof)) {
    if (box.type == "traf") add_track_fragment(box.body, moof_offset, fragments);
  }
}

}  // namespace

Fragments read_fragments(std::istream& file, const std::stop_token& stop) {
  Fragments fragments;
  fragments.file_bytes = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg());
  for (std::uint64_t offset = 0; offset < fragments.file_bytes;) {
    if (stop.stop_requested()) throw cancelled();
    const std::vector<std::uint8_t> header = read_at(file, offset, kBoxHeaderBytes);
    ByteReader reader(header);
    const std::uint32_t size = reader.u32();
    const std::string_view type = reader.text(4);
    if (size < kBoxHeaderBytes || size > fragments.file_bytes - offset) throw Error("it is cut short");

    const auto body = [&] { return read_at(file, offset + kBoxHeaderBytes, size - kBoxHeaderBytes); };
    if (type == "moof") add_fragment(body(), offset, fragments);
    if (type == "moov") {
      fragments.movie_offset = offset;
      fragments.movie = body();
    }
    offset += size;
  }
  std::erase_if(fragments.tracks, [](const auto& entry) { return entry.second.samples.empty(); });
  if (fragments.tracks.empty()) throw Error("it has no fragments");
  return fragments;
}

}  // namespace framewire::mp4
