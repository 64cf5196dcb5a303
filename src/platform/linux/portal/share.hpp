#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "platform/linux/common/wake_event.hpp"
#include "platform/linux/portal/ending_watcher.hpp"
#include "platform/linux/portal/stream.hpp"

namespace framewire::portal {

// A share that the user has granted, with a stream for each monitor or window. The share outlives a source
// that pauses, since starting another share may ask the user again.
class Share {
 public:
  // The maker may give null.
  using MakeReader = std::function<std::unique_ptr<DmaBufReader>()>;

  // From now on, the session's signals are handled on another thread. Throws SourceFailure.
  Share(std::shared_ptr<PortalSession> session, std::vector<GrantedStream> granted,
        std::unique_ptr<Services> services, std::shared_ptr<KeptToken> token, const MakeReader& make_reader,
        const SourceRequest& request);

  // False for the moment between the share's end and its explanation. Throws SourceFailure after that, and
  // while a service does not answer.
  bool is_live();
  // Sleeps until a stream or is_live() may have changed. False at the deadline or on a stop.
  bool wait(TimePoint deadline);
  // Ends a wait() on another thread.
  void wake() const { changed_.set(); }

  // The granted streams and the open streams are in the same order.
  const std::vector<GrantedStream>& granted() const { return granted_; }
  std::deque<Stream>& streams() { return streams_; }

  // The source has got a picture out of the share.
  void note_picture() { ending_->note_picture(); }
  bool has_shown() const { return ending_->has_shown(); }
  // Whether the share is over, and another may be started in its place.
  bool was_lost() const;

 private:
  void note_change(const Stream::State& state);

  Waiter waiter_;
  WakeEvent changed_;
  std::shared_ptr<PortalSession> session_;
  std::vector<GrantedStream> granted_;
  std::unique_ptr<Services> services_;
  std::optional<EndingWatcher> ending_;
  std::deque<Stream> streams_;
};

}  // namespace framewire::portal
