#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "capture/backend.hpp"
#include "capture/portal/services.hpp"
#include "capture/portal/session.hpp"
#include "capture/portal/stream.hpp"

namespace framewire::portal {

// A share that the user has granted, and how it ends. It outlives a source that pauses, since a restore token
// does not promise the same picture: a desktop may restore whichever window has the most similar title.
class Share {
 public:
  // `reader` may be null. Throws SourceFailure.
  Share(std::shared_ptr<Session> session, std::uint32_t node, std::unique_ptr<Services> services,
        std::unique_ptr<DmaBufReader> reader, const SourceRequest& request);

  // As Stream::visit(). Throws SourceFailure while a service does not answer, and once the share is over.
  void visit(const std::function<void(Stream::State&)>& visitor);
  // Sleeps until it is time for another visit. False at the deadline or on a stop.
  bool wait(TimePoint deadline);

  void set_active(bool active);
  bool is_active() const { return active_; }
  void renegotiate() { stream_.renegotiate(); }
  void give_up_dma_buf(const std::string& reason) { stream_.give_up_dma_buf(reason); }

  // The source has got a picture out of it.
  void note_picture() { has_shown_ = true; }
  Session& session() { return *session_; }
  bool has_shown() const { return has_shown_; }
  // Whether it is over, and another may be started in its place.
  bool was_lost() const { return ending_ && ending_->kind() == SourceFailure::Kind::kLost; }

 private:
  SourceFailure explain_ending();

  Log log_;
  bool is_window_;
  Waiter waiter_;
  std::shared_ptr<Session> session_;
  std::unique_ptr<Services> services_;
  // A service that dies later, while nobody is watching, must not pass for the cause.
  std::atomic<bool> services_outlived_stream_ = false;
  Stream stream_;
  bool active_ = true;
  bool has_shown_ = false;
  bool has_told_of_fallback_ = false;
  std::optional<SourceFailure> ending_;
};

}  // namespace framewire::portal
