#include "server/sound_sender.hpp"

#include <algorithm>

namespace framewire {
namespace {

rfb::Sound sound_message_of(const SoundBlock& block, TimePoint now) {
  const std::int64_t age_us = std::clamp<std::int64_t>((now - block.time) / 1us, INT32_MIN, INT32_MAX);
  return {.sent_us = static_cast<std::uint64_t>(now.time_since_epoch() / 1us),
          .age_us = static_cast<std::int32_t>(age_us),
          .sample_count = static_cast<std::uint16_t>(block.samples.size()),
          .pcm = is_silence(block.samples) ? ByteSpan{} : bytes_of(block.samples)};
}

}  // namespace

void SoundSender::handle(const rfb::Listen& message) {
  uses_qemu_audio_ = false;
  set_listening(message.on);
}

void SoundSender::handle(const rfb::QemuAudioSwitch& message, ByteWriter& out) {
  uses_qemu_audio_ = true;
  set_listening(message.on);
  rfb::write_qemu_audio_state(message.on, out);
}

void SoundSender::handle(const rfb::QemuAudioFormat& message) {
  qemu_format_ = message;
  resampler_.reset();
}

void SoundSender::set_listening(bool listening) {
  if (!listening) mailbox_.reset();
  if (listening && !mailbox_) mailbox_.emplace(hub_, SoundMailbox::Options{.on_ready = wake_});
}

// The problem itself may name the sender's devices, so a viewer learns only that there is one.
void SoundSender::write_offer(ByteWriter& out) {
  const SoundStatus status = hub_->sound().status();
  const rfb::SoundOffer offer{.offered = status.offered, .lacks_device = !status.problem.empty()};
  if (offer == told_) return;
  told_ = offer;
  rfb::write_extension(offer, out);
}

void SoundSender::write_sound(ByteWriter& out) {
  if (!mailbox_) return;
  while (const auto block = mailbox_->take()) {
    if (uses_qemu_audio_) {
      write_for_qemu(block->samples, out);
    } else {
      rfb::write_extension(sound_message_of(*block, Clock::now()), out);
    }
  }
}

void SoundSender::write_for_qemu(SampleSpan samples, ByteWriter& out) {
  if (qemu_format_.rate_hz == kSoundRateHz) return rfb::write_qemu_audio(samples, qemu_format_, out);
  if (!resampler_) resampler_.emplace(qemu_format_.rate_hz);
  resampled_.clear();
  resampler_->resample(samples, resampled_);
  rfb::write_qemu_audio(resampled_, qemu_format_, out);
}

}  // namespace framewire
