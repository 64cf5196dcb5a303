#include "server/outbox.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace framewire::test {
namespace {

using enum Outbox::Lane;
using testing::ElementsAre;
using testing::IsEmpty;

class OutboxTest : public testing::Test {
 protected:
  // One string for each call of the socket.
  std::vector<std::string> send() {
    std::vector<std::string> writes;
    outbox.send(now, [&](ByteSpan bytes) { writes.emplace_back(bytes.begin(), bytes.end()); });
    return writes;
  }

  Outbox outbox;
  TimePoint now = TimePoint{} + 1h;
};

TEST_F(OutboxTest, SendsByPriorityAndJoinsOnlySmallLanes) {
  outbox[kBulk].text("b");
  outbox[kPicture].text("p");
  outbox[kSound].text("s");
  outbox[kControl].text("c");
  EXPECT_THAT(send(), ElementsAre("cspb"));
  EXPECT_TRUE(outbox.empty());

  const std::string large(100'000, 'p');
  outbox[kPicture].text(large);
  outbox[kControl].text("c");
  EXPECT_THAT(send(), ElementsAre("c", large));
}

TEST_F(OutboxTest, NothingInterruptsAPictureThatHasBegun) {
  outbox[kControl].text("c");
  outbox[kPicture].text("1");
  outbox[kBulk].text("b");
  outbox.set_picture_unfinished(true);
  EXPECT_THAT(send(), ElementsAre("c1"));
  for (const Outbox::Lane lane : {kControl, kSound, kBulk}) EXPECT_FALSE(outbox.has_room(lane));

  outbox[kControl].text("answer");
  EXPECT_THAT(send(), IsEmpty());
  ASSERT_TRUE(outbox.has_room(kPicture));
  outbox[kPicture].text("2");
  EXPECT_THAT(send(), ElementsAre("2"));
  outbox[kPicture].text("3");
  outbox.set_picture_unfinished(false);
  EXPECT_THAT(send(), ElementsAre("3answerb"));
}

TEST_F(OutboxTest, AFullSocketLeavesNoRoomAndBulkWaitsForAllOthers) {
  for (const Outbox::Lane lane : {kControl, kSound, kPicture, kBulk}) {
    outbox.set_socket_full(true);
    EXPECT_FALSE(outbox.has_room(lane));
    outbox.set_socket_full(false);
    EXPECT_TRUE(outbox.has_room(lane));
    outbox[lane].text("x");
    EXPECT_FALSE(outbox.has_room(kBulk));
    send();
  }
}

TEST_F(OutboxTest, RemembersWhenItLastSentAnything) {
  const TimePoint first = now;
  outbox[kSound].text("s");
  send();
  now += 1s;
  send();
  EXPECT_EQ(outbox.last_sent_at(), first);
}

}  // namespace
}  // namespace framewire::test
