# shellcheck shell=bash
# Installing with apt, for the scripts that set a machine up.

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

is_available() {
    [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# Prints the first of the names in "first|second" for which the test holds, if any.
first_that() {
    local name
    local -a names
    IFS='|' read -ra names <<<"$2"
    for name in "${names[@]}"; do
        if "$1" "$name"; then
            echo "$name"
            return
        fi
    done
}

# Each argument is a package, or "first|second" for the first that this system offers.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt, so nothing is installed; README.md lists what the build needs." >&2
        return
    fi
    local wanted name
    local -a missing=() chosen=()
    for wanted in "$@"; do
        name=$(first_that is_available "$wanted")
        [[ -n $(first_that is_installed "${name:-$wanted}") ]] || missing+=("$wanted")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0

    echo "Installing: ${missing[*]}"
    as_root apt-get update || echo "Some package lists could not be fetched; going on with the rest." >&2
    for wanted in "${missing[@]}"; do
        name=$(first_that is_available "$wanted")
        if [[ -z $name ]]; then
            echo "This system offers no package $wanted. jetdyno needs Debian 12, JetPack 6 or later, or Ubuntu 22.04" \
                "or later with its universe component." >&2
            return 1
        fi
        chosen+=("$name")
    done
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${chosen[@]}"
}
