#pragma once

#include <optional>

#include "feed/sound_mailbox.hpp"
#include "rfb/extension_messages.hpp"
#include "rfb/qemu_audio.hpp"
#include "sound/resampler.hpp"

namespace framewire {

// Sends one viewer the feed's sound while it asks for it, in our own messages or in QEMU's.
class SoundSender {
 public:
  // `wake` is called, on any thread, when there is sound to write.
  SoundSender(std::shared_ptr<Hub> hub, std::function<void()> wake)
      : hub_(std::move(hub)), wake_(std::move(wake)) {}

  void handle(const rfb::Listen& message);
  void handle(const rfb::QemuAudioSwitch& message, ByteWriter& out);
  void handle(const rfb::QemuAudioFormat& message);

  bool is_offered() const { return hub_->sound().status().offered; }
  bool listens_privately() const { return mailbox_ && !uses_qemu_audio_; }

  // For a viewer that knows our messages: writes the offer if that has changed.
  void write_offer(ByteWriter& out);
  // Writes all the sound that is waiting.
  void write_sound(ByteWriter& out);

 private:
  void set_listening(bool listening);
  void write_for_qemu(SampleSpan samples, ByteWriter& out);

  std::shared_ptr<Hub> hub_;
  std::function<void()> wake_;
  std::optional<SoundMailbox> mailbox_;
  rfb::SoundOffer told_;

  bool uses_qemu_audio_ = false;
  rfb::QemuAudioFormat qemu_format_;
  std::optional<Resampler> resampler_;
  Samples resampled_;
};

}  // namespace framewire
