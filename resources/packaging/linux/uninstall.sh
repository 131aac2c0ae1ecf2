#!/bin/sh
# Removes what install.sh installed: yours, or with sudo that of every user. Projects and settings stay.
set -eu
prefix=$HOME/.local
if [ "$(id -u)" = 0 ]; then
    prefix=/usr/local
    export XDG_DATA_HOME=$prefix/share
    umask 022
fi
target=$prefix/lib/eigenscope

if [ ! -d "$target" ]; then
    echo "Eigenscope is not installed in $prefix." >&2
    exit 1
fi
"$target/eigenscope" --remove-shortcut
if [ "$(readlink "$prefix/bin/eigenscope")" = "$target/eigenscope" ]; then
    rm "$prefix/bin/eigenscope"
fi
rm -rf "$target"
