#include "base/unicode.hpp"
#include "discovery/finder.hpp"
#include "discovery/server_name.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

TEST(ServerName, IsAnyLineThatCannotBeAnAddress) {
  EXPECT_EQ(as_server_name("  Gaming PC "), "Gaming PC");
  EXPECT_EQ(as_server_name("Игры 窓"), "Игры 窓");
  for (const char* text :
       {"", " ", "10.0.0.1", "pc.local", "pc:5900", "[::1]", "5900", "LocalHost", "vnc://pc"}) {
    EXPECT_FALSE(as_server_name(text)) << text;
  }
  EXPECT_TRUE(has(message_of<UsageError>([] { name_to_announce(std::string(64, 'a')); }), "63 bytes"));
  EXPECT_FALSE(name_to_announce("").empty());
}

TEST(ServerName, StillFitsWithANumber) {
  std::string longest;
  while (longest.size() < kMaxServerNameBytes) longest += "窓";
  const std::string numbered = numbered_name(longest, 12);
  EXPECT_TRUE(numbered.ends_with("窓 #12")) << numbered;
  EXPECT_EQ(as_server_name(numbered), numbered);
}

TEST(ServerName, HasAPlaceOfItsOwnAmongKnownServers) {
  const net::Address address = address_standing_for("Gaming PC");
  EXPECT_EQ(net::parse_address(address.text()), address);
  EXPECT_EQ(address_standing_for("gaming pc"), address);
  EXPECT_NE(address_standing_for("Gaming_PC"), address);
}

TEST(ServerList, JoinsAServersAddressesWithTheBestFirst) {
  ServerList list;
  for (const char* host : {"127.0.0.1", "2001:db8::1", "192.0.2.1", "192.0.2.1"}) {
    list.add({"Desk", {host, 5900}, {{"program", "framewire"}}});
  }
  list.add({"Attic", {"192.0.2.2", 5901}, {{"address", "192.0.2.9"}}});
  list.add({"No port", {"192.0.2.3", 0}});
  list.add({"No address", {"example.org", 1}, {{"address", "example.org"}}});

  const std::vector<FoundServer> servers = list.servers();
  ASSERT_EQ(servers.size(), 2);
  EXPECT_TRUE(servers[0].address == "192.0.2.9:5901" && !servers[0].is_framewire);
  EXPECT_TRUE(servers[1].address == "192.0.2.1:5900" && servers[1].is_framewire);
  EXPECT_EQ(list.find("DESK")->addresses.size(), 3);
}

TEST(ServerList, StaysSmallAndPrintableWhateverIsAnnounced) {
  Random random(1);
  ServerList list;
  for (int count = 0; count < 2000; ++count) {
    std::string name(static_cast<std::size_t>(random.between(0, 63)), ' ');
    for (char& byte : name) byte = static_cast<char>(random.bits());
    list.add({name, {"192.0.2.1", 5900}, {{"address", name}}});
  }
  EXPECT_EQ(list.servers().size(), ServerList::kMaxServers);
  for (const FoundServer& server : list.servers()) {
    EXPECT_EQ(server.name, plain_line(server.name));
    EXPECT_EQ(server.address, "192.0.2.1:5900");
  }
}

}  // namespace
}  // namespace framewire::test
