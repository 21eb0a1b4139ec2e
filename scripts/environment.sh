# Sourced by the other scripts. Installs conda-forge packages into a cache, and builds with them.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SPIRV_LEGAL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/spirv-legal}

# Prints the prefix for the packages listed in scripts/packages/$1.txt. It changes when they do.
prefix_of() {
  local sum
  sum=$(cksum <"$root/scripts/packages/$1.txt")
  echo "$cache/$1-${sum%% *}"
}

install_packages() {
  local prefix installer
  prefix=$(prefix_of "$1")
  [[ -e $prefix/.complete ]] && return
  installer=$(type -P micromamba || type -P mamba || type -P conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")
  if [[ -z $installer ]]; then
    echo "error: this needs micromamba, mamba or conda on PATH to install its dependencies." >&2
    echo "Install one of them (none needs root), or build with plain CMake: see docs/building.md." >&2
    exit 2
  fi
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $prefix/.complete ]] && exit
    echo "Installing the $1 packages into $prefix" >&2
    rm -rf "$prefix"
    "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      --file "$root/scripts/packages/$1.txt" </dev/null >&2
    touch "$prefix/.complete"
  ) 9>"$cache/lock"
}

toolchain=$(prefix_of toolchain)

# Configures the folder $1 with the toolchain and any further options, unless that is done already.
configure() {
  local folder=$root/$1 triple
  shift
  install_packages toolchain
  triple=$(uname -m)-conda-linux-gnu
  local options=(-G Ninja -DCMAKE_PREFIX_PATH="$toolchain" -DCMAKE_MAKE_PROGRAM="$toolchain/bin/ninja"
    -DCMAKE_C_COMPILER="$toolchain/bin/$triple-gcc" -DCMAKE_CXX_COMPILER="$toolchain/bin/$triple-g++"
    -DPython3_EXECUTABLE="$toolchain/bin/python" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DSPIRV_LEGAL_BUILD_TESTS=ON -DSPIRV_LEGAL_REQUIRE_PLUGIN=ON
    -DSPIRV_LEGAL_OPENCL_PREFIX="$(prefix_of opencl)" -DSPIRV_LEGAL_JUDGE_PREFIX="$(prefix_of judges)"
    -DSPIRV_LEGAL_LAYER_PREFIX="$(prefix_of layers)" "$@")
  [[ $(cat "$folder/.options" 2>/dev/null) == "$root ${options[*]}" ]] && return
  "$toolchain/bin/cmake" --fresh -S "$root" -B "$folder" --log-level=WARNING -Wno-unused-cli \
    "${options[@]}" >&2
  ln -sfn "$toolchain" "$folder/toolchain"
  echo "$root ${options[*]}" >"$folder/.options"
}

# Builds the targets named after the folder $1. Says nothing if they are up to date.
build() {
  local folder=$root/$1
  shift
  # The lock lets two of these scripts stand in one pipeline.
  flock "$folder" "$toolchain/bin/ninja" -C "$folder" -j "$(nproc)" "$@" </dev/null |
    { grep --line-buffered -v -e '^ninja: no work' -e '^ninja: Entering' -e 'Re-checking globbed' || true; } >&2
}

configure_sanitized() {
  configure build-sanitize -DCMAKE_C_COMPILER="$toolchain/bin/clang" \
    -DCMAKE_CXX_COMPILER="$toolchain/bin/clang++" -DCMAKE_BUILD_TYPE=Sanitize \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" -DSPIRV_LEGAL_SANITIZE=ON
}

configure_thread_sanitized() {
  configure build-threads -DCMAKE_C_COMPILER="$toolchain/bin/clang" \
    -DCMAKE_CXX_COMPILER="$toolchain/bin/clang++" -DCMAKE_BUILD_TYPE=Sanitize \
    -DCMAKE_CXX_FLAGS="-O0 -gline-tables-only" -DSPIRV_LEGAL_SANITIZE_THREADS=ON
}
