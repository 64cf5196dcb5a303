#include "feed/key_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>

#include "base/keysyms.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "framewire/error.hpp"

namespace framewire {
namespace {

constexpr std::size_t kMaxCombinationBytes = 200;
constexpr std::size_t kMaxKeysInCombination = 8;

struct NamedKey {
  std::string_view names;  // each between spaces
  Key key;
};

// The names are those of xdotool, PyAutoGUI and browsers, which are what people and models write. A lock has
// an effect only if it is pressed by its place.
constexpr auto kNamedKeys = std::to_array<NamedKey>({
    {" ctrl control ctrlleft controlleft controll strg ", {.keysym = kControlKeysym}},
    {" ctrlright controlright controlr ", {.keysym = 0xffe4}},
    {" shift shiftleft shiftl ", {.keysym = kShiftKeysym}},
    {" shiftright shiftr ", {.keysym = kRightShiftKeysym}},
    {" alt altleft altl option ", {.keysym = kAltKeysym}},
    {" altright altr ", {.keysym = kRightAltKeysym}},
    {" altgr ", {.keysym = 0xfe03}},
    {" super superl win winleft windows meta cmd command ", {.keysym = kSuperKeysym}},
    {" enter return ", {.keysym = kReturnKeysym}},
    {" kpenter ", {.keysym = 0xff8d}},
    {" tab ", {.keysym = kTabKeysym}},
    {" space spacebar ", {.keysym = ' '}},
    {" backspace ", {.keysym = kBackspaceKeysym}},
    {" delete del ", {.keysym = kDeleteKeysym}},
    {" insert ins ", {.keysym = 0xff63}},
    {" escape esc ", {.keysym = kEscapeKeysym}},
    {" home ", {.keysym = 0xff50}},
    {" left arrowleft ", {.keysym = 0xff51}},
    {" up arrowup ", {.keysym = 0xff52}},
    {" right arrowright ", {.keysym = 0xff53}},
    {" down arrowdown ", {.keysym = 0xff54}},
    {" pageup pgup prior ", {.keysym = 0xff55}},
    {" pagedown pgdn next ", {.keysym = 0xff56}},
    {" end ", {.keysym = 0xff57}},
    {" print printscreen ", {.keysym = kPrintKeysym}},
    {" pause ", {.keysym = 0xff13}},
    {" menu contextmenu apps ", {.keysym = 0xff67}},
    {" capslock ", {.scan_code = 0x3a}},
    {" numlock ", {.scan_code = 0x45}},
    {" scrolllock ", {.scan_code = 0x46}},
    {" plus ", {.keysym = '+'}},
    {" minus ", {.keysym = '-'}},
    {" equal ", {.keysym = '='}},
    {" comma ", {.keysym = ','}},
    {" period ", {.keysym = '.'}},
    {" slash ", {.keysym = '/'}},
    {" backslash ", {.keysym = '\\'}},
});

std::u32string characters_of(std::string_view text) {
  if (valid_utf8(text).size() != text.size()) throw UsageError("the text is not valid UTF-8");
  return code_points_of(text);
}

Key key_for_character(char32_t character) {
  const bool is_control = character < ' ' || (character >= 0x7f && character < 0xa0);
  if (is_control && character != '\n' && character != '\t') {
    throw UsageError(
        fmt::format("no key types the control character U+{:04X}: press a key by its name instead",
                    static_cast<std::uint32_t>(character)));
  }
  return {.keysym = keysym_of(character)};
}

Key key_for_name(const std::string& written) {
  if (const std::u32string characters = characters_of(written); characters.size() == 1)
    return key_for_character(characters.front());
  std::string name = lowercase(written);
  std::erase_if(name, boost::is_any_of("_- "));
  const auto has_name = [word = ' ' + name + ' '](const NamedKey& each) {
    return each.names.find(word) != std::string_view::npos;
  };
  if (const auto found = std::ranges::find_if(kNamedKeys, has_name); found != kNamedKeys.end())
    return found->key;
  const int number = name.starts_with('f') ? parse_integer<int>(name.substr(1)).value_or(0) : 0;
  if (number >= 1 && number <= 12) return {.keysym = kF1Keysym + static_cast<std::uint32_t>(number) - 1};
  throw UsageError(fmt::format(
      "there is no key called '{}': give one character or a name such as enter, and join keys as in ctrl+s",
      printable(written)));
}

// A plus sign where a name must begin is that key itself.
std::vector<std::string> names_in(std::string_view combination) {
  if (combination.size() == 1) return {std::string(combination)};
  std::vector<std::string> names(1);
  for (const char each : combination) {
    if (each == '+' && !names.back().empty()) {
      names.emplace_back();
    } else if (each != ' ' || !names.back().empty()) {
      names.back() += each;
    }
  }
  for (std::string& name : names) boost::trim_right_if(name, boost::is_any_of(" "));
  return names;
}

// A keysym tells what is to be typed, so the desktop would lift Shift for "a" and press it for "A". People
// write Ctrl+S for a shortcut that has no Shift.
Key beside_other_keys(Key key, bool has_shift) {
  constexpr std::uint32_t kLowerCaseBit = 0x20;
  constexpr std::uint8_t kScanCodeOfOne = 0x02;
  const std::uint32_t lower = key.keysym | kLowerCaseBit;
  if (lower >= 'a' && lower <= 'z') return {.keysym = has_shift ? lower - kLowerCaseBit : lower};
  const bool is_character = key.keysym > ' ' && (key.keysym <= 0xff || key.keysym > 0xffff);
  if (!has_shift || !is_character) return key;
  if (key.keysym >= '0' && key.keysym <= '9')
    return {.scan_code = static_cast<std::uint8_t>(kScanCodeOfOne + (key.keysym - '0' + 9) % 10)};
  throw UsageError(
      "what Shift makes of that key depends on the layout: leave Shift out, and give the "
      "character that it would type, as in ctrl+?");
}

}  // namespace

std::vector<Key> keys_for_text(std::string_view text) {
  std::vector<Key> keys;
  char32_t before = 0;
  for (const char32_t character : characters_of(text)) {
    if (character != '\n' || before != '\r')
      keys.push_back(key_for_character(character == '\r' ? '\n' : character));
    before = character;
  }
  return keys;
}

std::vector<Key> keys_for_combination(std::string_view combination) {
  const std::vector<std::string> names = names_in(combination.substr(0, kMaxCombinationBytes));
  if (combination.size() > kMaxCombinationBytes || names.size() > kMaxKeysInCombination) {
    throw UsageError(
        fmt::format("a combination has at most {} keys: type a text instead", kMaxKeysInCombination));
  }
  std::vector<Key> keys(names.size());
  std::ranges::transform(names, keys.begin(), key_for_name);
  if (keys.size() == 1) return keys;
  const bool has_shift = std::ranges::any_of(
      keys, [](Key key) { return key.keysym == kShiftKeysym || key.keysym == kRightShiftKeysym; });
  for (Key& key : keys) key = beside_other_keys(key, has_shift);
  return keys;
}

}  // namespace framewire
