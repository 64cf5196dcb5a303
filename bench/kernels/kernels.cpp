// usage: kernels_bench ART_FOLDER [Google Benchmark's options]. Every case handles one 1920x1080 picture.
#include <benchmark/benchmark.h>
#include <turbojpeg.h>
#include <zstd.h>

#include <cmath>
#include <fstream>
#include <functional>
#include <iostream>

#include "change/change_finder.hpp"
#include "change/differences.hpp"
#include "codec/decoder.hpp"
#include "codec/encoder.hpp"
#include "image/scale.hpp"
#include "motion/motion.hpp"

namespace framewire {
namespace {

constexpr Size kScreen{1920, 1080};
constexpr Rect kAll = rect_of(kScreen);

// Returns the screenful at `corner` of a PPM file. A picture that is too small is repeated.
Image load(const std::string& path, Point corner = {}) {
  std::ifstream file(path, std::ios::binary);
  std::string magic;
  Size size;
  int top = 0;
  if (!(file >> magic >> size.width >> size.height >> top) || magic != "P6")
    throw Error("cannot read " + path);
  file.get();
  std::vector<std::uint8_t> rgb(3 * area(size));
  file.read(reinterpret_cast<char*>(rgb.data()), std::ssize(rgb));

  Image image(kScreen);
  for_each_piece(kAll, {1, 1}, [&](Rect at) {
    const int index = (at.y + corner.y) % size.height * size.width + (at.x + corner.x) % size.width;
    *image.view().at(at.origin()) = ByteReader(std::span(rgb).subspan(std::size_t{3} * index)).u24();
  });
  return image;
}

// `work` returns the bytes that it made, or 0.
void add(const char* name, const std::function<std::size_t()>& work) {
  benchmark::RegisterBenchmark(name, [work](benchmark::State& state) {
    std::size_t bytes = 0;
    while (state.KeepRunning()) {
      bytes = work();
      benchmark::ClobberMemory();
    }
    if (bytes > 0) state.counters["kB"] = std::round(static_cast<double>(bytes) / 1000);
  })->Unit(benchmark::kMillisecond);
}

class Kernels {
 public:
  explicit Kernels(const std::string& art)
      : photo_(load(art + "/film-0.ppm")),
        next_photo_(load(art + "/film-1.ppm", {3, 2})),
        text_(load(art + "/page.ppm")),
        same_text_(load(art + "/page.ppm")),
        scrolled_text_(load(art + "/page.ppm", {0, 7})) {}

  void add_pixel_cases() {
    add("memcpy", [this] { return copy_pixels(photo_.view(), out_.view()), 0; });
    add("compare/equal", [this] { return find_differences(text_.view(), same_text_.view(), kAll), 0; });
    add("compare/video", [this] { return find_differences(photo_.view(), next_photo_.view(), kAll), 0; });
    add("moves/new_scroll", [this] {
      return ChangeFinder().find({text_.view(), scrolled_text_.view(), kAll}), 0;
    });
    add("moves/none", [this] { return ChangeFinder().find({photo_.view(), next_photo_.view(), kAll}), 0; });
    add("scale/half", [this] { return scaler_.scale(photo_.view(), out_.view(), rect_of(scaler_.to())), 0; });
  }

  void add_coding_cases() {
    add_codec("photo/motion/encode", "photo/motion/decode", photo_, kFinestStep);
    add("photo/libjpeg-turbo/encode", [this] { return encode_jpeg(); });
    add("photo/libjpeg-turbo/decode", [this, bytes = encode_jpeg()] {
      auto* pixels = reinterpret_cast<unsigned char*>(out_.view().data);
      tjDecompress2(jpeg_decoder_.get(), jpeg_.data(), bytes, pixels, kScreen.width, 0, kScreen.height,
                    TJPF_BGRX, TJFLAG_FASTDCT | TJFLAG_FASTUPSAMPLE);
      return 0;
    });
    add_codec("photo/exact/encode", "photo/exact/decode", photo_, 0);
    add("photo/zstd-1/encode", [this] { return encode_zstd(photo_); });
    add_codec("text/palette/encode", "text/palette/decode", text_, 0);
    add("text/zstd-1/encode", [this] { return encode_zstd(text_); });
  }

 private:
  // This case runs the whole encoder with an empty cache, so classifying and hashing tiles count too.
  void add_codec(const char* encoding, const char* decoding, const Image& picture, int step) {
    const Job job{.picture = picture.view(), .dirty = kAll, .video = kAll, .step = step};
    const auto bytes = std::make_shared<ByteWriter>();
    const auto encode = [this, job, bytes] {
      bytes->clear();
      codec::Encoder(shared_).encode(job, *bytes);
      return bytes->size();
    };
    encode();
    add(encoding, encode);
    add(decoding, [this, bytes] {
      decoder_.apply(codec::parse_update(bytes->span(), kScreen), photo_.view(), out_.view());
      return 0;
    });
  }

  // JPEG has the settings of Tight's quality level 5, which gives about the motion codec's picture.
  std::size_t encode_jpeg() {
    unsigned char* out = jpeg_.data();
    unsigned long bytes = jpeg_.size();
    tjCompress2(jpeg_encoder_.get(), reinterpret_cast<const unsigned char*>(photo_.view().data),
                kScreen.width, 0, kScreen.height, TJPF_BGRX, &out, &bytes, TJSAMP_422, 77,
                TJFLAG_NOREALLOC | TJFLAG_FASTDCT);
    return bytes;
  }

  std::size_t encode_zstd(const Image& picture) {
    return ZSTD_compressCCtx(zstd_.get(), packed_.data(), packed_.size(), picture.view().data,
                             4 * area(kScreen), 1);
  }

  Image photo_, next_photo_, text_, same_text_, scrolled_text_;
  Image out_{kScreen};
  Scaler scaler_{kScreen, {960, 540}};
  SharedWork shared_{1};
  Workers workers_{1};
  codec::Decoder decoder_{workers_};
  Handle<void, tjDestroy> jpeg_encoder_{tjInitCompress()};
  Handle<void, tjDestroy> jpeg_decoder_{tjInitDecompress()};
  Handle<ZSTD_CCtx, ZSTD_freeCCtx> zstd_{ZSTD_createCCtx()};
  std::vector<unsigned char> jpeg_ =
      std::vector<unsigned char>(tjBufSize(kScreen.width, kScreen.height, TJSAMP_422));
  std::vector<char> packed_ = std::vector<char>(ZSTD_compressBound(4 * area(kScreen)));
};

}  // namespace
}  // namespace framewire

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw framewire::UsageError("usage: kernels_bench ART_FOLDER [--benchmark_filter=REGEX]");
  framewire::Kernels kernels(argv[1]);
  kernels.add_pixel_cases();
  kernels.add_coding_cases();
  benchmark::RunSpecifiedBenchmarks();
} catch (const framewire::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
