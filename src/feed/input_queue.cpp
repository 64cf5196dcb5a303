#include "feed/input_queue.hpp"

#include <algorithm>
#include <utility>

#include "image/geometry.hpp"

namespace framewire {
namespace {

// Of several marks, places or monitors in a row only the last matters, and distances add up.
bool join(Input& last, const Input& next) {
  const auto* last_mark = std::get_if<MarkInput>(&last);
  const auto* next_mark = std::get_if<MarkInput>(&next);
  if (last_mark && next_mark && last_mark->sender == next_mark->sender) {
    last = next;
    return true;
  }
  if (last.index() == next.index() &&
      (std::holds_alternative<PointerInput>(next) || std::holds_alternative<MonitorInput>(next))) {
    last = next;
    return true;
  }
  auto* first = std::get_if<MotionInput>(&last);
  const auto* second = std::get_if<MotionInput>(&next);
  if (!first || !second) return false;
  const Point sum = first->distance + second->distance;
  if (std::max(std::abs(sum.x), std::abs(sum.y)) > InputQueue::kMaxDistancePx) return false;
  first->distance = sum;
  return true;
}

}  // namespace

bool InputQueue::push(SenderId sender, Input input) { return add(sender, {++last_turn_, std::move(input)}); }

bool InputQueue::add(SenderId sender, Entry entry) {
  std::deque<Entry>& backlog = backlogs_[sender];
  if (!backlog.empty() && join(backlog.back().input, entry.input)) return true;
  const auto is_text = [](const Entry& each) { return std::holds_alternative<ClipboardInput>(each.input); };
  if (is_text(entry) && std::cmp_greater_equal(std::ranges::count_if(backlog, is_text), kMaxWaitingTexts))
    backlog.erase(std::ranges::find_if(backlog, is_text));
  if (backlog.size() >= kMaxWaiting && !is_release(entry.input)) return false;
  backlog.push_back(std::move(entry));
  return true;
}

void InputQueue::note_departure(SenderId sender) {
  if (const auto backlog = backlogs_.extract(sender)) {
    for (Entry& entry : backlog.mapped()) add(kDeparted, std::move(entry));
  }
}

std::vector<Input> InputQueue::take() {
  std::vector<Entry> taken;
  for (auto& [sender, backlog] : backlogs_) {
    for (std::size_t count = 0; count < kInputsPerTurn && !backlog.empty(); ++count, backlog.pop_front())
      taken.push_back(std::move(backlog.front()));
  }
  std::erase_if(backlogs_, [](const auto& each) { return each.second.empty(); });
  std::ranges::sort(taken, {}, &Entry::turn);
  std::vector<Input> inputs;
  inputs.reserve(taken.size());
  for (Entry& entry : taken) inputs.push_back(std::move(entry.input));
  return inputs;
}

void InputQueue::discard(SenderId sender) {
  const auto found = backlogs_.find(sender);
  if (found == backlogs_.end()) return;
  std::erase_if(found->second, [](const Entry& entry) { return !is_release(entry.input); });
  if (found->second.empty()) backlogs_.erase(found);
}

std::size_t InputQueue::count_of(SenderId sender) const {
  const auto found = backlogs_.find(sender);
  return found == backlogs_.end() ? 0 : found->second.size();
}

}  // namespace framewire
