#include "app/service/windows/safe_places.hpp"

#include <aclapi.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/desktop/programs.hpp"
#include "base/text.hpp"
#include "os/config_folder.hpp"
#include "os/system_error.hpp"
#include "os/windows/process_token.hpp"
#include "os/windows/service.hpp"

namespace framewire::app {
namespace {

constexpr const wchar_t* kTrustedInstallerSid =
    L"S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464";
// With these on a folder above, a user could put another folder in the place of ours.
constexpr ACCESS_MASK kRightsToReplace = DELETE | FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER;
constexpr ACCESS_MASK kRightsToChange = kRightsToReplace | FILE_WRITE_DATA | FILE_APPEND_DATA;
constexpr const wchar_t* kServiceFolderRights = L"O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)";

// Null stands for this thread's token.
bool is_administrator(HANDLE token) {
  std::array<BYTE, SECURITY_MAX_SID_SIZE> administrators{};
  DWORD size = administrators.size();
  BOOL is_member = FALSE;
  return CreateWellKnownSid(WinBuiltinAdministratorsSid, nullptr, administrators.data(), &size) &&
         CheckTokenMembership(token, administrators.data(), &is_member) && is_member;
}

// With UAC, an administrator's ordinary programs have the same account, and a linked token without the
// rights.
bool is_always_administrator() {
  const win32::OwnedHandle own = win32::open_process_token(TOKEN_QUERY);
  if (!own || !is_elevated()) return false;
  TOKEN_LINKED_TOKEN linked{};
  DWORD size = 0;
  if (!GetTokenInformation(own.get(), TokenLinkedToken, &linked, sizeof linked, &size))
    return GetLastError() == ERROR_NO_SUCH_LOGON_SESSION;
  const win32::OwnedHandle linked_owner(linked.LinkedToken);
  HANDLE copy = nullptr;
  DuplicateToken(linked.LinkedToken, SecurityIdentification, &copy);
  const win32::OwnedHandle copy_owner(copy);
  return copy && is_administrator(copy);
}

win32::OwnedHandle open_place(const std::filesystem::path& path, DWORD rights, DWORD flags = 0) {
  const HANDLE file =
      CreateFileW(path.c_str(), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
  if (file == INVALID_HANDLE_VALUE)
    throw system_error("cannot open " + to_utf8(path), static_cast<int>(GetLastError()));
  return win32::OwnedHandle(file);
}

// Its owner could turn a folder into a link between two looks at its name, so all is asked of this handle.
win32::OwnedHandle open_unless_link(const std::filesystem::path& path, DWORD rights) {
  constexpr DWORD kFolderLink = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
  win32::OwnedHandle place = open_place(path, rights | FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT);
  BY_HANDLE_FILE_INFORMATION info{};
  if (!GetFileInformationByHandle(place.get(), &info) || (info.dwFileAttributes & kFolderLink) == kFolderLink)
    throw Error(fmt::format("{} is a link", to_utf8(path)));
  return place;
}

win32::SecurityDescriptor descriptor_at(HANDLE place) {
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  const DWORD result =
      GetSecurityInfo(place, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, nullptr,
                      nullptr, nullptr, nullptr, &descriptor);
  if (result != ERROR_SUCCESS) throw system_error("cannot read an access list", static_cast<int>(result));
  return win32::SecurityDescriptor(descriptor);
}

std::filesystem::path without_links(const std::filesystem::path& path) {
  const win32::OwnedHandle file = open_place(path, 0);
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(
      GetFinalPathNameByHandleW(file.get(), name.data(), static_cast<DWORD>(name.size()), VOLUME_NAME_DOS));
  constexpr std::wstring_view kPrefix = LR"(\\?\)";
  std::filesystem::path result = name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name;
  if (!result.is_absolute() || GetDriveTypeW(result.root_path().c_str()) != DRIVE_FIXED)
    throw Error(
        fmt::format("the service uses nothing from {}, which is not on a built-in disk", to_utf8(path)));
  return result;
}

void require_closed(std::filesystem::path path, ACCESS_MASK rights, std::string_view how) {
  std::vector<std::wstring> trusted{win32::kLocalSystemSid, win32::kAdministratorsSid, kTrustedInstallerSid};
  if (is_always_administrator()) trusted.push_back(win32::user_sid());
  for (;; path = path.parent_path(), rights = kRightsToReplace, how = "changed") {
    // Windows lets users "delete" the root of a second disk, which nobody can do.
    if (!path.has_relative_path()) rights &= ~DELETE;
    if (lets_others(descriptor_at(open_unless_link(path, READ_CONTROL).get()).get(), rights, trusted))
      throw Error(
          fmt::format("{} can be {} without an administrator's rights, so the service does not use it",
                      to_utf8(path), how));
    if (!path.has_relative_path()) return;
  }
}

// Explorer adds an administrator's own account to the list of a folder that it is asked to show.
void close_again_if_ours(const std::filesystem::path& path) {
  const win32::OwnedHandle folder = open_unless_link(path, READ_CONTROL | WRITE_DAC | FILE_LIST_DIRECTORY);
  if (lets_others(descriptor_at(folder.get()).get(), 0, {win32::kAdministratorsSid, win32::kLocalSystemSid}))
    return;
  const win32::SecurityDescriptor closed = win32::descriptor_of(kServiceFolderRights);
  ACL* list = nullptr;
  BOOL ignored = FALSE;
  GetSecurityDescriptorDacl(closed.get(), &ignored, &list, &ignored);
  SetSecurityInfo(folder.get(), SE_FILE_OBJECT,
                  DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION, nullptr, nullptr, list,
                  nullptr);
}

}  // namespace

bool is_elevated() { return is_administrator(nullptr); }

// An entry that denies is passed over, which can only make the answer stricter.
bool lets_others(PSECURITY_DESCRIPTOR descriptor, ACCESS_MASK rights,
                 const std::vector<std::wstring>& trusted) {
  const auto is_other = [&](PSID sid) {
    return !sid || std::ranges::count(trusted, win32::text_of(sid)) == 0;
  };
  PSID owner = nullptr;
  ACL* list = nullptr;
  BOOL ignored = FALSE;
  GetSecurityDescriptorOwner(descriptor, &owner, &ignored);
  GetSecurityDescriptorDacl(descriptor, &ignored, &list, &ignored);
  // An owner can change the list, and no list at all allows everything.
  if (is_other(owner) || !list) return true;
  GENERIC_MAPPING mapping{FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE, FILE_ALL_ACCESS};
  for (DWORD index = 0; index < list->AceCount; ++index) {
    ACCESS_ALLOWED_ACE* entry = nullptr;
    if (!GetAce(list, index, reinterpret_cast<void**>(&entry))) return true;
    const auto [type, flags, size] = entry->Header;
    if (type == ACCESS_DENIED_ACE_TYPE || (flags & INHERIT_ONLY_ACE) != 0) continue;
    ACCESS_MASK allowed = entry->Mask;
    MapGenericMask(&allowed, &mapping);
    if ((allowed & rights) != 0 && (type != ACCESS_ALLOWED_ACE_TYPE || is_other(&entry->SidStart)))
      return true;
  }
  return false;
}

std::filesystem::path safe_file(const std::filesystem::path& file) {
  std::filesystem::path path = without_links(file);
  require_closed(path, kRightsToChange, "changed");
  return path;
}

std::filesystem::path safe_secret_file(const std::filesystem::path& file) {
  std::filesystem::path path = without_links(file);
  require_closed(path, kRightsToChange | FILE_READ_DATA, "read or changed");
  return path;
}

std::filesystem::path safe_program() {
  std::filesystem::path program = safe_file(own_program());
  require_closed(program.parent_path(), kRightsToChange, "changed");
  for (const auto& entry : std::filesystem::directory_iterator(program.parent_path())) {
    const std::string extension = lowercase(to_utf8(entry.path().extension()));
    if (extension == ".dll" || extension == ".exe") safe_file(entry.path());
  }
  return program;
}

// Any user can make a folder in ProgramData before the service is installed.
void check_service_folder() {
  const std::filesystem::path folder = win32::service_folder();
  require_closed(without_links(folder.parent_path()) / folder.filename(), kRightsToChange | FILE_READ_DATA,
                 "read or changed");
  // A user may have left a file while the folder was open. A draft or a lock may go at any moment.
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    try {
      safe_file(entry.path());
    } catch (const Error&) {
      if (std::error_code ignored; exists(entry.path(), ignored)) throw;
    }
  }
}

void make_service_folder() {
  const std::filesystem::path folder = win32::service_folder();
  const auto descriptor = win32::descriptor_of(kServiceFolderRights);
  SECURITY_ATTRIBUTES attributes{sizeof attributes, descriptor.get(), FALSE};
  try {
    if (!CreateDirectoryW(folder.c_str(), &attributes)) close_again_if_ours(folder);
    check_service_folder();
  } catch (const Error& error) {
    throw Error(fmt::format("{}; delete it, and install the service again", error.what()));
  }
}

}  // namespace framewire::app
