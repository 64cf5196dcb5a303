#pragma once

#include <vector>

#include "rfb/client_messages.hpp"
#include "rfb/plain_decoders.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {

// A VNC viewer that does only what the test tells it to.
class PlainViewer {
 public:
  struct RectHeader {
    Rect rect;
    rfb::Encoding encoding;
  };

  explicit PlainViewer(net::Connection& connection) : connection_(connection) {
    input_.set_timeout(kTimeout);
  }

  template <typename Message>
  void send(const Message& message) {
    ByteWriter out;
    rfb::write(message, out);
    connection_.write(out.span());
  }

  void read_server_init();
  // Sleeps until it has read a whole update, answering fences on the way.
  std::vector<RectHeader> read_update();
  // Asks for what has changed, and reads that.
  std::vector<RectHeader> poll(bool incremental = true);
  // Whether the answer to a fence is the next message.
  bool has_read_everything();

  void resize(Size size);
  ImageView view() const { return screen_.view(); }
  testing::AssertionResult shows(ImageView picture) const;
  PlainDecoders& decoders() { return decoders_; }

  std::vector<rfb::Fence> fence_replies;

 private:
  void read_rectangle(const RectHeader& rectangle);

  net::Connection& connection_;
  ReadBuffer input_{connection_};
  PlainDecoders decoders_{input_};
  Image screen_;
};

// A wish from one of the ranges, such as quality level 8.
constexpr rfb::Encoding operator+(rfb::Encoding lowest, int offset) {
  return static_cast<rfb::Encoding>(static_cast<int>(lowest) + offset);
}

}  // namespace framewire::test
