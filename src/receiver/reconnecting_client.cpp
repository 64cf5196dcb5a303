#include "receiver/reconnecting_client.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/log.hpp"
#include "feed/cadence.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

// A buffer in the memory that ReceiverOptions::allocate gave.
class CallersBuffer final : public Buffer {
 public:
  CallersBuffer(PixelMemory memory, Size size) : memory_(std::move(memory)) {
    constexpr std::ptrdiff_t kPixelBytes = sizeof(Pixel);
    if (reinterpret_cast<std::uintptr_t>(memory_.pixels.get()) % kPixelBytes != 0 ||
        memory_.stride_bytes % kPixelBytes != 0 || memory_.stride_bytes < size.width * kPixelBytes) {
      throw UsageError("the memory for a picture must have aligned rows that are long enough");
    }
    pixels = {reinterpret_cast<Pixel*>(memory_.pixels.get()), memory_.stride_bytes / kPixelBytes, size};
  }

 private:
  PixelMemory memory_;
};

BufferPool::Allocate allocator_for(const ReceiverOptions& options) {
  return [allocate = options.allocate](Size size) -> std::unique_ptr<Buffer> {
    PixelMemory memory = allocate ? allocate(size) : PixelMemory{};
    if (!memory.pixels) return make_heap_buffer(size);
    return std::make_unique<CallersBuffer>(std::move(memory), size);
  };
}

Client::Options client_options_of(const ReceiverOptions& options, const ReceiverTimeouts& timeouts) {
  if (options.max_fps != 0) check_frame_rate(options.max_fps);
  Framing::of(options).validate();
  return {.allocate = allocator_for(options),
          .max_fps = options.max_fps,
          .log = Log(options.log),
          .timeouts = timeouts,
          .draws_cursor = options.draws_cursor,
          .framing = Framing::of(options)};
}

ReceiverOptions with_on_asking(ReceiverOptions options, std::function<void(const std::string&)> on_asking) {
  options.on_asking = std::move(on_asking);
  return options;
}

Status reconnecting_after(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  const ErrorCode code =
      error && error->code() != ErrorCode::kOther ? error->code() : ErrorCode::kConnectionLost;
  const std::string_view preface =
      code == ErrorCode::kProtocolBroken ? "the server broke the protocol: " : "";
  return {Status::State::kPaused, "rfb",
          printable(fmt::format("reconnecting: {}{}", preface, failure.what())), code};
}

}  // namespace

void check_options(const ReceiverOptions& options) {
  client_options_of(options, {});
  const Dialer checked(options);
}

ReconnectingClient::ReconnectingClient(const ReceiverOptions& options, Hub& hub,
                                       const std::stop_token& cancel, const ReceiverTimeouts& timeouts)
    : hub_(hub),
      timeouts_(timeouts),
      files_(std::make_shared<FileHub>(FileHub::Options{
          .folder = options.files_folder, .on_change = options.on_files_change, .log = Log(options.log)})),
      client_options_(client_options_of(options, timeouts)),
      log_(options.log),
      on_asking_(options.on_asking),
      dialer_(with_on_asking(options, [this](const std::string& code) { report_asking(code); }), timeouts) {
  hub_.pictures().expect_looks();
  if (options.region) hub_.input().note_unconfined();
  if (options.on_files_change) client_options_.files = files_.get();
  client_options_.on_access = [this](const rfb::AccessStatus& status) { report_access(status); };
  std::unique_ptr<net::Connection> first = connect_first(options, cancel);
  access_.is_paired = dialer_.is_paired();
  // The status may still say that the host is asked.
  hub_.set_status({});
  thread_ =
      std::jthread([this](const std::stop_token& stop, auto connection) { run(stop, std::move(connection)); },
                   std::move(first));
}

// Runs on the caller's thread, since the user may be asked for trust and for a password.
std::unique_ptr<net::Connection> ReconnectingClient::connect_first(const ReceiverOptions& options,
                                                                   const std::stop_token& cancel) {
  while (true) {
    try {
      return dialer_.dial(cancel);
    } catch (const Error& error) {
      if (cancel.stop_requested()) throw cancelled();
      const bool is_final =
          dynamic_cast<const LoginRefused*>(&error) || dynamic_cast<const UsageError*>(&error);
      if (is_final || !options.should_retry || !options.should_retry(error)) throw;
    }
    if (!sleep_until(Clock::now() + timeouts_.retry_interval, cancel)) throw cancelled();
  }
}

void ReconnectingClient::run(const std::stop_token& stop, std::unique_ptr<net::Connection> connection) {
  while (true) {
    const TimePoint began = Clock::now();
    try {
      if (!connection) connection = dialer_.dial(stop, timeouts_.reconnect);
      const std::stop_callback hang_up(stop, [&] { connection->close(); });
      receive(*connection);
    } catch (const LoginRefused& refusal) {
      return hub_.set_status({Status::State::kEnded, "rfb", printable(refusal.what()), refusal.code()});
    } catch (const std::exception& failure) {
      if (stop.stop_requested()) return;
      const Status status = reconnecting_after(failure);
      // The framing does not fit the server's screen, and would not after reconnecting either.
      if (status.code == ErrorCode::kNoTarget)
        return hub_.set_status({Status::State::kEnded, "rfb", failure.what(), status.code});
      report_pause(status, connection != nullptr);
    }
    connection.reset();
    sleep_until(began + timeouts_.retry_interval, stop);
  }
}

void ReconnectingClient::receive(net::Connection& connection) {
  Client client(connection, hub_, workers_, client_options_);
  set_client(&client);
  try {
    client.run();
  } catch (...) {
    set_client(nullptr);
    report_access({.is_paired = dialer_.is_paired()});
    throw;
  }
}

void ReconnectingClient::set_client(Client* client) {
  const std::scoped_lock lock(mutex_);
  client_ = client;
  if (client_) client_->set_resting(is_resting_);
}

void ReconnectingClient::set_resting(bool resting) {
  const std::scoped_lock lock(mutex_);
  if (client_ && resting != is_resting_) client_->set_resting(resting);
  is_resting_ = resting;
}

ReceiverAccess ReconnectingClient::access() const {
  const std::scoped_lock lock(mutex_);
  return access_;
}

void ReconnectingClient::ask_for_control() {
  const std::scoped_lock lock(mutex_);
  if (client_ && access_.may_ask_for_control) client_->ask_for_control();
}

void ReconnectingClient::report_asking(const std::string& code) {
  const std::string reason = fmt::format("waiting for the host, whose screen should show the code {}", code);
  hub_.set_status({Status::State::kPaused, "rfb", reason, ErrorCode::kAsking});
  // A warning, since many programs show nothing less, and the request is of no use without its code.
  on_asking_ ? on_asking_(code) : log_.warn("{}", reason);
}

void ReconnectingClient::report_access(const rfb::AccessStatus& status) {
  dialer_.set_paired(status.is_paired);
  hub_.input().set_awaits_control(status.is_asking);
  const ReceiverAccess now{.is_paired = status.is_paired,
                           .may_ask_for_control = status.may_ask_for_control,
                           .code = status.is_asking ? dialer_.code() : "",
                           .was_declined = status.was_declined};
  std::unique_lock lock(mutex_);
  const ReceiverAccess before = std::exchange(access_, now);
  lock.unlock();
  if (now == before) return;
  if (now.is_paired && !before.is_paired) log_.info("the host has paired this device");
  if (before.code.empty() && !now.code.empty())
    log_.warn("the host is asked, and should see the code {}", now.code);
  if (now.was_declined && !before.was_declined) log_.warn("the host has not allowed the request");
  hub_.pictures().wake_consumers();
}

void ReconnectingClient::report_pause(const Status& status, bool was_connected) {
  const Status before = hub_.status();
  // A server that has stopped sharing or fallen silent is soon unreachable too, which explains less.
  const bool is_explained = before.has_sharing_ended() || before.code == ErrorCode::kServerSilent;
  const bool is_vague = status.code == ErrorCode::kUnreachable || status.code == ErrorCode::kConnectionLost;
  if (is_explained && is_vague) return;
  if (was_connected && status != before) log_.warn("{}", status.reason);
  hub_.set_status(status);
}

}  // namespace framewire
