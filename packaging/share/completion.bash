# shellcheck shell=bash
# Completion for jetdyno and jetdyno-cli. The words come from the programs themselves, so they are never out of date.

_jetdyno() {
    local -r program=$1 typed=$2 previous=$3
    local -a command=()
    local help choices=
    if [[ $program == *-cli && $COMP_CWORD -gt 1 ]]; then
        command=("${COMP_WORDS[1]}")
    fi
    help=$("$program" "${command[@]}" --help 2>/dev/null)

    if [[ $typed == -* ]]; then
        choices=$(grep -oE '^ +(-[^ ]+ *)+' <<<"$help" | grep -oE -- '--[a-z0-9-]+')
    elif [[ $program == *-cli && $COMP_CWORD -eq 1 ]]; then
        choices=$(sed -n '/^subcommands:/I,$ s/^  \([a-z]\+\) .*/\1/p' <<<"$help")
    elif [[ $COMP_CWORD -eq 2 && $previous =~ ^(run|tune|diagnose|kernel)$ ]]; then
        choices=$("$program" workloads | grep -oE '^[a-z]+')
    elif [[ $previous == --* ]]; then
        choices=$(sed -nE "s/^ +${previous//[^a-z0-9-]/} ([a-z0-9]+([|,][a-z0-9]+)+)( .*)?$/\1/p" <<<"$help" | tr '|,' '  ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

# Where none of those fits, file names do.
complete -o default -F _jetdyno jetdyno jetdyno-cli
