# Installs what the other scripts need, on Debian or Ubuntu. They source this file.

BUILD_PACKAGES=(build-essential ca-certificates curl pkg-config)
DESKTOP_PACKAGES=(libwebkit2gtk-4.1-dev fonts-noto-cjk fonts-noto-core)

say() { echo "tilefold: $*" >&2; }

# Installs those of the named system packages that are missing, and says which.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get, so make sure yourself that the like of these is installed: $*"
    return
  fi
  local missing=() sudo=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  say "installing system packages: ${missing[*]}"
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Whether version $1 is at least $2.
at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

# The distributions' own Rust is too old, so a missing one comes from rustup.
need_rust() {
  need_packages "${BUILD_PACKAGES[@]}"
  local wanted
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
  at_least "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" "$wanted" && return
  say "installing Rust $wanted with rustup"
  if command -v rustup >/dev/null; then
    rustup toolchain install "$wanted" >&2
  else
    curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain "$wanted" >&2
  fi
  export RUSTUP_TOOLCHAIN=$wanted
}

# Rust, with its standard library for these targets. A toolchain on the PATH that has them is kept.
need_targets() {
  local target missing=()
  for target in "$@"; do
    [[ -d $(rustc --print target-libdir --target "$target" 2>/dev/null) ]] || missing+=("$target")
  done
  ((${#missing[@]})) || return 0
  need_rust
  say "installing Rust's standard library for $* with rustup"
  rustup target add "$@" >&2
}

# Node 20 or later, and the packages of package.json.
need_node() {
  command -v npm >/dev/null || need_packages nodejs npm
  PATH="$PWD/target/node/node_modules/.bin:$PATH"
  if ! at_least "$(node --version | tr -d v)" 20; then
    # A distribution's npm cannot find its modules under another Node, so npm comes too.
    say "installing Node 22 into target/node, because this machine's is too old"
    npm install --silent --prefix target/node node@22 npm@10 >&2
    hash -r
  fi
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent --no-audit --no-fund >&2
}

# Ubuntu's browsers are snaps, which cannot read the tests' files, so there Playwright brings its own.
need_browser() {
  if grep -qs '^ID=ubuntu' /etc/os-release; then
    npx playwright install --with-deps chromium firefox >&2
  else
    # The shell is Chromium without its own windows and services, and opens a page with far less work.
    need_packages chromium-headless-shell firefox-esr
    export FIREFOX=${FIREFOX:-$(command -v firefox-esr)}
    export CHROMIUM=${CHROMIUM:-$(command -v chromium-headless-shell)}
  fi
}
