#pragma once

#include <atomic>
#include <string>

#include "files/file_exchange.hpp"
#include "net/wifi_streaming_mode.hpp"
#include "receiver/decoders.hpp"
#include "receiver/read_buffer.hpp"
#include "receiver/remote_clock.hpp"
#include "receiver/remote_input.hpp"
#include "receiver/remote_looks.hpp"
#include "receiver/remote_screen.hpp"
#include "receiver/remote_sound.hpp"
#include "receiver/ring_detector.hpp"
#include "receiver/timeouts.hpp"
#include "receiver/update_joiner.hpp"
#include "receiver/update_reader.hpp"

namespace framewire {

// The viewer's side of the conversation with one server, after the log-in. It publishes the server's
// pictures, sound and status. web/worker/client.js is the page's counterpart, and tests/protocol holds the
// two equal.
class Client {
 public:
  // As in ReceiverOptions.
  struct Options {
    BufferPool::Allocate allocate = make_heap_buffer;
    double max_fps = 0;
    Log log;
    ReceiverTimeouts timeouts{};
    bool draws_cursor = false;
    FileHub* files = nullptr;  // null if files are not taken
    std::function<void(const rfb::AccessStatus&)> on_access = [](const rfb::AccessStatus&) {};
    Framing framing{};
  };

  Client(net::Connection& connection, Hub& hub, Workers& workers)
      : Client(connection, hub, workers, Options{}) {}
  Client(net::Connection& connection, Hub& hub, Workers& workers, Options options);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // Ends only by throwing an Error, whose code says whether the server left, fell silent or broke the
  // protocol.
  [[noreturn]] void run();
  // Receiver explains these two. Thread-safe.
  void set_resting(bool resting);
  void ask_for_control();

 private:
  void greet();
  void read_message();
  void flush();
  void read_fence();
  void read_cut_text();
  void read_extension();
  void handle(const rfb::Hello& message);
  void handle(const rfb::Heartbeat& message) { looks_.handle(message); }
  void handle(const rfb::MarkSupport& message);
  void handle(const rfb::InputMarkReached& message) { control_.handle(message); }
  void handle(const rfb::LookDone& message) { looks_.handle(message); }
  void handle(const rfb::CaptureTime& message);
  void handle(const rfb::Rate& message);
  void handle(const rfb::ShareStatus& message);
  [[noreturn]] static void handle(const rfb::Goodbye& message);
  void handle(const rfb::SoundOffer& message);
  void handle(const rfb::ControlOffer& message);
  void handle(const rfb::RelayChain& message);
  void handle(const rfb::CopyAge& message) { control_.handle(message); }
  void handle(const rfb::Sound& message);
  void handle(const rfb::UpdatePart& message);
  void handle(const rfb::LinkStatus& message);
  void handle(const rfb::DecoderQuery& message) { decoders_.handle(message); }
  void handle(const rfb::OpusSound& message);
  void handle(const rfb::AccessStatus& message) const { options_.on_access(message); }
  void handle(const rfb::DesktopOffer& message) { hub_.input().set_desktop(message.desktop); }
  void handle(const rfb::ViewerCursor& message) { control_.handle(message); }
  void handle(const rfb::FileSupport& message);
  void handle(const TransferMessage auto& message) {
    if (files_) files_->handle(message, Clock::now());
  }
  void publish_sound(SampleSpan samples, std::uint64_t sent_us, std::int32_t age_us);
  void ask_for_pictures();
  void follow_demand();
  void publish(const Changes& changes, TimePoint decoding_began);
  void report_status();

  net::Connection& connection_;
  net::WifiStreamingMode wifi_{connection_.peer()};
  Hub& hub_;
  const Options options_;
  ReadBuffer input_;
  ByteWriter out_;
  RemoteScreen screen_;
  RemoteSound sound_;
  RemoteInput control_;
  RemoteLooks looks_;
  RingDetector ring_;
  Decoders decoders_;
  UpdateReader updates_;
  std::optional<FileExchange> files_;
  std::atomic<bool> resting_ = false;
  std::atomic<bool> must_ask_for_control_ = false;
  bool is_unwatched_ = false;
  bool can_be_pushed_to_ = false;
  Size pushed_size_;  // none while updates are not pushed
  bool awaits_update_ = false;
  bool has_picture_ = false;
  bool expects_heartbeats_ = false;
  rfb::ShareStatus share_status_;
  // The offers are kept as the server made them, to take effect again when a ring of relays is opened.
  rfb::SoundOffer sound_offer_;
  rfb::ControlOffer control_offer_;
  RemoteClock clock_;
  Duration round_trip_{};
  UpdateJoiner joiner_;
  std::optional<TimePoint> capture_time_;       // of the update that is being read
  std::optional<Duration> untold_decode_time_;  // of the update that awaits its ack
};

}  // namespace framewire
