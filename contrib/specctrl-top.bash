# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion of specctrl-top's command line, for bash-completion.

# _specctrl_top_options COMMAND: the long options that it takes.
_specctrl_top_options() {
	local judging='--cpus --threshold --stall --pid --tid --comm --cgroup --threads'
	judging+=' --pod --container --vm --unit'
	local sampling='--interval --housekeeping --hardware --root'
	local viewing='--count --batch --json --csv --output --show --hide --list --summary --quiet'
	viewing+=' --sleeps --per-thread'

	echo --help --version
	case $1 in
	check)   echo "$judging $sampling --list-tenants --from --to --json --html --output --sleeps" \
		--fail-on ;;
	measure) echo --cpus --interval --housekeeping --count --metric --json --html --output \
		--vary --neighbour --pid --counter ;;
	record)  echo "$judging $sampling $viewing --force --compact" ;;
	replay)  echo "$judging $viewing --from --to --html" ;;
	cut)     echo --from --to --output --force --compact ;;
	diff)    echo "$judging --json --html --output" ;;
	export)  echo "$judging $sampling --count --prometheus --per-cpu --flight --flight-size" \
		--no-threads --per-tenant ;;
	*)       echo "$judging $sampling $viewing --html --list-tenants --fail-on" ;;
	esac
}

# _specctrl_top_offer WORDS [PREFIX]
_specctrl_top_offer() {
	mapfile -t COMPREPLY < <(compgen -P "${2:-}" -W "$1" -- "${cur#"${2:-}"}")
}

# _specctrl_top_tenants PROGRAM KIND: a name is somebody else's text, so compgen must not expand it.
_specctrl_top_tenants() {
	local kind name

	COMPREPLY=()
	while IFS=$'\t' read -r kind name _; do
		[[ $kind == "$2" ]] || continue
		[[ $kind != pod || $name == "$cur"* ]] || name=${name#*/}
		printf -v name %q "$name"
		[[ $name != "$cur"* ]] || COMPREPLY+=("$name")
	done < <("$1" --list-tenants 2>/dev/null)
}

_specctrl_top() {
	local cur prev words cword split index

	_init_completion -s || return

	# COMP_WORDS, which _command_offset counts in, is also split at each =.
	for ((index = 1; index < COMP_CWORD; index++)); do
		if [[ ${COMP_WORDS[index]} == -- && ${words[1]} == @(-*|measure|record) ]]; then
			_command_offset $((index + 1))
			return
		fi
	done

	case $prev in
	--root | --output | --prometheus | --flight | -o)
		_filedir
		return ;;
	--pid | -p)
		_pids
		return ;;
	--comm)
		_pnames -s
		return ;;
	--cgroup)
		mapfile -t COMPREPLY < <(compgen -d -S / -- "/sys/fs/cgroup/${cur#/}")
		COMPREPLY=("${COMPREPLY[@]#/sys/fs/cgroup}")
		compopt -o nospace
		return ;;
	--pod | --container | --vm | --unit)
		_specctrl_top_tenants "$1" "${prev#--}"
		return ;;
	--show | --hide)
		_specctrl_top_offer "$("$1" --list 2>/dev/null | cut -d ' ' -f 1)" "${cur%"${cur##*,}"}"
		return ;;
	--interval | --count | --cpus | --threshold | --housekeeping | --metric | --tid | -[incH])
		return ;;
	--vary)
		_specctrl_top_offer 'ibrs sibling poll ssbd'
		return ;;
	--fail-on)
		_specctrl_top_offer noisy
		return ;;
	--stall | --from | --to | --neighbour | --counter | --flight-size)
		return ;;
	esac
	[[ $split == false ]] || return

	if [[ $cur == -* ]]; then
		_specctrl_top_offer "$(_specctrl_top_options "${words[1]}")"
	elif ((cword == 1)); then
		_specctrl_top_offer 'check measure record replay cut diff export'
	elif [[ ${words[1]} == @(check|replay|cut|diff) ]]; then
		_filedir
	fi
}

complete -F _specctrl_top specctrl-top
