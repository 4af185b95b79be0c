# shellcheck shell=bash
# Source this, then call need_redis. Nothing here needs root, and all that it fetches goes into .tools/.

tools_dir="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools"

# Makes sure that redis-server is on the PATH, or fails with one line on what to install.
need_redis() {
  command -v redis-server >/dev/null && return
  local home="$tools_dir/redis" log="$tools_dir/redis-fetch.log"
  if ! redis_runs_in "$home"; then
    mkdir -p "$tools_dir"
    if ! fetch_redis "$home" >"$log" 2>&1; then
      echo "Install Redis ('brew install redis', 'apt install redis-server'): none is on the PATH, and fetching one failed (see $log)." >&2
      return 1
    fi
    echo "Fetched Redis into $home, as none was on the PATH." >&2
  fi
  export PATH="$PATH:$home/bin" # last, since conda brings an openssl of its own
}

redis_runs_in() {
  "$1/bin/redis-server" --version >/dev/null 2>&1
}

fetch_redis() {
  local home=$1
  rm -rf "$home" # what an interrupted fetch left
  fetch_from_conda "$home" redis-server && redis_runs_in "$home" && return
  rm -rf "$home"
  fetch_redis_from_debian "$home" && redis_runs_in "$home"
}

# fetch_from_conda DIR PACKAGE: installs a package, such as 'redis-server=6.2' or 'valkey-server', into DIR/bin.
fetch_from_conda() {
  micromamba create --yes --root-prefix "$tools_dir/conda" --prefix "$1" --override-channels --channel conda-forge "$2"
}

# fetch_redis_from_debian DIR: unpacks Redis, and the libraries that this system lacks, behind DIR/bin.
fetch_redis_from_debian() {
  local home=$1 apt="$1/apt" deb program
  mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$home/bin"
  # State of its own, and none of the system's hooks, is what lets apt run without root.
  cat >"$apt/apt.conf" <<CONF
Dir::State::Lists "$apt/lists";
Dir::Cache "$apt";
Debug::NoLocking "true";
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF
  # One unreachable source fails the update, though the others may have Redis.
  apt-get -c "$apt/apt.conf" update || true
  apt-get -c "$apt/apt.conf" install --yes --download-only --reinstall --no-install-recommends redis-server redis-tools || return
  for deb in "$apt"/archives/*.deb; do
    dpkg -x "$deb" "$home" || return
  done
  rm -rf "$apt"

  # Launchers keep the unpacked libraries away from every other program.
  for program in redis-server redis-cli; do
    cat >"$home/bin/$program" <<'LAUNCHER'
#!/bin/sh
usr="${0%/*}/../usr"
LD_LIBRARY_PATH=$(printf '%s:' "$usr"/lib/*-linux-*)$usr/lib exec "$usr/bin/${0##*/}" "$@"
LAUNCHER
    chmod +x "$home/bin/$program"
  done
}
