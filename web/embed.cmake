# Writes the page and noVNC as C++: cmake -DOUTPUT=FILE.cpp [-DARCHIVE=NOVNC.tgz] [-DDECODER=FILE.wasm] -P embed.cmake
cmake_minimum_required(VERSION 3.25)

set(novnc_version 1.7.0)
set(novnc_sha256 32689f18d6abe96bc6530828a6bd0b9ae33bda07c083a6575ed255b5a8f2e903)

set(work ${OUTPUT}.work)
file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})

# npm knows the user's registry and proxy, and keeps a cache.
if(NOT ARCHIVE)
  set(advice "or set FRAMEWIRE_NOVNC_ARCHIVE to the .tgz of @novnc/novnc ${novnc_version}")
  find_program(npm NAMES npm.cmd npm)
  if(NOT npm)
    message(FATAL_ERROR "The browser page needs noVNC: install npm, ${advice}.")
  endif()
  execute_process(COMMAND ${npm} pack --ignore-scripts --prefer-offline --loglevel=error @novnc/novnc@${novnc_version}
                  WORKING_DIRECTORY ${work} OUTPUT_QUIET RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "npm could not fetch noVNC: check the network, ${advice}.")
  endif()
  set(ARCHIVE ${work}/novnc-novnc-${novnc_version}.tgz)
endif()
file(SHA256 ${ARCHIVE} sha256)
if(NOT sha256 STREQUAL novnc_sha256)
  message(FATAL_ERROR "${ARCHIVE} is not npm's @novnc/novnc ${novnc_version}: its SHA-256 is ${sha256}.")
endif()
file(ARCHIVE_EXTRACT INPUT ${ARCHIVE} DESTINATION ${work})
set(novnc ${work}/package)

file(WRITE ${work}/licences.txt "This page uses noVNC ${novnc_version}, unchanged. Its source is served under novnc/.\n")
foreach(name IN ITEMS LICENSE.txt AUTHORS docs/LICENSE.MPL-2.0 docs/LICENSE.BSD-2-Clause docs/LICENSE.BSD-3-Clause
                      vendor/pako/LICENSE)
  file(READ ${novnc}/${name} text)
  file(APPEND ${work}/licences.txt "\n======== ${name}\n\n${text}")
endforeach()
if(DECODER)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/decoder/notices.txt text)
  file(APPEND ${work}/licences.txt "\n======== decoder.wasm\n\n${text}")
endif()
# The release archives take the licences from here.
get_filename_component(output_folder ${OUTPUT} DIRECTORY)
file(COPY_FILE ${work}/licences.txt ${output_folder}/novnc-licences.txt)

# The served files also stay in a folder, from which web/test imports them into Node.
set(site ${output_folder}/site)
file(REMOVE_RECURSE ${site})
file(WRITE ${site}/package.json "{ \"type\": \"module\" }\n")

# The files become arrays, because MSVC limits the length of a string.
set(source ${work}/source.cpp)
set(entries "")
file(WRITE ${source} "// Made by web/embed.cmake.\n#include \"server/web_files.hpp\"\n\nnamespace framewire {\n")
macro(embed route path)
  string(MAKE_C_IDENTIFIER "k${route}" array)
  get_filename_component(folder ${site}${route} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  file(COPY_FILE ${path} ${site}${route})
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  file(APPEND ${source} "constexpr std::uint8_t ${array}[] = {${bytes}};\n")
  string(APPEND entries "  {\"${route}\", ${array}},\n")
endmacro()

embed(/licences.txt ${work}/licences.txt)
if(DECODER)
  embed(/decoder.wasm ${DECODER})
endif()
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/page/*.js ${CMAKE_CURRENT_LIST_DIR}/worker/*.js)
foreach(name IN ITEMS index.html icon.svg start.js style.css ${scripts})
  embed(/${name} ${CMAKE_CURRENT_LIST_DIR}/${name})
endforeach()
file(GLOB_RECURSE modules RELATIVE ${novnc} ${novnc}/core/*.js ${novnc}/vendor/*.js)
foreach(name IN LISTS modules)
  embed(/novnc/${name} ${novnc}/${name})
endforeach()

file(APPEND ${source} "constexpr WebFile kFiles[] = {\n${entries}};\n"
                      "std::span<const WebFile> web_files() { return kFiles; }\n}  // namespace framewire\n")
file(RENAME ${source} ${OUTPUT})
file(REMOVE_RECURSE ${work})
