// compile_hlsl FOLDER [FILE ENTRY PROFILE]... compiles each shader to FOLDER/ENTRY.dxbc, with the
// d3dcompiler_47.dll beside it.

#include <d3dcompiler.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

namespace {

bool compile(const std::filesystem::path& file, const std::string& entry, const char* profile,
             const std::filesystem::path& folder) {
  constexpr UINT kFlags =
      D3DCOMPILE_OPTIMIZATION_LEVEL3 | D3DCOMPILE_ENABLE_STRICTNESS | D3DCOMPILE_WARNINGS_ARE_ERRORS;
  ID3DBlob* code = nullptr;
  ID3DBlob* messages = nullptr;
  const HRESULT result = D3DCompileFromFile(file.c_str(), nullptr, D3D_COMPILE_STANDARD_FILE_INCLUDE,
                                            entry.c_str(), profile, kFlags, 0, &code, &messages);
  if (messages) std::cerr << static_cast<const char*>(messages->GetBufferPointer());
  if (result != S_OK) return false;
  std::ofstream(folder / (entry + ".dxbc"), std::ios::binary)
      .write(static_cast<const char*>(code->GetBufferPointer()), std::streamsize(code->GetBufferSize()));
  return true;
}

}  // namespace

int main(int count, char** arguments) {
  if (count % 3 != 2) return 2;
  bool all_compiled = true;
  for (int i = 2; i < count; i += 3)
    all_compiled &= compile(arguments[i], arguments[i + 1], arguments[i + 2], arguments[1]);
  return all_compiled ? 0 : 1;
}
