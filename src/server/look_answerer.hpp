#pragma once

#include <array>
#include <optional>

#include "server/viewer.hpp"

namespace framewire {

// Answers a viewer's LookRequests. It has the feed look at the screen, and answers once the viewer has been
// sent what the feed saw. Of each kind, one look is under way at a time, and the newest request waits.
class LookAnswerer {
 public:
  explicit LookAnswerer(const ViewerContext& context) : context_(context) {}

  void handle(const rfb::LookRequest& message);
  // Call this both before and after an update is written, since a screen that keeps changing leaves nothing
  // owed only at those moments.
  void write_due(TimePoint now);
  TimePoint due() const;

 private:
  struct Underway {
    std::uint32_t id = 0;
    Look look;
    std::optional<std::uint64_t> takes_when_done{};  // of UpdateSender::take_count()
  };

  struct Requests {
    LookKind kind;
    std::optional<std::uint32_t> waiting_id{};
    std::optional<Underway> underway{};
    TimePoint next_start{};

    TimePoint start_due() const { return waiting_id && !underway ? next_start : kNever; }
  };

  void start(Requests& requests, TimePoint now) const;
  bool is_sent(Underway& underway) const;

  const ViewerContext& context_;
  std::array<Requests, 2> requests_{{{LookKind::kPresent}, {LookKind::kExact}}};
};

}  // namespace framewire
