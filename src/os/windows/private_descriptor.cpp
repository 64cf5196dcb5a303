#include "os/windows/private_descriptor.hpp"

#include <windows.h>
// sddl.h needs windows.h first.
#include <sddl.h>

#include "os/windows/process_token.hpp"
#include "os/windows/require.hpp"
#include "os/windows/service.hpp"

namespace framewire::win32 {

std::wstring text_of(PSID sid) {
  wchar_t* text = nullptr;
  require(ConvertSidToStringSidW(sid, &text));
  return Handle<wchar_t, free_local>(text).get();
}

std::wstring user_sid() {
  const OwnedHandle token = open_process_token(TOKEN_QUERY);
  require(token != nullptr);
  struct {
    TOKEN_USER header;
    BYTE sid[SECURITY_MAX_SID_SIZE];
  } user{};
  DWORD size = 0;
  require(GetTokenInformation(token.get(), TokenUser, &user, sizeof user, &size));
  return text_of(user.header.User.Sid);
}

// A file that an administrator owns in person would be open to that person's programs without elevation.
std::wstring private_owner_sid() { return uses_service_folder() ? kAdministratorsSid : user_sid(); }

SecurityDescriptor descriptor_of(const std::wstring& sddl) {
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  require(ConvertStringSecurityDescriptorToSecurityDescriptorW(sddl.c_str(), SDDL_REVISION_1, &descriptor,
                                                               nullptr));
  return SecurityDescriptor(descriptor);
}

SecurityDescriptor private_descriptor() {
  const std::wstring sid = private_owner_sid();
  return descriptor_of(L"O:" + sid + L"D:P(A;;FA;;;" + sid + L")" +
                       (sid == kAdministratorsSid ? L"(A;;FA;;;SY)" : L""));
}

}  // namespace framewire::win32
