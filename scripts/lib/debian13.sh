# shellcheck shell=bash
# A Debian 13 in a folder, for scripts/systems. Source it after build.sh.

DEBIAN13=$FRAMEWIRE_CACHE/debian13

make_debian13() {
  ((EUID == 0)) || die "this needs root, for debootstrap and chroot."
  install_packages systems
  [[ -e $DEBIAN13/made ]] && return
  rm -rf "$DEBIAN13"
  stage "Make a bare Debian 13" debootstrap --variant=minbase trixie "$DEBIAN13" "$(debian_mirror)" >/dev/null
  # It reaches its mirrors as this system does.
  cp -r /usr/local/share/ca-certificates "$DEBIAN13/usr/local/share"
  touch "$DEBIAN13/made"
}

# copy_checkout FOLDER brings FOLDER up to date with the project's files, and keeps its build folder.
copy_checkout() {
  mkdir -p "$1"
  find "$1" -mindepth 1 -maxdepth 1 ! -name build -exec rm -r {} +
  git -C "$ROOT" ls-files -z --cached --others --exclude-standard | tar -C "$ROOT" --null -T - -c | tar -C "$1" -x
}

# in_debian13 COMMAND... runs it in a copy of the checkout there.
in_debian13() {
  copy_checkout "$DEBIAN13/framewire"
  # shellcheck disable=SC2016  # The inner shells expand these.
  unshare --mount --fork sh -ec '
    mount --rbind "$0" "$0"
    for folder in dev proc sys; do mount --rbind "/$folder" "$0/$folder"; done
    exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin NODE_EXTRA_CA_CERTS="${NODE_EXTRA_CA_CERTS:-}" \
      sh -c "cd /framewire && exec \"\$@\"" sh "$@"' "$DEBIAN13" "$@"
}
