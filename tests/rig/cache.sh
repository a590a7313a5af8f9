# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Sourced by the rig's scripts: where the cache is, and how Debian's packages get into it.
set -euo pipefail

HERE=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
CACHE=$(realpath -m "${SPECCTRL_RIG_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/specctrl-rig}")
PATH=/usr/bin:/usr/sbin:$PATH # Debian's tools, whatever else is installed
export HERE

say() {
	echo "rig: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# lock NAME: holds that part of the cache until this script ends.
lock() {
	mkdir -p "$CACHE/locks"
	exec {fd}>"$CACHE/locks/$1"
	flock -n "$fd" || { say "waiting for another process to finish with $1"; flock "$fd"; }
}

# logged FILE COMMAND...: runs a noisy command, and shows its last words only if it fails.
logged() {
	local log=$1

	shift
	"$@" >"$log" 2>&1 || { tail -n 30 "$log" >&2; die "$1 failed; its output is in $log"; }
}

# mirror SUITE: the address of the Debian archive that holds it.
mirror() {
	local label=Debian release=bookworm variable=DEBIAN_MIRROR

	[[ $1 != *-security ]] ||
		label=Debian-Security release=bookworm-security variable=DEBIAN_SECURITY_MIRROR
	[ -z "${!variable:-}" ] || { echo "${!variable}"; return; }
	# The second way serves where apt has sources, but has not fetched their lists.
	# shellcheck disable=SC2016 # apt expands it
	{
		apt-get indextargets --format '$(REPO_URI)' "Label: $label"
		apt-get indextargets --format '$(REPO_URI)' --no-release-info "Release: $release"
	} | sed -n 1p | grep . || die "apt lists no mirror of $release: add one, or set $variable"
}

# use_suites deb|deb-src SUITE...: sets APT to the options for a private apt state that
# lists only those suites. The system's own state is left alone, and root is not needed.
use_suites() {
	local type=$1 state=$CACHE/apt/$1-$2 suite address
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg

	[ -r $keyring ] || die "$keyring is missing: install debian-archive-keyring"
	lock "apt-$1-$2"
	shift
	mkdir -p "$state/lists/partial" "$state/parts"
	for suite; do
		address=$(mirror "$suite")
		echo "$type [arch=amd64 signed-by=$keyring] $address $suite main"
	done >"$state/sources.list"
	APT=(-qq -oDir::Etc::sourcelist="$state/sources.list" -oDir::Etc::sourceparts="$state/parts"
	     -oDir::State::Lists="$state/lists" -oDir::State::status=/dev/null
	     -oDir::Cache="$state" -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache=
	     -oAcquire::Retries=3 -oAPT::Sandbox::User="$(id -un)")
	apt-get "${APT[@]}" --error-on=any update || die "cannot read the package list of $*"
}
