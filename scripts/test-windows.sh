#!/usr/bin/env bash
# Builds the program for Windows, and runs its command-line tests under Wine. Arguments go to the tests.
# It needs Wine, MinGW-w64 (on Debian: wine wine64 gcc-mingw-w64-x86-64), and Rust's library for the target:
# rustup target add x86_64-pc-windows-gnu
set -euo pipefail
cd "$(dirname "$0")/.."

export WINEPREFIX=${CARGO_TARGET_DIR:-$PWD/target}/wine WINEDEBUG=-all LC_ALL=C.UTF-8
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
cargo test --locked --target x86_64-pc-windows-gnu --test cli --no-run
wineboot --init
trap 'wineserver --kill' EXIT

# Wine 8 lacks the library from which Rust takes random bytes.
random_library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$random_library" ] || x86_64-w64-mingw32-gcc -shared -o "$random_library" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
cargo test --locked --target x86_64-pc-windows-gnu --test cli -- "$@"
