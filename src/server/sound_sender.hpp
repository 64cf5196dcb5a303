#pragma once

#include <functional>
#include <optional>

#include "feed/sound_mailbox.hpp"
#include "server/outbox.hpp"

namespace framewire {

// Moves the feed's sound into one viewer's sound lane while the viewer listens. While the lane has no room,
// the sound waits in a mailbox that drops the oldest, so a viewer that stalls costs two seconds of sound.
class SoundSender {
 public:
  using WriteBlock = std::function<void(const SoundBlock&, ByteWriter&)>;

  // `wake` is called, on any thread, when there is sound to write.
  SoundSender(std::shared_ptr<Hub> hub, Outbox& outbox, std::function<void()> wake)
      : hub_(std::move(hub)), outbox_(outbox), wake_(std::move(wake)) {}

  void set_listening(bool listening);
  void write_due(const WriteBlock& write_block);
  // At once if write_due() has left sound that it could write now. Otherwise `wake` tells of new sound.
  TimePoint due() const;

 private:
  std::shared_ptr<Hub> hub_;
  Outbox& outbox_;
  std::function<void()> wake_;
  std::optional<SoundMailbox> mailbox_;
  bool may_have_more_ = false;
};

}  // namespace framewire
