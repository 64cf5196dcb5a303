#pragma once

#include <cstdint>

#include "framewire/feed.hpp"
#include "sound/playout_buffer.hpp"

namespace framewire::app {

// Plays a feed's sound on the default device through SDL, for as long as this object lives. Only one Speaker
// may exist at a time.
class Speaker {
 public:
  struct Stats {
    Duration buffered{};
    std::uint64_t underruns = 0;
  };

  // Throws Error.
  explicit Speaker(const Feed& feed);
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  bool is_lost() const;
  Stats stats() const;

 private:
  struct Audio {
    Audio();
    Audio(const Audio&) = delete;
    ~Audio();
  };

  // SDL calls this function on its audio thread.
  static void fill(void* speaker, std::uint8_t* bytes, int byte_count) noexcept;

  Audio audio_;
  SoundReader reader_;
  PlayoutBuffer buffer_;
  std::uint32_t device_ = 0;
};

}  // namespace framewire::app
