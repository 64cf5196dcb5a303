#include "codec/lossless.hpp"

namespace framewire::codec {
namespace {

// The fastest of the ordinary levels, since a frame has only milliseconds.
std::uint8_t* write_colours(std::span<const Pixel> colours, std::uint8_t* out) {
  for (const Pixel colour : colours) {
    for (const int shift : {16, 8, 0}) *out++ = static_cast<std::uint8_t>(colour >> shift);
  }
  return out;
}

const std::uint8_t* read_colours(const std::uint8_t* in, std::span<Pixel> colours) {
  for (Pixel& colour : colours) {
    colour = kOpaque | in[0] << 16 | in[1] << 8 | in[2];
    in += 3;
  }
  return in;
}

// Writes three planes: each channel's difference from the predicting pixel, with green's taken off red's and
// blue's. The loops are plain so that the compiler vectorises them.
void write_residuals(const Pixel* pixels, const Pixel* predictors, int count, std::uint8_t* __restrict green,
                     std::uint8_t* __restrict red, std::uint8_t* __restrict blue) {
  for (int i = 0; i < count; ++i) {
    const Pixel shared = (pixels[i] >> 8) - (predictors[i] >> 8);
    green[i] = static_cast<std::uint8_t>(shared);
    red[i] = static_cast<std::uint8_t>((pixels[i] >> 16) - (predictors[i] >> 16) - shared);
    blue[i] = static_cast<std::uint8_t>(pixels[i] - predictors[i] - shared);
  }
}

Pixel add_residual(Pixel predictor, const std::uint8_t* green, std::size_t plane_bytes) {
  const Pixel red = (predictor >> 16) + *green + green[plane_bytes];
  const Pixel blue = predictor + *green + green[2 * plane_bytes];
  return kOpaque | (red & 255) << 16 | (((predictor >> 8) + *green) & 255) << 8 | (blue & 255);
}

void read_predicted(const std::uint8_t* planes, MutableImageView piece) {
  const auto [width, height] = piece.size;
  const auto plane_bytes = static_cast<std::size_t>(area(piece.size));
  Pixel left = 0;
  for (int x = 0; x < width; ++x) piece.row(0)[x] = left = add_residual(left, planes++, plane_bytes);
  for (int y = 1; y < height; ++y, planes += width) {
    const Pixel* above = piece.row(y - 1);
    Pixel* __restrict row = piece.row(y);
    for (int x = 0; x < width; ++x) row[x] = add_residual(above[x], planes + x, plane_bytes);
  }
}

}  // namespace

void LosslessEncoder::write_graphics(ImageView picture, Rect rect, ByteWriter& out) {
  const ImageView piece = picture.crop(rect);
  const auto count = static_cast<std::size_t>(area(rect));
  plain_.clear();
  std::uint8_t* const plain = plain_.extend(3 * std::max(count, Palette::kMaxColours) + count);

  if (!palette_.build(piece, plain)) {
    std::uint8_t* end = plain;
    for (int y = 0; y < rect.height; ++y) end = write_colours(std::span(piece.row(y), rect.width), end);
    return write_coded(out, Command::kPacked, rect, [&] { blocks_.write({plain, end}, out); });
  }
  const std::span<const Pixel> colours = palette_.colours();
  if (colours.size() == 1) {
    write_command(out, Command::kFill, rect).u24(colours[0]);
    return;
  }
  std::uint8_t* const end = write_colours(colours, plain + count);
  write_coded(out, Command::kPalette, rect, [&] { blocks_.write({plain, end}, out.u8(colours.size() - 1)); });
}

void LosslessEncoder::write_photo(ImageView picture, Rect rect, ByteWriter& out) {
  const ImageView piece = picture.crop(rect);
  const auto plane_bytes = static_cast<std::size_t>(area(rect));
  plain_.clear();
  std::uint8_t* next = plain_.extend(3 * plane_bytes);
  const auto predict = [&](const Pixel* pixels, const Pixel* predictors, int count) {
    write_residuals(pixels, predictors, count, next, next + plane_bytes, next + 2 * plane_bytes);
    next += count;
  };

  constexpr Pixel kBlack = 0;
  predict(piece.row(0), &kBlack, 1);
  predict(piece.row(0) + 1, piece.row(0), rect.width - 1);
  for (int y = 1; y < rect.height; ++y) predict(piece.row(y), piece.row(y - 1), rect.width);
  write_coded(out, Command::kPredicted, rect, [&] { blocks_.write(plain_.span(), out); });
}

void LosslessDecoder::decode(Command command, ByteSpan body, MutableImageView piece) {
  const auto [width, height] = piece.size;
  const auto count = static_cast<std::size_t>(area(piece.size));
  if (command == Command::kPredicted) return read_predicted(blocks_.read(body, 3 * count).data(), piece);
  if (command == Command::kPacked) {
    const std::uint8_t* in = blocks_.read(body, 3 * count).data();
    for (int y = 0; y < height; ++y) in = read_colours(in, std::span(piece.row(y), width));
    return;
  }

  const std::size_t colour_count = ByteReader(body).u8() + 1;
  const std::uint8_t* indices = blocks_.read(body.subspan(1), count + 3 * colour_count).data();
  std::array<Pixel, Palette::kMaxColours> colours{};
  read_colours(indices + count, std::span(colours).first(colour_count));
  for (int y = 0; y < height; ++y) {
    for (Pixel& pixel : std::span(piece.row(y), width)) pixel = colours[*indices++];
  }
}

}  // namespace framewire::codec
