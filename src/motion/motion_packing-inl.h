// Packs a strip's entries into bytes, and unpacks them. motion.cpp includes this file in each SIMD target's
// namespace.

// Each entry is eight signed bytes.
struct alignas(64) Entries {
  std::uint64_t at[kStripEntries + 8];  // a vector's worth spare, so that loops need no tail
};

using Words = hn::CappedTag<std::uint64_t, 8>;
using Bytes = hn::Repartition<std::uint8_t, Words>;
using SignedBytes = hn::Repartition<std::int8_t, Words>;
constexpr std::size_t kWordLanes = hn::MaxLanes(Words());

#if HWY_TARGET == HWY_WASM && HWY_MAJOR == 1 && HWY_MINOR == 0
// This version of Highway cannot shift each lane by a count of its own in WebAssembly.
HWY_INLINE hn::Vec<Words> operator<<(hn::Vec<Words> bits, hn::Vec<Words> counts) {
  return {v128_t(__u64x2(bits.raw) << __u64x2(counts.raw))};
}
HWY_INLINE hn::Vec<Words> operator>>(hn::Vec<Words> bits, hn::Vec<Words> counts) {
  return {v128_t(__u64x2(bits.raw) >> __u64x2(counts.raw))};
}
#endif

// The low half of each field of 16, 32 and 64 bits.
constexpr std::uint64_t kLowHalves[3] = {0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff};

// 0, -1, 1, -2... become 0, 1, 2, 3..., so that small values have few bits.
HWY_INLINE hn::Vec<Words> fold_signs(hn::Vec<Words> entries) {
  const SignedBytes d;
  const auto values = hn::BitCast(d, entries);
  return hn::BitCast(Words(), hn::Xor(values + values, hn::VecFromMask(d, values < hn::Zero(d))));
}

HWY_INLINE hn::Vec<Words> unfold_signs(hn::Vec<Words> entries) {
  const Bytes d;
  const auto folded = hn::BitCast(d, entries);
  return hn::BitCast(Words(),
                     hn::Xor(hn::ShiftRight<1>(folded), hn::Zero(d) - hn::And(folded, hn::Set(d, 1))));
}

// Closes the gaps between the eight values of each entry, and stores each entry's code and its length in
// bytes.
HWY_INLINE void squeeze(std::uint64_t* entries, std::uint64_t* codes, std::uint64_t* lengths) {
  alignas(16) static constexpr std::uint8_t kLowWidth[16] = {0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4};
  alignas(16) static constexpr std::uint8_t kHighWidth[16] = {0, 5, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8};
  const Words d;
  const Bytes bytes;
  auto bits = fold_signs(hn::Load(d, entries));
  auto any = hn::Or(bits, hn::ShiftRight<32>(bits));
  any = hn::Or(any, hn::ShiftRight<16>(any));
  any = hn::And(hn::Or(any, hn::ShiftRight<8>(any)), hn::Set(d, 255));
  const auto low = hn::TableLookupBytes(hn::LoadDup128(bytes, kLowWidth),
                                        hn::BitCast(bytes, hn::And(any, hn::Set(d, 15))));
  const auto high =
      hn::TableLookupBytes(hn::LoadDup128(bytes, kHighWidth),
                           hn::BitCast(bytes, hn::ShiftRight<4>(hn::And(any, hn::Set(d, 0xf0)))));
  auto width = hn::BitCast(d, hn::Max(low, high));

  const auto ones = any == hn::Set(d, 2);
  hn::Store(hn::IfThenElse(ones, hn::Set(d, kPositiveOnes), width), d, codes);
  bits = hn::IfThenElse(ones, hn::ShiftRight<1>(bits), bits);
  width = hn::IfThenElse(ones, hn::Set(d, 1), width);
  hn::Store(width, d, lengths);

  auto gap = hn::Set(d, 8) - width;
  for (const std::uint64_t halves : kLowHalves) {
    const auto mask = hn::Set(d, halves);
    bits = hn::Or(hn::And(mask, bits), hn::AndNot(mask, bits) >> gap);
    gap = gap + gap;
  }
  hn::Store(bits, d, entries);
}

// Reverses squeeze(). The bytes beyond each entry's length may hold anything.
HWY_INLINE void spread(std::uint64_t* entries, const std::uint64_t* codes) {
  const Words d;
  const auto code = hn::Load(d, codes);
  const auto ones = code == hn::Set(d, kPositiveOnes);
  const auto width = hn::IfThenElse(ones, hn::Set(d, 1), code);

  auto bits = hn::Load(d, entries);
  const auto halve = [&](std::uint64_t starts, auto kept_bits, int field_bits) HWY_ATTR {
    const auto mask = (hn::Set(d, starts) << kept_bits) - hn::Set(d, starts);
    bits = hn::Or(hn::And(bits, mask), hn::ShiftLeftSame(hn::And(bits >> kept_bits, mask), field_bits));
  };
  halve(0x0000000000000001, hn::ShiftLeft<2>(width), 32);
  halve(0x0000000100000001, hn::ShiftLeft<1>(width), 16);
  halve(0x0001000100010001, width, 8);
  hn::Store(hn::IfThenElse(ones, bits, unfold_signs(bits)), d, entries);
}

// Writes up to 8 bytes beyond the end that it returns.
HWY_INLINE std::uint8_t* write_entries(const Entries& entries, std::uint8_t* HWY_RESTRICT out) {
  const Words d;
  Entries kept, codes, lengths;  // NOLINT(*-member-init): filled as far as they are used
  std::size_t count = 0;
  std::size_t present_bytes = 0;
  for (std::size_t word = 0; word < kStripEntries / 64; ++word) {
    std::uint64_t absent = 0;
    for (std::size_t i = 0; i < 64; i += kWordLanes) {
      std::uint8_t bits[8];
      hn::StoreMaskBits(d, hn::Load(d, entries.at + 64 * word + i) == hn::Zero(d), bits);
      absent |= std::uint64_t{bits[0]} << i;
    }
    const std::uint64_t present = ~absent;
    std::memcpy(out + 1 + 8 * word, &present, 8);
    if (present != 0) present_bytes = 8 * word + 8 - hwy::Num0BitsAboveMS1Bit_Nonzero64(present) / 8;
    for (std::uint64_t left = present; left != 0; left &= left - 1) {
      kept.at[count++] = entries.at[64 * word + hwy::Num0BitsBelowLS1Bit_Nonzero64(left)];
    }
  }
  out[0] = static_cast<std::uint8_t>(present_bytes);

  // Zero entries after the last one fill up its vector and its pair of codes. They have no length.
  hn::StoreU(hn::Zero(d), d, kept.at + count);
  for (std::size_t i = 0; i < count; i += kWordLanes) squeeze(kept.at + i, codes.at + i, lengths.at + i);

  std::uint8_t* pairs = out + 1 + present_bytes;
  std::uint8_t* values = pairs + (count + 1) / 2;
  for (std::size_t i = 0; i < count; i += 2) {
    *pairs++ = static_cast<std::uint8_t>(codes.at[i] | codes.at[i + 1] << 4);
    for (const std::size_t n : {i, i + 1}) {
      std::memcpy(values, &kept.at[n], 8);
      values += lengths.at[n];
    }
  }
  return values;
}

// Reads up to kMaxStripBytes + 8 bytes, whatever they are; the caller checks the end that it returns.
HWY_INLINE const std::uint8_t* read_entries(const std::uint8_t* in, Entries& entries) {
  const std::size_t present_bytes = *in++;
  if (present_bytes > kStripEntries / 8) throw ProtocolError("a motion piece has too many entries");
  std::uint64_t present[kStripEntries / 64];
  std::memcpy(present, in, sizeof present);
  std::size_t count = 0;
  for (std::size_t word = 0; word < std::size(present); ++word) {
    const std::size_t used = present_bytes - std::min(present_bytes, 8 * word);
    present[word] &= used >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * used) - 1;
    count += hwy::PopCount(present[word]);
  }

  static constexpr std::uint8_t kLength[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 1};
  Entries kept, codes;  // NOLINT(*-member-init): filled as far as they are used
  const std::uint8_t* pairs = in + present_bytes;
  const std::uint8_t* values = pairs + (count + 1) / 2;
  unsigned seen_codes = 0;
  const auto take = [&](std::size_t n, unsigned code) {
    codes.at[n] = code;
    seen_codes |= 1U << code;
    std::memcpy(&kept.at[n], values, 8);
    values += kLength[code];
  };
  for (std::size_t pair = 0; pair < count / 2; ++pair) {
    const unsigned both = pairs[pair];
    take(2 * pair, both & 15);
    take(2 * pair + 1, both >> 4);
  }
  if (count % 2 != 0) take(count - 1, pairs[count / 2] & 15);
  if ((seen_codes & ~0x3feU) != 0) throw ProtocolError("a motion piece has an unknown width");

  const Words d;
  hn::StoreU(hn::Zero(d), d, kept.at + count);
  hn::StoreU(hn::Zero(d), d, codes.at + count);
  for (std::size_t i = 0; i < count; i += kWordLanes) spread(kept.at + i, codes.at + i);

  for (std::size_t i = 0; i < kStripEntries; i += kWordLanes) hn::Store(hn::Zero(d), d, entries.at + i);
  const std::uint64_t* next = kept.at;
  for (std::size_t word = 0; word < std::size(present); ++word) {
    for (std::uint64_t left = present[word]; left != 0; left &= left - 1) {
      entries.at[64 * word + hwy::Num0BitsBelowLS1Bit_Nonzero64(left)] = *next++;
    }
  }
  return values;
}
