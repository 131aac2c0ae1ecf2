#!/bin/sh
# Installs Eigenscope, or upgrades it: for you, or with sudo for every user.
set -eu
here=$(dirname "$(readlink -f "$0")")
prefix=$HOME/.local
if [ "$(id -u)" = 0 ]; then
    prefix=/usr/local
    export XDG_DATA_HOME=$prefix/share
    umask 022
fi
target=$prefix/lib/eigenscope

mkdir -p "$prefix/lib" "$prefix/bin"
if [ "$here" != "$(readlink -f "$target")" ]; then
    # The earlier version stays until the new one is whole.
    rm -rf "$target.new"
    mkdir "$target.new"
    cp -RP "$here/eigenscope" "$here/_internal" "$here/install.sh" "$here/uninstall.sh" "$target.new"
    chmod -R a+rX "$target.new"
    rm -rf "$target"
    mv "$target.new" "$target"
fi
ln -sf "$target/eigenscope" "$prefix/bin/eigenscope"
"$target/eigenscope" --add-shortcut
