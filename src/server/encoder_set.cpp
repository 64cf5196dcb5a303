#include "server/encoder_set.hpp"

#include "codec/encoder.hpp"
#include "rfb/server_messages.hpp"

namespace framewire {
namespace {

// An update is one rectangle as large as the picture: a version, a length and the commands.
template <typename WriteCommands>
void write_private_update(Size size, ByteWriter& out, WriteCommands write_commands) {
  constexpr std::size_t kLengthBytes = 4;
  rfb::write_update_header(1, out);
  rfb::write_rect_header(rect_of(size), rfb::Encoding::kFramewire, out).u8(codec::kVersion).u32(0);
  const std::size_t commands = out.size();
  write_commands();
  out.patch(commands - kLengthBytes, out.size() - commands, kLengthBytes);
}

class PrivateEncoder final : public PictureEncoder {
 public:
  explicit PrivateEncoder(SharedWork& shared) : commands_(shared) {}

  Region encode(const Job& job, ByteWriter& out) override {
    Region lossy;
    write_private_update(job.picture.size, out, [&] { lossy = commands_.encode(job, out); });
    return lossy;
  }

 private:
  codec::Encoder commands_;
};

}  // namespace

void EncoderSet::set_pixel_format(const rfb::PixelFormat& format) {
  preferences_.settings = rfb::EncodingSettings::asked_for(requested_, format);
  preferences_.converter = rfb::PixelConverter(format, preferences_.settings.packing());
}

void EncoderSet::set_encodings(const rfb::SetEncodings& requested) {
  requested_ = requested;
  const rfb::PixelFormat format = preferences_.settings.format;
  set_pixel_format(format);
}

Region EncoderSet::encode(const Job& job, ByteWriter& out) {
  const rfb::Encoding encoding = preferences_.settings.encoding;
  std::unique_ptr<PictureEncoder>& encoder = encoders_[encoding];
  if (!encoder) {
    encoder = is_private() ? std::make_unique<PrivateEncoder>(shared_)
                           : rfb::make_standard_encoder(encoding, preferences_, shared_);
  }
  last_used_ = encoder.get();
  return encoder->encode(job, out);
}

}  // namespace framewire
