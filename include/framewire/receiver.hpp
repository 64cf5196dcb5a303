#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "framewire/feed.hpp"
#include "framewire/files.hpp"
#include "framewire/log.hpp"

namespace framewire {

/// Room for one picture, in rows of 4 bytes a pixel that are aligned to 4 bytes. It is given back by dropping
/// the pointer, on any thread.
struct PixelMemory {
  std::shared_ptr<std::uint8_t> pixels;
  std::ptrdiff_t stride_bytes = 0;
};

struct ReceiverOptions {
  std::string address{};  ///< "HOST", "HOST:PORT", a URL, or the name that a server announces.
  /// Allows a server with no TLS and no password, and only such a server.
  bool insecure = false;

  /// The SHA-256 that the server's certificate must have, or at least its first 24 digits. If empty, the one
  /// remembered for this address.
  std::string fingerprint{};
  /// Asked about a server that is not remembered, before `password` is; true trusts and remembers the server.
  /// If empty, such a server gets no password.
  std::function<bool(const std::string& fingerprint)> trust{};
  /// Asked once, and only after the server has been checked. If empty, a receiver that the server does not
  /// know asks the host to let it in.
  std::function<std::string()> password{};

  LogSink log{};
  /// Gives the memory that pictures are decoded into, such as some that a window system shares. It is called
  /// on the receiver's thread. If it is empty, or gives no pixels, pictures go on the heap.
  std::function<PixelMemory(Size)> allocate{};

  /// Asks the server for no more frames a second than this: 1 to 1000, or 0 for all.
  double max_fps = 0;

  /// Asked, on the constructor's thread, each time that the first connection fails without being refused. If
  /// it returns true, the constructor tries again in a moment. is_transient() tells what is worth waiting
  /// for.
  std::function<bool(const Error& error)> should_retry{};

  /// What the host sees this viewer as. If empty, the computer's name.
  std::string name{};
  /// Asks to be paired, so that this user's viewers get in unasked after the server has restarted.
  bool remember = false;
  bool asks_for_control = false;
  /// Called when the host is asked to let this viewer in, with the six digits that the host sees too. Show
  /// them to the user. If empty, they go to the log. It runs on the constructor's thread or the receiver's.
  std::function<void(const std::string& code)> on_asking{};

  /// While this viewer has control, it shows Controller::cursor() at its own mouse, and the server leaves the
  /// cursor out of the frames.
  bool draws_cursor = false;
  /// Called when anything that Receiver::files() tells has changed. It runs on any thread and under a lock,
  /// so it may only wake an event loop. If it is empty, the receiver takes no part in the exchange of files.
  std::function<void()> on_files_change{};
  /// Where accepted files go. If empty, the user's folder for downloads.
  std::filesystem::path files_folder{};

  /// As in CaptureOptions, and applied on this side, so the link still carries the whole screen. If the
  /// region does not fit on the server's screen, the feed ends with kNoTarget.
  std::optional<Rect> region{};
  double scale = 1;
  std::optional<Size> size{};
};

/// What a server lets a Receiver do. Controller::status() tells whether the receiver has control.
struct ReceiverAccess {
  bool is_paired = false;
  bool may_ask_for_control = false;
  std::string code{};         ///< While a request for control or for pairing waits, its six digits.
  bool was_declined = false;  ///< The last such request was refused, or not answered in time.

  friend bool operator==(const ReceiverAccess&, const ReceiverAccess&) = default;
};

/// Throws UsageError where Receiver's constructor would, without connecting.
void check_options(const ReceiverOptions& options);

/// A server's screen as a feed. While the connection is lost or silent, or the server has paused or stopped
/// sharing, the status is kPaused with the cause; it reconnects by itself. A refused certificate, password or
/// request ends it, and so does being sent away.
///
/// After its first picture it asks for pictures only while a FrameReader, a FrameListener or an output wants
/// them. Status, sound and control go on meanwhile, and the next reader gets a whole, current picture.
class Receiver : public Feed {
 public:
  /// Connects and logs in, calling `trust` and `password` on this thread. The host's answer to a request
  /// may take two minutes. Throws UsageError for wrong
  /// options, and Error if the server cannot be reached or refuses. A stop ends the wait with kCancelled.
  /// Later stops do nothing.
  explicit Receiver(const ReceiverOptions& options, const std::stop_token& stop = {});
  ~Receiver() override;

  /// Stops the pictures although they have a reader, as suits a minimised window. Status, sound and control
  /// go on, and the frame after the rest holds all that changed. Thread-safe.
  void set_resting(bool resting);

  /// A change calls each FrameReader's `on_ready`. Thread-safe.
  ReceiverAccess access() const;
  /// Does nothing unless access() allows it. Thread-safe.
  void ask_for_control();

  Files files() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire
