# The decoder as WebAssembly. It is a project of its own, because it needs Clang 19 with WASI's libraries:
#   cmake -S web/decoder -B build/web -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DZSTD_SOURCE=FOLDER
cmake_minimum_required(VERSION 3.25)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(framewire_web_decoder LANGUAGES C CXX)

set(ZSTD_SOURCE "" CACHE PATH "An unpacked release of zstd")
set(root ${PROJECT_SOURCE_DIR}/../..)

# The host's own headers serve. They are linked one by one, so that its C library stays out of sight.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(library IN ITEMS boost hwy)
  find_file(${library}_headers ${library} PATHS /usr/local/include /usr/include REQUIRED)
  file(CREATE_LINK ${${library}_headers} ${PROJECT_BINARY_DIR}/include/${library} SYMBOLIC)
endforeach()

add_compile_options(-O2 -msimd128 -mbulk-memory -DNDEBUG)

file(GLOB zstd_decoder ${ZSTD_SOURCE}/lib/decompress/*.c)
set(zstd_common entropy_common.c error_private.c fse_decompress.c xxhash.c zstd_common.c)
list(TRANSFORM zstd_common PREPEND ${ZSTD_SOURCE}/lib/common/)
add_library(zstd OBJECT ${zstd_decoder} ${zstd_common})
target_include_directories(zstd SYSTEM PUBLIC ${ZSTD_SOURCE}/lib)

set(plain change/changes.cpp codec/blocks.cpp codec/compression.cpp motion/symbols.cpp codec/decoder.cpp codec/lossless.cpp image/image.cpp image/region.cpp
          motion/motion_format.cpp)
set(kernels image/scale.cpp motion/motion.cpp)
list(TRANSFORM plain PREPEND ${root}/src/)
list(TRANSFORM kernels PREPEND ${root}/src/)
add_executable(decoder exceptions.cpp exports.cpp screen.cpp ${plain} ${kernels})
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(decoder PROPERTIES SUFFIX .wasm CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(decoder PRIVATE HWY_COMPILE_ONLY_STATIC BOOST_DISABLE_THREADS)
target_compile_options(decoder PRIVATE -Wall -Wextra -Wno-missing-field-initializers -Werror)
target_include_directories(decoder PRIVATE single_thread ${root}/src ${root}/include ${root})
target_include_directories(decoder SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(decoder PRIVATE zstd)
target_link_options(decoder PRIVATE -mexec-model=reactor LINKER:--strip-all,--stack-first,-z,stack-size=1048576)
