# Gives Rust another target where rustup cannot. scripts/sdk and scripts/check-desktops source it.

# The target is added to a copy, so that the installed toolchain stays as it is.
toolchain=$PWD/target/toolchain/rust-$(rustc --version | cut -d ' ' -f 2)

copy_toolchain() {
    local source=$toolchain/lib/rustlib/src
    [ ! -d "$source" ] || return 0
    mkdir -p "$toolchain"
    cp -a "$(rustc --print sysroot)"/{bin,lib} "$toolchain"
    # The SDK takes the licences from here.
    mkdir -p "$toolchain/share/doc/rust"
    cp -a "$(rustc --print sysroot)"/share/doc/rust/{COPYRIGHT-library.html,licenses} "$toolchain/share/doc/rust"
    [ ! -d "$source" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "Run 'rustup target add $1', or 'rustup component add rust-src', or install micromamba." >&2
        exit 1
    fi
    micromamba create --quiet -y -p "$toolchain-src" -c conda-forge "rust-src=${toolchain##*-}"
    cp -a "$toolchain-src/lib/rustlib/src" "$source"
}

# Builds a target's standard library, unless it is installed, and puts that toolchain on the PATH.
# The verb is `build`, or `check` where nothing will be linked.
use_target() {
    local target=$1 verb=$2 rustlib=$toolchain/lib/rustlib empty=$toolchain-empty
    [ ! -d "$(rustc --print target-libdir --target "$target")" ] || return 0
    copy_toolchain "$target"
    PATH=$toolchain/bin:$PATH
    [ ! -d "$rustlib/$target" ] || return 0

    mkdir -p "$empty/src"
    touch "$empty/src/lib.rs"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$empty/Cargo.toml"
    RUSTC_BOOTSTRAP=1 cargo "$verb" --release -Zbuild-std=std,test --target "$target" \
        --manifest-path "$empty/Cargo.toml" --target-dir "$empty/target"
    local built=$empty/target/$target/release/deps
    if [[ $target == *-windows-gnu ]]; then
        for name in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target "$target" --emit=obj -o "$built/$name.o" \
                "$rustlib/src/rust/library/rtstartup/$name.rs"
        done
    fi
    mkdir "$rustlib/$target"
    cp -a "$built" "$rustlib/$target/lib"
}
