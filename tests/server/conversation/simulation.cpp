#include "server/conversation/simulation.hpp"

#include <algorithm>

namespace framewire::test {
namespace {

Conversation::Options with_wake(Conversation::Options options, bool& is_woken) {
  options.wake = [&is_woken] { is_woken = true; };
  return options;
}

}  // namespace

SimulatedConnection::SimulatedConnection(const std::shared_ptr<Hub>& hub, SessionGroup& group,
                                         Conversation::Options options)
    : conversation_(hub, group, with_wake(std::move(options), is_woken_), now_) {}

// The conversation runs only when a Session's wait would end, so a missing wake or deadline shows as silence.
TimePoint SimulatedConnection::run_due() {
  constexpr int kMostTurnsInNoTime = 1000;
  const auto transmit = [this](ByteSpan bytes) {
    const TimePoint start = transfers_.empty() ? now_ : std::max(now_, transfers_.back().arrival);
    transfers_.push_back({start + from_seconds(static_cast<double>(bytes.size()) / link_bytes_per_second_),
                          {bytes.begin(), bytes.end()}});
    unread_bytes_ += bytes.size();
  };
  for (int turn = 0; std::exchange(is_woken_, false) || due_ <= now_; ++turn) {
    if (turn == kMostTurnsInNoTime) throw Error("the conversation never sleeps");
    conversation_.set_socket_full(unread_bytes_ > socket_bytes_);
    conversation_.write_due(now_);
    conversation_.send(now_, transmit);
    conversation_.set_socket_full(unread_bytes_ > socket_bytes_);
    due_ = conversation_.prepare_to_wait(now_);
  }
  return due_;
}

std::size_t SimulatedConnection::read_some(std::span<std::uint8_t> buffer, TimePoint /*deadline*/) {
  const TimePoint limit = read_until_ == kNever ? now_ + 1min : read_until_;
  while (true) {
    const TimePoint due = run_due();
    const TimePoint arrival = transfers_.empty() ? kNever : transfers_.front().arrival;
    if (arrival <= now_) break;
    if (now_ >= limit && read_until_ == kNever) throw net::ConnectionClosed("nothing came for a minute");
    if (now_ >= limit) return 0;
    now_ = std::min({due, arrival, limit});
  }

  Transfer& first = transfers_.front();
  const std::size_t count = std::min(buffer.size(), first.bytes.size() - first.read_bytes);
  std::ranges::copy(ByteSpan(first.bytes).subspan(first.read_bytes, count), buffer.begin());
  first.read_bytes += count;
  if (first.read_bytes == first.bytes.size()) transfers_.pop_front();
  const bool was_full = unread_bytes_ > socket_bytes_;
  unread_bytes_ -= count;
  is_woken_ = is_woken_ || (was_full && unread_bytes_ <= socket_bytes_);
  return count;
}

void SimulatedConnection::write(ByteSpan data) {
  while (!data.empty()) {
    const std::span<std::uint8_t> room = conversation_.room();
    const std::size_t count = std::min(room.size(), data.size());
    std::ranges::copy(data.first(count), room.begin());
    data = data.subspan(count);
    conversation_.receive(count, now_);
    is_woken_ = true;
    run_due();
  }
}

void SimulatedConnection::pass(Duration time) {
  const TimePoint end = now_ + time;
  for (TimePoint due = run_due(); now_ < end; due = run_due()) now_ = std::min(due, end);
}

std::unique_ptr<SimulatedConnection> SimulatedServer::connect() {
  Conversation::Options options{.quality = quality};
  if (gives_control_) options.control.emplace();
  return std::make_unique<SimulatedConnection>(hub_of(canvas), group_, options);
}

}  // namespace framewire::test
