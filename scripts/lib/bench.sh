# shellcheck shell=bash
# What several benchmarks need. Source it after common.sh.

# Prints the path of a Python that has this tree's package, and python-mss from conda-forge.
python_with_mss() {
  local prefix=$FRAMEWIRE_CACHE/pythons/mss
  command -v micromamba >/dev/null || die "this needs micromamba on the PATH."
  [[ -d $prefix ]] || micromamba create -qy -p "$prefix" -c conda-forge python pip numpy python-mss >&2
  "$ROOT/scripts/package" whl >/dev/null
  "$prefix/bin/pip" install -q --no-index --no-deps --force-reinstall "$ROOT"/build/packages/*linux*.whl >&2
  echo "$prefix/bin/python"
}

# Fetches the NDI runtime, unless NDI_RUNTIME_DIR_V6 names one.
use_ndi_runtime() {
  [[ -z ${NDI_RUNTIME_DIR_V6:-} ]] || return 0
  "$ROOT/scripts/fetch/ndi"
  export NDI_RUNTIME_DIR_V6=$FRAMEWIRE_CACHE/ndi
}
