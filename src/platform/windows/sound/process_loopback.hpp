#pragma once

#include "listen/service.hpp"

// Captures what a process and its children play, on any output.
namespace framewire::win32 {

// Throws UsageError if this Windows lacks process loopback.
void require_process_loopback(const std::stop_token& stop);

// Throws Error.
std::unique_ptr<SoundSource> open_process_loopback(Program& program, const std::stop_token& stop);

}  // namespace framewire::win32
