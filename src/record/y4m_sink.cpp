#include <fmt/format.h>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/standard_output.hpp"
#include "os/system_error.hpp"
#include "record/video_sink.hpp"

namespace framewire {
namespace {

class Y4mSink final : public VideoSink {
 public:
  explicit Y4mSink(std::stop_token abort) : abort_(std::move(abort)) {
    if (output_->is_terminal())
      throw UsageError("the standard output is a terminal: pipe the video into a program");
  }

  bool needs_every_slot() const override { return true; }

  bool write(const YuvImage& frame, FrameRate rate, std::int64_t slot) override {
    std::string header = "FRAME\n";
    if (slot == 0) {
      // The format has a tag for the range, but none for BT.709.
      header.insert(0, fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                                   frame.size().width, frame.size().height, rate.frames, rate.seconds));
    }
    return put({reinterpret_cast<const std::uint8_t*>(header.data()), header.size()}) && put(frame.bytes());
  }

  void finish() override {}
  std::uint64_t bytes_written() const override { return bytes_written_; }

 private:
  bool put(ByteSpan bytes) {
    const std::error_code error = output_->write(bytes, abort_);
    if (error && !abort_.stop_requested()) {
      throw Error(printable("the standard output takes no more video: " + message_of(error)));
    }
    if (!error) bytes_written_ += bytes.size();
    return !error;
  }

  std::stop_token abort_;
  std::unique_ptr<StandardOutput> output_ = open_standard_output();
  std::uint64_t bytes_written_ = 0;
};

}  // namespace

std::unique_ptr<VideoSink> make_y4m_sink(const std::stop_token& abort) {
  return std::make_unique<Y4mSink>(abort);
}

}  // namespace framewire
