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
  void write_due();

 private:
  struct Underway {
    rfb::LookRequest request;
    Look look;
    std::optional<std::uint64_t> takes_when_done{};  // of UpdateSender::take_count()
  };

  struct Requests {
    std::optional<rfb::LookRequest> waiting;
    std::optional<Underway> underway;
  };

  // Returns whether it has answered one.
  bool write_due(Requests& requests);
  bool is_sent(Underway& underway) const;

  const ViewerContext& context_;
  std::array<Requests, 2> requests_;  // for present and for exact looks
};

}  // namespace framewire
