function __lorikeet_cli_candidates
    set -l typed (commandline -ct)
    set -l found (lorikeet-cli __complete (commandline -opc)[2..] "$typed" 2>/dev/null)
    set -q found[1]; and printf '%s\n' $found
end
complete -c lorikeet-cli -f -n '__lorikeet_cli_candidates >/dev/null' -a '(__lorikeet_cli_candidates)'
