#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "base/bytes.hpp"
#include "encode/piece.hpp"
#include "os/workers.hpp"

namespace framewire {

// What the encoders of one feed's viewers have in common: threads, and the bytes of recent updates, so that
// viewers that are in step encode once. Thread-safe.
class SharedWork {
 public:
  // Everything that the bytes depend on.
  struct Key {
    std::uint64_t sequence = 0;
    ByteSpan settings;  // a standard encoding and its settings; empty for the private one
    int step = 0;
    std::span<const Piece> pieces;
  };

  explicit SharedWork(std::size_t lanes = Workers::default_lanes()) : workers_(lanes) {}

  std::size_t lanes() const { return workers_.lanes(); }

  // With one viewer there is nobody to keep bytes for.
  void set_viewers(int count);

  // Appends what `encode` writes, or what it wrote for another viewer with the same key.
  void append(const Key& key, ByteWriter& out, const std::function<void(ByteWriter&)>& encode);

  // Runs the task for each piece, on several threads if there is enough work to be worth waking them.
  void for_each(std::span<const Piece> pieces, const Workers::Task& task);

 private:
  struct Entry {
    bool has(const Key& key) const;
    void reset(const Key& key);

    std::uint64_t sequence = 0;
    std::vector<std::uint8_t> settings;
    int step = 0;
    std::vector<Piece> pieces;

    std::mutex mutex;
    bool done = false;
    ByteWriter bytes;
  };

  std::shared_ptr<Entry> entry_for(const Key& key);

  Workers workers_;
  std::atomic<bool> sharing_{false};
  std::mutex mutex_;
  std::vector<std::shared_ptr<Entry>> recent_;  // the oldest first
};

}  // namespace framewire
