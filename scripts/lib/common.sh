# shellcheck shell=bash
# What ./dev and the scripts share. Source it; it sets ROOT and FRAMEWIRE_CACHE.

# shellcheck disable=SC2034  # The scripts use it.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export FRAMEWIRE_CACHE=${FRAMEWIRE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/framewire}
mkdir -p "$FRAMEWIRE_CACHE"

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 1
}

# stage TITLE COMMAND... runs the command and prints how long it took. A failure ends the script (set -e).
stage() {
  local title=$1 start=$SECONDS
  shift
  say "== $title"
  "$@"
  say "== $title: $((SECONDS - start)) s"
}

# Prints this system's name, such as bookworm.
debian_release() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# Prints the Debian mirror that this system's apt uses.
debian_mirror() {
  # shellcheck disable=SC2016  # apt expands this, not the shell.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $(debian_release)" 'Component: main' |
    sed -n 1p | grep . || die "apt's sources name no mirror of Debian, which this step needs."
}

# private_apt FOLDER TYPE SUITE ARGUMENT... runs apt-get in FOLDER on one suite of the system's Debian mirror,
# with lists of its own, so it needs no root and leaves the system's sources alone. TYPE is deb or deb-src.
private_apt() {
  local folder=$1 type=$2 suite=$3 mirror
  shift 3
  local state=$folder/apt-$type-$suite
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/nonexistent
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)"
    -o Acquire::Languages=none -o Acquire::Retries=3)
  if [[ ! -d $state ]]; then
    mirror=$(debian_mirror)
    mkdir -p "$state/lists/partial"
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
    "${apt[@]}" update --error-on=any
  fi
  (cd "$folder" && "${apt[@]}" "$@")
}
