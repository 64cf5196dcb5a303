#include "receiver/watcher.hpp"

#include "os/timer.hpp"
#include "receiver/client.hpp"

namespace framewire {
namespace {

constexpr Duration kRedialInterval = 500ms;

}  // namespace

Watcher::Watcher(const ReceiverOptions& options, Hub& hub, BufferPool::Allocate allocate)
    : hub_(hub),
      allocate_(std::move(allocate)),
      log_(options.log),
      dialer_(options),
      thread_([this](const std::stop_token& stop, auto connection) { run(stop, std::move(connection)); },
              dialer_.dial({})) {}

void Watcher::run(const std::stop_token& stop, std::unique_ptr<net::Connection> connection) {
  const std::unique_ptr<Timer> timer = make_precise_alarm();
  while (true) {
    try {
      if (!connection) connection = dialer_.dial(stop);
      const std::stop_callback hang_up(stop, [&] { connection->close(); });
      Client(*connection, hub_, workers_, allocate_).run();
    } catch (const LoginRefused& refusal) {
      return hub_.set_status({Status::State::kEnded, "rfb", printable(refusal.what())});
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      report_loss(error, connection != nullptr);
    }
    connection.reset();
    timer->sleep_until(Clock::now() + kRedialInterval, stop);
  }
}

void Watcher::report_loss(const std::exception& error, bool was_connected) {
  const bool malformed = dynamic_cast<const ProtocolError*>(&error) != nullptr;
  const Status status{
      Status::State::kPaused, "rfb",
      printable(fmt::format("reconnecting: {}{}", malformed ? "the server broke the protocol: " : "",
                            error.what()))};
  if (was_connected && status != hub_.status()) log_.warn("{}", status.reason);
  hub_.set_status(status);
}

}  // namespace framewire
