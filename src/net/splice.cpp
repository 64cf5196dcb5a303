#include "net/splice.hpp"

#include <cassert>
#include <condition_variable>
#include <future>
#include <mutex>
#include <vector>

namespace framewire::net {
namespace {

constexpr std::size_t kSpliceBufferBytes = 64 * 1024;

// Only one thread may read and write a connection. So each side has a thread of its own, which hands the
// bytes that it reads to the other side's thread.
class Splice {
 public:
  struct Side {
    Connection& connection;
    std::vector<std::uint8_t> unwritten{};  // what the other side has read
  };

  void serve(Side& own, Side& other) {
    try {
      pass_bytes(own, other);
    } catch (const ConnectionClosed&) {
      // A closed connection is the normal end of a side.
    } catch (const std::exception&) {
      end(other);
      throw;
    }
    end(other);
  }

 private:
  void pass_bytes(Side& own, Side& other) {
    std::vector<std::uint8_t> outgoing;
    std::vector<std::uint8_t> incoming(kSpliceBufferBytes);
    // A peer that has stopped reading may have sent more before it left. Those bytes are still passed on.
    bool peer_reads = true;
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return ended_ || !own.unwritten.empty() || other.unwritten.empty(); });
      outgoing.clear();
      outgoing.swap(own.unwritten);
      const bool is_last = ended_;
      const bool has_room = other.unwritten.empty();
      changed_.notify_all();
      lock.unlock();

      peer_reads = peer_reads && try_write(own.connection, outgoing);
      if (is_last) return;
      if (!has_room) continue;
      const std::size_t count = own.connection.read_some(incoming, peer_reads ? kNever : TimePoint{});
      if (count == 0 && !peer_reads) return;
      if (count > 0) hand_over(ByteSpan(incoming).first(count), other);
    }
  }

  static bool try_write(Connection& connection, ByteSpan bytes) try {
    connection.write(bytes);
    return true;
  } catch (const ConnectionClosed&) {
    return false;
  }

  void hand_over(ByteSpan bytes, Side& to) {
    const std::lock_guard lock(mutex_);
    to.unwritten.assign(bytes.begin(), bytes.end());
    changed_.notify_all();
    to.connection.wake();
  }

  void end(Side& other) {
    const std::lock_guard lock(mutex_);
    ended_ = true;
    changed_.notify_all();
    other.connection.wake();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool ended_ = false;
};

}  // namespace

void splice(Connection& first, Connection& second) {
  assert(&first != &second);
  Splice both;
  Splice::Side first_side{first};
  Splice::Side second_side{second};
  auto second_thread = std::async(std::launch::async, [&] { both.serve(second_side, first_side); });
  both.serve(first_side, second_side);
  second_thread.get();
}

}  // namespace framewire::net
