#!/usr/bin/env bash
# Runs a command on a clone of the last commit, in a root that holds Debian's base system alone.
# usage, as root: test/debian.sh './dev test'
# DEBIAN_ROOT names a root that debootstrap has made, to start from a copy of it.
set -euo pipefail
command=${1:?give a command, such as "./dev test"}
system=$(mktemp -d)
trap 'rm -rf --one-file-system "$system"' EXIT
chmod 755 "$system"

if [[ -n ${DEBIAN_ROOT:-} ]]; then
    cp -a "$DEBIAN_ROOT/." "$system"
else
    command -v debootstrap >/dev/null || apt-get install -y debootstrap
    debootstrap --variant=minbase bookworm "$system" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >/dev/null
fi
git clone -q --no-hardlinks "$(dirname "$0")/.." "$system/clroof"
# Packages must not start their services.
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$system/usr/sbin/policy-rc.d"

# The mounts belong to a namespace of their own, and go with it.
# shellcheck disable=SC2016
unshare --mount sh -ec '
    for folder in proc sys dev; do mount --rbind "/$folder" "$0/$folder"; done
    chroot "$0" env -i -C /clroof HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin bash -ec "$1"
' "$system" "$command"
