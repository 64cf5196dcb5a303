#include "access/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/unicode.hpp"
#include "base/waiting.hpp"
#include "framewire/error.hpp"

namespace framewire::access {
namespace {

using Request = Seat::Request;

std::string label_of(const Visitor& visitor) {
  return fmt::format("{} (\"{}\")", visitor.peer, visitor.name);
}

std::string_view wish_of(const Visitor& visitor, bool is_in) {
  if (visitor.wants_control)
    return visitor.wants_pairing ? "for control, and to be remembered" : "for control";
  if (!visitor.wants_pairing) return "to watch";
  return is_in ? "to be remembered" : "to watch, and to be remembered";
}

Error injected_answer() {
  return {
      ErrorCode::kInjectedAnswer,
      "a viewer has just typed or clicked, so this answer may not be the host's: answer again in a moment, "
      "or pause the share first"};
}

}  // namespace

Roster::Roster(Options options)
    : options_(std::move(options)), timekeeper_([this](const std::stop_token& stop) { keep_time(stop); }) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [identity, device] : guests_file_.load(options_.timeouts.absence)) {
    guests_.push_back(
        {identity, {.id = std::to_string(++last_id_), .name = device.name, .control = device.control}});
  }
  // The timekeeper has to see the guests, and an outdated file must not be taken for new later on.
  ++change_count_;
  changed_.notify_all();
  store_guests();
}

Standing Roster::standing_of(const std::string& identity) {
  const std::scoped_lock lock(mutex_);
  follow_devices_file();
  drop_long_absent();
  const bool is_barred = barred_.contains(identity);
  const bool is_paired = devices_.contains(identity);
  return {.is_known = !is_barred && (is_paired || guest_of(identity) != nullptr),
          .is_paired = is_paired,
          .was_sent_away = is_barred,
          .takes_requests = options_.takes_requests};
}

// Each seat is declared before the lock, since its destructor takes the lock too.
std::unique_ptr<Seat> Roster::enter(Visitor visitor, Seat::Hooks hooks, Ticket ticket) {
  auto seat = std::make_unique<Seat>(*this, std::move(visitor), std::move(hooks));
  const std::scoped_lock lock(mutex_);
  const Visitor& who = seat->visitor_;
  const auto paired = devices_.find(who.identity);
  const bool gains = paired == devices_.end() || (ticket.control && !paired->second.control);
  try {
    if (ticket.may_pair && who.wants_pairing && gains) pair(who.identity, who.name, ticket.control);
  } catch (const Error& error) {
    options_.log.warn("{} is not paired: {}", label_of(who), error.what());
  }
  seat->has_given_password_ = true;
  add(*seat, ticket.control, /*is_by_password=*/true);
  return seat;
}

std::unique_ptr<Seat> Roster::enter_known(Visitor visitor, Seat::Hooks hooks) {
  auto seat = std::make_unique<Seat>(*this, std::move(visitor), std::move(hooks));
  const std::scoped_lock lock(mutex_);
  // A viewer may have waited since it learnt its standing.
  follow_devices_file();
  drop_long_absent();
  const std::string& identity = seat->visitor_.identity;
  const Guest* guest = guest_of(identity);
  if (barred_.contains(identity) || (!guest && !devices_.contains(identity))) return nullptr;
  add(*seat, guest ? guest->info.control : devices_.at(identity).control, guest && guest->has_only_password);
  return seat;
}

std::unique_ptr<Seat> Roster::ask(Visitor visitor, Seat::Hooks hooks) {
  auto seat = std::make_unique<Seat>(*this, std::move(visitor), std::move(hooks));
  const std::scoped_lock lock(mutex_);
  seat->visitor_.wants_control &= options_.offers_control;
  if (!open_request(*seat)) return nullptr;
  seats_.push_back(seat.get());
  return seat;
}

void Roster::add(Seat& seat, bool control, bool is_by_password) {
  seats_.push_back(&seat);
  seat.may_ask_ = options_.takes_requests && log_in_limit_.admit(seat.visitor_.host, Clock::now());
  let_in(seat, control, is_by_password);
  Visitor& visitor = seat.visitor_;
  visitor.wants_control &= seat.state_.may_ask_for_control;
  visitor.wants_pairing &= !seat.state_.is_paired;
  if ((visitor.wants_control || visitor.wants_pairing) && !open_request(seat))
    seat.state_.request = Request::kRefused;
}

void Roster::let_in(Seat& seat, bool control, bool is_by_password) {
  const Visitor& visitor = seat.visitor_;
  Guest* guest = guest_of(visitor.identity);
  // A device's connections share its id, so that it cannot dodge the host by reconnecting. One that gives a
  // password beside them stands by itself, as it would under a new key.
  const bool has_id_of_device = guest && (!seat.has_given_password_ || is_absent(*guest));
  if (seat.id_.empty()) seat.id_ = has_id_of_device ? guest->info.id : std::to_string(++last_id_);
  Seat::State& state = seat.state_;
  state.is_in = true;
  state.control = control && options_.offers_control;
  state.is_paired = devices_.contains(visitor.identity);
  state.may_ask_for_control =
      options_.offers_control && seat.may_ask_ && !state.control && !visitor.identity.empty();
  tell(seat);
  if (visitor.identity.empty()) return;

  // A password takes nothing away from what the device's other connections have.
  const bool keeps_control = is_by_password && guest && guest->info.control;
  Guest entry{visitor.identity,
              {guest ? guest->info.id : seat.id_, visitor.name, visitor.peer, state.control || keeps_control,
               state.is_paired},
              is_by_password && (!guest || guest->has_only_password)};
  guests_.remove_if([&](const Guest& each) { return &each == guest; });
  guests_.push_back(std::move(entry));
  barred_.erase(visitor.identity);
  store_guests();
  if (guests_.size() <= kMostGuests) return;
  const auto oldest = std::ranges::find_if(guests_, [this](const Guest& each) { return may_drop(each); });
  if (oldest != guests_.end()) guests_.erase(oldest);
}

void Roster::remove(Seat& seat) {
  const std::scoped_lock lock(mutex_);
  if (std::erase(seats_, &seat) > 0) announce_change();
}

Seat::State Roster::state_of(const Seat& seat) const {
  const std::scoped_lock lock(mutex_);
  return seat.state_;
}

void Roster::ask_for_control(Seat& seat) {
  const std::scoped_lock lock(mutex_);
  if (!seat.state_.is_in || !seat.state_.may_ask_for_control) return;
  if (seat.is_asking() && seat.visitor_.wants_control) return;
  // A request to be remembered gives way to one for both.
  seat.visitor_.wants_pairing &= seat.is_asking();
  seat.visitor_.wants_control = true;
  seat.state_.request = Request::kRefused;
  open_request(seat);
  tell(seat);
}

bool Roster::open_request(Seat& seat) {
  const Visitor& visitor = seat.visitor_;
  const auto is_asking_from_there = [&](const Seat* each) {
    return each->is_asking() && each->visitor_.host == visitor.host;
  };
  if (!options_.takes_requests || !seat.may_ask_ ||
      std::ranges::count_if(seats_, &Seat::is_asking) >= kMostWaiting ||
      std::ranges::count_if(seats_, is_asking_from_there) >= kMostWaitingFromOneAddress ||
      !request_limit_.admit(visitor.host, Clock::now())) {
    return false;
  }
  seat.state_.request = Request::kWaiting;
  seat.request_id_ = std::to_string(++last_id_);
  seat.request_ends_at_ = Clock::now() + options_.timeouts.request;
  // The code comes before the name, which could hold digits of the visitor's choice.
  options_.log.info("code {}: {} asks {}", visitor.code, label_of(visitor),
                    wish_of(visitor, seat.state_.is_in));
  tell(seat);
  return true;
}

void Roster::end_request(Seat& seat, Request outcome) {
  if (outcome == Request::kNone) request_limit_.forgive(seat.visitor_.host);
  seat.state_.request = outcome;
  tell(seat);
}

AccessList Roster::list() const {
  const std::scoped_lock lock(mutex_);
  AccessList list;
  for (const Seat* seat : seats_) {
    const Visitor& who = seat->visitor_;
    const Seat::State& state = seat->state_;
    if (state.is_in) {
      list.viewers.push_back({seat->id_, who.name, who.peer, state.control, state.is_paired,
                              seat->frames_sent_, seat->bytes_sent_, seat->round_trip_});
    }
    if (!seat->is_asking()) continue;
    list.requests.push_back(
        {seat->request_id_, who.name, who.peer, who.code, who.wants_control, who.wants_pairing, state.is_in});
  }
  std::ranges::sort(list.requests, {}, [](const RequestInfo& each) { return std::stoull(each.id); });
  for (const Guest& guest : guests_) {
    if (may_drop(guest)) list.absent.push_back(guest.info);
  }
  return list;
}

void Roster::allow(const std::string& who, Grant grant, bool may_be_injected) {
  const std::scoped_lock lock(mutex_);
  if (grant.control && !options_.offers_control) throw UsageError("this server was started without control");
  Match match = find(who);
  if (may_be_injected && (grant.control || grant.remember || !match.asking.empty() || match.absent))
    throw injected_answer();
  if (Guest* guest = match.absent) {
    guest->info.control = grant.control;
    guest->has_only_password = false;
    // Pairing reads the file again, which can drop guests.
    if (const Guest copy = *guest; grant.remember) pair(copy.identity, copy.info.name, grant.control);
    store_guests();
    return announce_change();
  }
  std::set<Seat*> seats(match.asking.begin(), match.asking.end());
  seats.insert(match.watching.begin(), match.watching.end());
  const Visitor& visitor = (*seats.begin())->visitor_;
  if (grant.remember && visitor.identity.empty())
    throw UsageError("this viewer has no key, so it cannot be remembered");
  if (grant.remember) pair(visitor.identity, visitor.name, grant.control);
  for (Seat* seat : seats) {
    if (seat->is_asking()) end_request(*seat, Request::kNone);
    if (seat->state_.is_in && seat->state_.control != grant.control)
      options_.log.info("{} {} control", label_of(seat->visitor_), grant.control ? "is given" : "loses");
    let_in(*seat, grant.control, /*is_by_password=*/false);
  }
}

void Roster::pair(const std::string& identity, const std::string& name, bool control) {
  pair_device(devices_file(), identity, name, control);
  options_.log.info("\"{}\" is paired, to {}", name, control ? "control" : "watch");
  follow_devices_file();
}

bool Roster::kick(const std::string& who, bool may_be_injected) {
  const std::scoped_lock lock(mutex_);
  const Match match = find(who);
  const bool only_refuses = match.watching.empty() && !match.absent;
  if (only_refuses && may_be_injected) throw injected_answer();
  for (Seat* seat : match.asking) end_request(*seat, Request::kRefused);
  if (only_refuses) return false;
  bar(match.absent ? match.absent->identity : match.watching.front()->visitor_.identity);
  for (Seat* seat : match.watching) send_away(*seat, "it was sent away");
  return true;
}

// The visitor may have read the password off the shared screen, however it got in.
void Roster::bar(const std::string& identity) {
  if (options_.before_sending_away) options_.before_sending_away();
  if (!identity.empty()) {
    // `identity` may be the guest's own, so the set's copy is used from here on.
    const std::string& barred = *barred_.insert(identity).first;
    guests_.remove_if([&](const Guest& each) { return each.identity == barred; });
    store_guests();
  }
  drop_absent_with_only_password();
}

void Roster::send_away(Seat& seat, std::string_view reason) {
  seat.state_ = {.request = Request::kRefused};
  seat.hooks_.close(reason);
  tell(seat);
}

void Roster::note_new_password() {
  const std::scoped_lock lock(mutex_);
  drop_absent_with_only_password();
}

void Roster::drop_absent_with_only_password() {
  guests_.remove_if([this](const Guest& each) { return each.has_only_password && may_drop(each); });
  announce_change();
}

// A file that cannot be read pairs no device, and forgets none that has got in already.
void Roster::follow_devices_file() {
  try {
    devices_ = load_devices(devices_file());
    devices_problem_.clear();
  } catch (const Error& error) {
    if (std::exchange(devices_problem_, error.what()) != error.what()) options_.log.warn("{}", error.what());
    devices_.clear();
    return;
  }
  std::set<std::string> forgotten;
  const auto follow = [&](const std::string& identity, bool& is_paired) {
    const bool was_paired = std::exchange(is_paired, devices_.contains(identity));
    if (was_paired && !is_paired) forgotten.insert(identity);
    return was_paired != is_paired;
  };
  for (Guest& guest : guests_) follow(guest.identity, guest.info.is_paired);
  for (Seat* seat : seats_) {
    if (seat->state_.is_in && follow(seat->visitor_.identity, seat->state_.is_paired)) tell(*seat);
  }
  for (const std::string& identity : forgotten) bar(identity);
  for (Seat* seat : seats_) {
    if (seat->state_.is_in && forgotten.contains(seat->visitor_.identity))
      send_away(*seat, "its device was forgotten");
  }
}

// A timer stands still while the computer sleeps, so this is also called before a device is recognised.
TimePoint Roster::drop_long_absent() {
  if (!guests_file_.is_kept()) return kNever;
  const TimePoint now = Clock::now();
  const Duration absence = options_.timeouts.absence;
  TimePoint next = kNever;
  for (Guest& guest : guests_) {
    guest.left_at = may_drop(guest) ? std::min(guest.left_at, now) : kNever;
    next = std::min(next, guest.left_at == kNever ? now + absence / 10 : guest.left_at + absence);
  }
  if (!seats_.empty()) guests_file_.note_presence();
  if (guests_.remove_if([&](const Guest& each) { return each.left_at <= now - absence; }) > 0) {
    store_guests();
    announce_change();
  }
  return next;
}

// A paired device is left out, since it may be forgotten before the next server starts.
void Roster::store_guests() {
  if (!guests_file_.is_kept()) return;
  PairedDevices kept;
  for (const auto& [identity, info, has_only_password, left_at] : guests_) {
    if (!has_only_password && !devices_.contains(identity))
      kept[identity] = {.name = info.name, .control = info.control};
  }
  guests_file_.store(kept);
}

// A number is always an id. Otherwise a visitor could take the id of a request that ends as its name, and get
// the answer that was meant for that request.
Roster::Match Roster::find(const std::string& who) {
  const std::string wanted = search_key(as_name(who));
  const bool is_id = wanted.find_first_not_of("0123456789") == wanted.npos;
  std::set<std::string> devices;
  std::vector<std::string> ids;
  const auto fits = [&](const std::string& id, const std::string& name, const std::string& device) {
    if ((is_id ? id : search_key(name)) != wanted) return false;
    devices.insert(device);
    ids.push_back(id);
    return true;
  };
  Match match;
  for (Seat* seat : seats_) {
    const std::string& device = seat->visitor_.identity.empty() ? seat->id_ : seat->visitor_.identity;
    if (seat->state_.is_in && fits(seat->id_, seat->name(), device)) match.watching.push_back(seat);
    if (seat->is_asking() && fits(seat->request_id_, seat->name(), device)) match.asking.push_back(seat);
  }
  for (Guest& guest : guests_) {
    if (is_absent(guest) && fits(guest.info.id, guest.info.name, guest.identity)) match.absent = &guest;
  }
  if (devices.size() == 1) {
    // A device that has left and asks anew is answered by its request.
    if (!match.asking.empty()) match.absent = nullptr;
    add_seats_of_device(match);
    return match;
  }
  throw Error(ErrorCode::kNoSuchViewer,
              devices.empty()
                  ? fmt::format("nobody who watches or asks has the id or name '{}'", printable(who))
                  : fmt::format("several are called '{}': give one of the ids {}", printable(who),
                                fmt::join(ids, ", ")));
}

// Adds the connections that are in only because the matched device is known.
void Roster::add_seats_of_device(Match& match) const {
  if (match.watching.empty()) return;
  const std::string identity = match.watching.front()->visitor_.identity;
  for (Seat* seat : seats_) {
    const bool is_by_device =
        seat->state_.is_in && !seat->has_given_password_ && seat->visitor_.identity == identity;
    if (is_by_device && std::ranges::count(match.watching, seat) == 0) match.watching.push_back(seat);
  }
}

Roster::Guest* Roster::guest_of(const std::string& identity) {
  const auto found = std::ranges::find(guests_, identity, &Guest::identity);
  return found == guests_.end() ? nullptr : &*found;
}

bool Roster::is_absent(const Guest& guest) const {
  return std::ranges::none_of(seats_, [&](const Seat* each) {
    return each->state_.is_in && each->visitor_.identity == guest.identity;
  });
}

// A paired guest's entry may hold less than the file gives, so dropping it could give the device more.
bool Roster::may_drop(const Guest& guest) const { return !guest.info.is_paired && is_absent(guest); }

void Roster::tell(Seat& seat) {
  seat.has_news_ = true;
  seat.hooks_.wake();
  announce_change();
}

void Roster::announce_change() {
  ++change_count_;
  changed_.notify_all();
  if (options_.on_change) options_.on_change();
}

void Roster::keep_time(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const TimePoint now = Clock::now();
    TimePoint next = drop_long_absent();
    if (std::ranges::any_of(seats_, [](const Seat* each) { return each->state_.is_paired; })) {
      follow_devices_file();
      next = std::min(next, now + options_.timeouts.devices_check);
    }
    for (Seat* seat : seats_) {
      if (seat->is_asking() && now >= seat->request_ends_at_) end_request(*seat, Request::kUnanswered);
      if (seat->is_asking()) next = std::min(next, seat->request_ends_at_);
    }
    wait_on(changed_, lock, stop, next, [this, seen = change_count_] { return change_count_ != seen; });
  }
}

}  // namespace framewire::access
