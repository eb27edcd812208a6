# Sets up this checkout's Python environment in the cache folder. The launcher and the test
# command source it with $root set, call ensure_environment, and then use $venv.

cache=${SPECMONKEY_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/specmonkey}
case $cache in
/*) ;;
"~/"*) cache=$HOME/${cache#"~/"} ;;
*) cache=$PWD/$cache ;;
esac
venv=$cache/python/$(printf %s "$root" | sha256sum | cut -c1-12)

fail() {
    printf '%s\n' "$@" >&2
    exit 2
}

find_python() {
    for python in python3 /usr/bin/python3 python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' \
            2>/dev/null && return
    done
    return 1
}

ensure_python() {
    find_python && return
    lacking="specmonkey needs Python 3.11 or later, with its venv module."
    command -v apt-get >/dev/null || fail "$lacking" "Install it with your package manager."
    packages="python3 python3-venv ca-certificates"
    [ "$(id -u)" = 0 ] || fail "$lacking" "Run: sudo apt-get update && sudo apt-get install $packages"
    apt-get update || true # One broken third-party source need not stop the install.
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $packages || true
    find_python || fail "$lacking" "apt-get did not provide it. Install it, and put it on PATH."
}

remove_environments_of_deleted_checkouts() {
    for record in "$cache"/python/*/checkout; do
        if [ -f "$record" ] && [ ! -d "$(cat "$record")" ]; then
            rm -rf "${record%/checkout}"
        fi
    done
}

# A copy of pyproject.toml marks each finished install, so a broken-off one is done again.
is_installed() {
    [ -x "$venv/bin/python" ] && cmp -s "$root/pyproject.toml" "$venv/installed-$1"
}

pip_install() {
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" ||
        fail "pip could not install specmonkey's Python packages." \
            "Check the network and the free space in $cache, and run the command again."
}

install() {
    echo "Setting up Python packages in $venv (a few minutes, once) ..."
    if [ ! -x "$venv/bin/python" ] || [ ! -f "$venv/checkout" ]; then
        ensure_python
        remove_environments_of_deleted_checkouts
        "$python" -m venv --clear "$venv"
        printf %s "$root" >"$venv/checkout"
    fi
    if ! is_installed run; then
        pip_install --editable "$root"
        cp -f "$root/pyproject.toml" "$venv/installed-run"
    fi
    if [ "$1" = dev ]; then
        pip_install "pip>=25.1" # The first to read dependency groups.
        (cd "$root" && pip_install --group dev)
        cp -f "$root/pyproject.toml" "$venv/installed-dev"
    fi
}

# ensure_environment run|dev
ensure_environment() {
    is_installed "$1" && return
    mkdir -p "$cache/python" ||
        fail "Cannot write to $cache." "Set SPECMONKEY_CACHE to a folder that you can write to."
    (
        flock 9
        is_installed "$1" || install "$1"
    ) 9>"$cache/python/lock" >&2 </dev/null
}
