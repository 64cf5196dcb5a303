#pragma once

#include <cstdint>

namespace framewire {

// A look is the producer's check that its newest picture shows the screen as it is now. A consumer asks for
// one when it cannot wait for the next change, or must know that there has been none.
enum class LookKind : std::uint8_t {
  kPresent,
  kExact,  // The picture must also be free of lossy pixels, which only a receiver's can have.
};

// A viewer's look takes a turn of the feed's rate, so that no viewer can make the host work faster. The
// program's own look does not wait.
enum class LookPace : std::uint8_t { kInTurn, kAtOnce };

// Each kind of look is numbered from 1. A look that is done stands for all earlier ones of its kind.
struct Look {
  LookKind kind = LookKind::kPresent;
  std::uint64_t number = 0;
};

// For each kind, the number of the last look that was asked for, or of the last that is done.
struct LookNumbers {
  std::uint64_t& of(LookKind kind) { return kind == LookKind::kExact ? exact : present; }
  std::uint64_t of(LookKind kind) const { return kind == LookKind::kExact ? exact : present; }

  std::uint64_t present = 0;
  std::uint64_t exact = 0;

  friend bool operator==(const LookNumbers&, const LookNumbers&) = default;
};

// The looks of one feed. The lock of its PictureHub guards it.
struct Looks {
  bool is_any_wanted() const { return asked != done; }
  bool is_any_wanted_at_once() const { return !is_done(last_at_once); }
  bool is_done(Look look) const { return done.of(look.kind) >= look.number; }

  // A producer that is given its pictures has nothing to look at, so each look is done at once.
  bool are_expected = false;
  LookNumbers asked;
  LookNumbers done;
  Look last_at_once;
};

}  // namespace framewire
