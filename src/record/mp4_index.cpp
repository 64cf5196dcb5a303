#include "record/mp4_index.hpp"

#include <algorithm>
#include <fstream>

#include "os/user_file.hpp"
#include "record/mp4_box.hpp"

namespace framewire::mp4 {
namespace {

// The first four bytes of most boxes. Version 1 has times of 64 bits.
constexpr std::uint32_t kVersion0 = 0;
constexpr std::uint32_t kVersion1 = 1 << 24;

// A mvhd, tkhd or mdhd box. All three start alike, with two dates, some fields, and the duration.
struct TimedHeader {
  explicit TimedHeader(const Box& box) : type(box.type) {
    ByteReader reader(box.body);
    const std::size_t time_bytes = reader.u8() == 1 ? 8 : 4;
    flags = reader.u24();
    reader.bytes(2 * time_bytes);
    before_duration = reader.bytes(type == "tkhd" ? 8 : 4);
    reader.bytes(time_bytes);
    after_duration = reader.bytes(reader.remaining());
  }

  // Only a tkhd box has a track id.
  std::uint32_t track_id() const { return ByteReader(before_duration).u32(); }
  // Only a mvhd or mdhd box has a time scale.
  std::uint32_t ticks_per_s() const { return std::max(ByteReader(before_duration).u32(), 1U); }

  void write(ByteWriter& out, std::uint64_t duration) const {
    write_box(out, type, [&] {
      out.u32(kVersion1 | flags).u64(0).u64(0).bytes(before_duration).u64(duration).bytes(after_duration);
    });
  }

  std::string_view type;
  std::uint32_t flags = 0;
  ByteSpan before_duration;
  ByteSpan after_duration;
};

// Copies a trak box of a fragmented file, and fills in its durations and its tables.
class TrackWriter {
 public:
  TrackWriter(ByteSpan trak, const Track& track, std::uint32_t movie_ticks_per_s, ByteWriter& out)
      : track_(track),
        out_(out),
        media_(only_box(trak, "mdia")),
        track_header_({"tkhd", only_box(trak, "tkhd")}),
        media_header_({"mdhd", only_box(media_, "mdhd")}) {
    for (const Sample& sample : track.samples) media_duration_ += sample.duration;
    // The duration is rounded up, or the edit list would cut the last frame off.
    duration_ =
        (media_duration_ * movie_ticks_per_s + media_header_.ticks_per_s() - 1) / media_header_.ticks_per_s();
  }

  // The track's duration in the movie's time scale.
  std::uint64_t duration() const { return duration_; }

  void write() {
    write_box(out_, "trak", [&] {
      track_header_.write(out_, duration_);
      write_edit_list();
      write_box(out_, "mdia", [&] {
        media_header_.write(out_, media_duration_);
        copy(media_, "hdlr");
        write_box(out_, "minf", [&] { write_information(only_box(media_, "minf")); });
      });
    });
  }

 private:
  void write_information(ByteSpan minf) {
    for (const Box& box : boxes_in(minf)) {
      write_box(out_, box.type, [&] {
        if (box.type == "stbl") return write_sample_tables(box.body);
        out_.bytes(box.body);
      });
    }
  }

  void copy(ByteSpan parent, std::string_view type) {
    write_box(out_, type, [&] { out_.bytes(only_box(parent, type)); });
  }

  // With B-frames, the first picture is shown a little after it is decoded. The video starts there.
  void write_edit_list() {
    const std::uint32_t start = track_.samples.front().composition_offset;
    if (start == 0) return;
    constexpr std::uint32_t kNormalSpeed = 1 << 16;
    write_box(out_, "edts", [&] {
      write_box(out_, "elst",
                [&] { out_.u32(kVersion1).u32(1).u64(duration_).u64(start).u32(kNormalSpeed); });
    });
  }

  void write_sample_tables(ByteSpan empty_tables) {
    const std::vector<Sample>& samples = track_.samples;
    const std::vector<Chunk>& chunks = track_.chunks;
    copy(empty_tables, "stsd");
    write_runs("stts", &Sample::duration);
    if (std::ranges::any_of(samples, &Sample::composition_offset)) {
      write_runs("ctts", &Sample::composition_offset);
    }
    write_box(out_, "stss", [&] {
      out_.u32(kVersion0).u32(std::ranges::count_if(samples, &Sample::is_key));
      for (std::uint32_t index = 0; index < samples.size(); ++index) {
        if (samples[index].is_key) out_.u32(index + 1);
      }
    });
    write_box(out_, "stsc", [&] {
      constexpr std::uint32_t kOnlyDescription = 1;
      out_.u32(kVersion0).u32(chunks.size());
      for (std::uint32_t index = 0; index < chunks.size(); ++index) {
        out_.u32(index + 1).u32(chunks[index].samples).u32(kOnlyDescription);
      }
    });
    write_box(out_, "stsz", [&] {
      constexpr std::uint32_t kSizesDiffer = 0;
      out_.u32(kVersion0).u32(kSizesDiffer).u32(samples.size());
      for (const Sample& sample : samples) out_.u32(sample.bytes);
    });
    write_box(out_, "co64", [&] {
      out_.u32(kVersion0).u32(chunks.size());
      for (const Chunk& chunk : chunks) out_.u64(chunk.offset);
    });
  }

  // Writes a table in which each entry is a value and the number of consecutive samples that have that value.
  void write_runs(std::string_view type, std::uint32_t Sample::*field) {
    struct Run {
      std::uint32_t value = 0;
      std::uint32_t samples = 0;
    };
    std::vector<Run> runs;
    for (const Sample& sample : track_.samples) {
      if (runs.empty() || runs.back().value != sample.*field) runs.push_back({.value = sample.*field});
      ++runs.back().samples;
    }
    write_box(out_, type, [&] {
      out_.u32(kVersion0).u32(runs.size());
      for (const Run& run : runs) out_.u32(run.samples).u32(run.value);
    });
  }

  const Track& track_;
  ByteWriter& out_;
  ByteSpan media_;
  TimedHeader track_header_;
  TimedHeader media_header_;
  std::uint64_t media_duration_ = 0;
  std::uint64_t duration_ = 0;
};

// The header of an mdat box that overwrites the old moov box and reaches over all the fragments.
ByteWriter data_header(const Fragments& fragments) {
  constexpr std::uint32_t kLongSizeFollows = 1;
  ByteWriter header;
  header.u32(kLongSizeFollows).text("mdat").u64(fragments.file_bytes - fragments.movie_offset);
  // The old tables are zeroed, or programs that repair or identify files would find them.
  while (header.size() < kBoxHeaderBytes + fragments.movie.size()) header.u8(0);
  return header;
}

}  // namespace

ByteWriter indexed_movie(const Fragments& fragments) {
  ByteWriter movie;
  const TimedHeader header({"mvhd", only_box(fragments.movie, "mvhd")});
  std::vector<TrackWriter> tracks;
  std::uint64_t duration = 0;
  for (const Box& box : boxes_in(fragments.movie)) {
    if (box.type != "trak") continue;
    // A very short recording may have no sound.
    const auto found = fragments.tracks.find(TimedHeader({"tkhd", only_box(box.body, "tkhd")}).track_id());
    if (found == fragments.tracks.end()) continue;
    tracks.emplace_back(box.body, found->second, header.ticks_per_s(), movie);
    duration = std::max(duration, tracks.back().duration());
  }
  if (tracks.size() != fragments.tracks.size()) throw Error("its fragments are not those of its tracks");
  write_box(movie, "moov", [&] {
    header.write(movie, duration);
    for (TrackWriter& track : tracks) track.write();
  });
  return movie;
}

void add_index(const std::filesystem::path& path, const std::stop_token& stop) {
  std::ifstream file(path, std::ios::binary);
  const Fragments fragments = read_fragments(file, stop);
  file.close();
  append_to_file(path, indexed_movie(fragments).span());
  write_into_file(path, fragments.movie_offset, data_header(fragments).span());
}

}  // namespace framewire::mp4
