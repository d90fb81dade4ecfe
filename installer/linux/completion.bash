# shellcheck shell=bash
_lorikeet_cli() {
    local line=${COMP_LINE:0:COMP_POINT} words
    read -ra words <<<"$line"
    [[ $line != *' ' ]] || words+=('')
    mapfile -t COMPREPLY < <("$1" __complete "${words[@]:1}" 2>/dev/null)
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
    # Bash replaces only what follows the last : or = of a word.
    local kept=${words[-1]%"$2"}
    COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}
complete -o default -F _lorikeet_cli lorikeet-cli
