#pragma once

#include <optional>
#include <variant>

#include "sound/samples.hpp"

// QEMU's extension for sound, which some standard viewers know.
namespace framewire::rfb {

struct QemuAudioSwitch {
  bool on = false;
};

// The samples that a viewer asks for. The defaults are QEMU's.
struct QemuAudioFormat {
  int sample_bytes = 2;
  bool is_signed = true;
  int channels = 2;
  int rate_hz = 44100;
};

// How many bytes the viewer's message at the front needs, as far as the bytes that have arrived tell.
std::size_t qemu_message_bytes(ByteSpan front);
// Reads what follows the message type. Throws ProtocolError.
std::variant<QemuAudioSwitch, QemuAudioFormat> read_qemu_message(ByteReader in);

void write(const QemuAudioSwitch& message, ByteWriter& out);
void write(const QemuAudioFormat& message, ByteWriter& out);

// Writes the server's answer to a QemuAudioSwitch.
void write_qemu_audio_state(bool on, ByteWriter& out);
// The samples must have the format's rate already.
void write_qemu_audio(SampleSpan samples, const QemuAudioFormat& format, ByteWriter& out);

}  // namespace framewire::rfb
