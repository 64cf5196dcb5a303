// The firewall's COM interface, against a stand-in: Wine's answers nothing.

#include <gmock/gmock.h>

#include "app/firewall/firewall.hpp"
#include "platform/windows/sim/machine.hpp"
// It needs windows.h first.
#include <netfw.h>

namespace framewire::app {
namespace {

struct StoredRule {
  std::wstring program;
  NET_FW_ACTION action = NET_FW_ACTION_ALLOW;
  LONG profiles = NET_FW_PROFILE2_ALL;
  LONG protocol = NET_FW_IP_PROTOCOL_TCP;
  std::wstring ports = L"*";
  std::wstring peers = L"*";
  NET_FW_RULE_DIRECTION direction = NET_FW_RULE_DIR_IN;
  VARIANT_BOOL enabled = VARIANT_TRUE;
};

template <typename T>
HRESULT give(T* out, std::type_identity_t<T> value) {
  *out = value;
  return S_OK;
}

HRESULT give(BSTR* out, const std::wstring& text) {
  return give<BSTR>(out, text.empty() ? nullptr : SysAllocString(text.c_str()));
}

HRESULT make_rule(const StoredRule& rule, IDispatch** out) {
  return sim::Fake::make("rule")
      .face({__uuidof(INetFwRule)})
      .on(&INetFwRule::get_ApplicationName, [rule](BSTR* text) { return give(text, rule.program); })
      .on(&INetFwRule::get_ServiceName, [](BSTR* text) { return give<BSTR>(text, nullptr); })
      .on(&INetFwRule::get_LocalPorts, [rule](BSTR* text) { return give(text, rule.ports); })
      .on(&INetFwRule::get_RemoteAddresses, [rule](BSTR* text) { return give(text, rule.peers); })
      .on(&INetFwRule::get_Action, [rule](NET_FW_ACTION* value) { return give(value, rule.action); })
      .on(&INetFwRule::get_Profiles, [rule](LONG* value) { return give(value, rule.profiles); })
      .on(&INetFwRule::get_Protocol, [rule](LONG* value) { return give(value, rule.protocol); })
      .on(&INetFwRule::get_Direction,
          [rule](NET_FW_RULE_DIRECTION* value) { return give(value, rule.direction); })
      .on(&INetFwRule::get_Enabled, [rule](VARIANT_BOOL* value) { return give(value, rule.enabled); })
      .give(out);
}

std::vector<StoredRule> stored_rules;

HRESULT make_enumerator(IUnknown** out) {
  return sim::Fake::make("enumerator")
      .face({__uuidof(IEnumVARIANT)})
      .on(&IEnumVARIANT::Next,
          [next = std::make_shared<std::size_t>()](ULONG, VARIANT* item, ULONG*) {
            if (*next == stored_rules.size()) return S_FALSE;
            V_VT(item) = VT_DISPATCH;
            return make_rule(stored_rules[(*next)++], &V_DISPATCH(item));
          })
      .give(out);
}

// With Windows' defaults, on a public network.
HRESULT make_policy(const CLSID&, IUnknown*, DWORD, const IID&, void** out) {
  using Policy = INetFwPolicy2;
  using Profile = NET_FW_PROFILE_TYPE2;
  return sim::Fake::make("policy")
      .face({__uuidof(Policy)})
      .on(&Policy::get_CurrentProfileTypes, [](LONG* types) { return give(types, NET_FW_PROFILE2_PUBLIC); })
      .on(&Policy::get_FirewallEnabled,
          [](Profile, VARIANT_BOOL* value) { return give(value, VARIANT_TRUE); })
      .on(&Policy::get_BlockAllInboundTraffic,
          [](Profile, VARIANT_BOOL* value) { return give(value, VARIANT_FALSE); })
      .on(&Policy::get_DefaultInboundAction,
          [](Profile, NET_FW_ACTION* value) { return give(value, NET_FW_ACTION_BLOCK); })
      .on(&Policy::get_Rules,
          [](INetFwRules** rules) {
            return sim::Fake::make("rules")
                .face({__uuidof(INetFwRules)})
                .on(&INetFwRules::get__NewEnum, [](IUnknown** items) { return make_enumerator(items); })
                .give(rules);
          })
      .give(out);
}

std::string warning_with(std::vector<StoredRule> rules, const std::string& address = "pc:5900") {
  stored_rules = std::move(rules);
  sim::Hooks hooks;
  hooks.add("CoCreateInstance", make_policy);
  const auto problems = firewall_problems(ServerInfo{.address = address, .web_url = "https://pc:5800/"});
  EXPECT_THAT(sim::Fake::census(), testing::IsEmpty());
  return problems.empty() ? "" : problems.front();
}

TEST(Firewall, OnlyRulesAboutThisProgramOrItsPortsCount) {
  using testing::StartsWith;
  std::wstring own(MAX_PATH, L'\0');
  own.resize(GetModuleFileNameW(nullptr, own.data(), MAX_PATH));
  CharUpperW(own.data());

  EXPECT_EQ(warning_with({{own}}), "");
  EXPECT_EQ(warning_with({{.ports = L"5800-5900"}}), "");
  EXPECT_EQ(warning_with({{own}, {.program = own, .action = NET_FW_ACTION_BLOCK, .peers = L"10.0.0.9"}}), "");
  EXPECT_EQ(warning_with({}, "127.0.0.1:5900"), "");
  EXPECT_THAT(warning_with({{own}, {own, NET_FW_ACTION_BLOCK}}),
              StartsWith("a rule of Windows Firewall blocks port 5900"));
  EXPECT_THAT(warning_with({{.ports = L"5900"}}), testing::HasSubstr("port 5800"));
  EXPECT_THAT(warning_with({{L"C:\\other.exe"},
                            {.protocol = 256},
                            {.program = own, .profiles = NET_FW_PROFILE2_PRIVATE},
                            {.program = own, .protocol = NET_FW_IP_PROTOCOL_UDP},
                            {.program = own, .direction = NET_FW_RULE_DIR_OUT},
                            {.program = own, .enabled = VARIANT_FALSE}}),
              StartsWith("no rule"));
}

}  // namespace
}  // namespace framewire::app
