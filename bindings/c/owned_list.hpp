#pragma once

#include <deque>
#include <string>
#include <vector>

namespace framewire::c {

// Owns the items and texts of a C list, which holds pointers so that its items can grow.
template <typename List, typename Item>
class OwnedList : public List {
 public:
  OwnedList() : List{} {}
  OwnedList(const OwnedList&) = delete;
  OwnedList& operator=(const OwnedList&) = delete;

  const char* keep(const std::string& text) { return texts_.emplace_back(text).c_str(); }
  void append(const Item& item) {
    pointers_.push_back(&items_.emplace_back(item));
    List::items = pointers_.data();
    List::count = pointers_.size();
  }

 private:
  // A deque never moves its items.
  std::deque<std::string> texts_;
  std::deque<Item> items_;
  std::vector<const Item*> pointers_;
};

}  // namespace framewire::c
