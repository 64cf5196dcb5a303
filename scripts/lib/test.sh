# shellcheck shell=bash
# Preparing and running each kind of test: native, interop, asan, tsan, threads (the part of tsan that covers the
# threaded core) and windows. Source it after build.sh.

is_wide() { [[ ${FRAMEWIRE_TEST_WIDE:-} == 1 ]]; }

# Prints the kind of test that runs under the thread sanitizer, which is too slow for all tests in CI.
tsan_kind_for_width() { if is_wide; then echo tsan; else echo threads; fi; }

# run_each FOLDER runs the folder's scripts in name order.
run_each() {
  local script
  for script in "$ROOT/$1"/*; do stage "${script#"$ROOT"/}" "$script"; done
}

# preset_of KIND prints the preset whose build holds that kind of test.
preset_of() {
  case $1 in
    native | interop) echo default ;;
    threads) echo tsan ;;
    *) echo "$1" ;;
  esac
}

# prepare_tests KIND installs, fetches and builds what the tests need.
prepare_tests() {
  local target=all
  case $1 in
    interop)
      install_packages build test check obs
      run_each scripts/fetch
      ;;
    threads) target=threaded_tests ;;
    windows) install_packages wine ;;
  esac
  build "$(preset_of "$1")" "$target"
}

# CTest lists a program's tests again only when the program changes, but a wide run may have more tests.
forget_tests_of_other_width() {
  local marker=$1/listed-with width="wide=${FRAMEWIRE_TEST_WIDE:-}"
  [[ $(cat "$marker" 2>/dev/null) == "$width" ]] && return
  find "$1/tests" -name '*]_tests.cmake' -delete
  echo "$width" >"$marker"
}

# run_tests KIND [CTEST OPTION...]
run_tests() {
  local kind=$1 wrapper=()
  shift
  if [[ $kind == windows ]]; then wrapper=("$ROOT/scripts/with-wine"); fi
  forget_tests_of_other_width "$(folder_of "$(preset_of "$kind")")"
  cd "$ROOT" || exit
  # Most tests spend much of their time waiting, so one more runs than there are cores.
  stage "Tests ($kind${*:+ $*})" "${wrapper[@]}" ctest --preset "${kind/native/default}" -j"$(($(nproc) + 1))" "$@"
}
