#include "framewire/receiver.hpp"

#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "feed/cadence.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"
#include "receiver/client.hpp"
#include "receiver/dialer.hpp"

namespace framewire {
namespace {

constexpr Duration kRedialInterval = 500ms;
// TCP waits ever longer between its own tries, so a fresh one finds a link that is back sooner.
constexpr Duration kRedialTimeout = 750ms;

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

Client::Options client_options_of(const ReceiverOptions& options) {
  if (options.max_fps != 0) check_frame_rate(options.max_fps);
  return {allocator_for(options), options.max_fps, Log(options.log)};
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

struct Receiver::Impl {
  Impl(const ReceiverOptions& options, Hub& its_hub, const std::stop_token& cancel)
      : hub(its_hub), client_options(client_options_of(options)), log(options.log), dialer(options) {
    std::unique_ptr<net::Connection> first;
    try {
      first = dialer.dial(cancel);
    } catch (const Error&) {
      if (cancel.stop_requested()) throw cancelled();
      throw;
    }
    thread = std::jthread(
        [this](const std::stop_token& stop, auto connection) { run(stop, std::move(connection)); },
        std::move(first));
  }

  void run(const std::stop_token& stop, std::unique_ptr<net::Connection> connection) {
    while (true) {
      const TimePoint began = Clock::now();
      try {
        if (!connection) connection = dialer.dial(stop, kRedialTimeout);
        const std::stop_callback hang_up(stop, [&] { connection->close(); });
        receive(*connection);
      } catch (const LoginRefused& refusal) {
        return hub.set_status({Status::State::kEnded, "rfb", printable(refusal.what()), refusal.code()});
      } catch (const std::exception& failure) {
        if (stop.stop_requested()) return;
        report(reconnecting_after(failure), connection != nullptr);
      }
      connection.reset();
      sleep_until(began + kRedialInterval, stop);
    }
  }

  [[noreturn]] void receive(net::Connection& connection) {
    Client client(connection, hub, workers, client_options);
    set_client(&client);
    try {
      client.run();
    } catch (...) {
      set_client(nullptr);
      throw;
    }
  }

  void set_client(Client* client) {
    const std::scoped_lock lock(mutex);
    current_client = client;
    if (client) client->set_resting(resting);
  }

  void set_resting(bool wanted) {
    const std::scoped_lock lock(mutex);
    if (current_client && wanted != resting) current_client->set_resting(wanted);
    resting = wanted;
  }

  void report(const Status& status, bool was_connected) {
    const Status before = hub.status();
    // That a server which has stopped or is silent cannot be reached is no better explanation.
    const bool explained = before.code == ErrorCode::kShareEnded || before.code == ErrorCode::kServerSilent;
    const bool vague = status.code == ErrorCode::kUnreachable || status.code == ErrorCode::kConnectionLost;
    if (explained && vague) return;
    if (was_connected && status != before) log.warn("{}", status.reason);
    hub.set_status(status);
  }

  Hub& hub;
  const Client::Options client_options;
  const Log log;
  Dialer dialer;
  Workers workers;
  std::mutex mutex;  // for the next two
  Client* current_client = nullptr;
  bool resting = false;
  std::jthread thread;
};

void check_options(const ReceiverOptions& options) {
  client_options_of(options);
  const Dialer checked(options);
}

Receiver::Receiver(const ReceiverOptions& options, const std::stop_token& stop)
    : impl_(std::make_unique<Impl>(options, *hub_of(*this), stop)) {}

Receiver::~Receiver() = default;

void Receiver::set_resting(bool resting) { impl_->set_resting(resting); }

}  // namespace framewire
