#include "feed/mailbox.hpp"

#include <utility>

namespace framewire {

Mailbox::Mailbox(const std::shared_ptr<Hub>& hub, Options options)
    : interest_(hub, Need::kPictures),
      pictures_(hub->pictures()),
      subscription_{.on_ready = std::move(options.on_ready)} {
  subscription_.untaken.set_keeps_moves(options.moves);
  pictures_.subscribe(subscription_);
}

Mailbox::~Mailbox() { pictures_.unsubscribe(subscription_); }

}  // namespace framewire
