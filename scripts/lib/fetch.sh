# shellcheck shell=bash
# Fetches the servers that the scripts need. Nothing here needs root, and all that it fetches goes into .tools/.

tools_dir="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools"

# need_program NAME PROGRAM CONDA_PACKAGE DEBIAN_PACKAGE...: has PROGRAM in .tools/NAME/bin, from the first source
# that works, or fails with one line on what to install.
need_program() {
  local name=$1 program=$2 home="$tools_dir/$1" log="$tools_dir/$1-fetch.log"
  runs_in "$home" "$program" && return
  mkdir -p "$tools_dir"
  if ! fetch "$home" "${@:2}" >"$log" 2>&1; then
    echo "Install $name ('brew install $name', 'apt install $4'): none was found, and fetching it failed (see $log)." >&2
    return 1
  fi
  echo "Fetched $name into $home, as none was found." >&2
}

runs_in() {
  "$1/bin/$2" --version >/dev/null 2>&1
}

fetch() {
  local home=$1 program=$2
  rm -rf "$home" # what an interrupted fetch left
  fetch_from_conda "$home" "$3" && runs_in "$home" "$program" && return
  rm -rf "$home"
  fetch_from_debian "$home" "${@:4}" && runs_in "$home" "$program"
}

# fetch_from_conda DIR PACKAGE: installs a package, such as 'redis-server=6.2' or 'valkey-server', into DIR/bin.
fetch_from_conda() {
  micromamba create --yes --root-prefix "$tools_dir/conda" --prefix "$1" --override-channels --channel conda-forge "$2"
}

# fetch_from_debian DIR PACKAGE...: unpacks the packages, and the libraries that this system lacks, behind DIR/bin.
fetch_from_debian() {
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
  # One unreachable source fails the update, though the others may have the packages.
  apt-get -c "$apt/apt.conf" update || true
  apt-get -c "$apt/apt.conf" install --yes --download-only --reinstall --no-install-recommends "${@:2}" || return
  for deb in "$apt"/archives/*.deb; do
    dpkg -x "$deb" "$home" || return
  done
  rm -rf "$apt"

  # Launchers keep the unpacked libraries away from every other program.
  for program in "$home"/usr/bin/redis-* "$home"/usr/bin/prometheus "$home"/usr/lib/postgresql/*/bin/*; do
    [[ -e $program ]] || continue
    cat >"$home/bin/${program##*/}" <<LAUNCHER
#!/bin/sh
usr="\${0%/*}/../usr"
LD_LIBRARY_PATH=\$(printf '%s:' "\$usr"/lib/*-linux-*)\$usr/lib exec "\$usr/${program#"$home"/usr/}" "\$@"
LAUNCHER
    chmod +x "$home/bin/${program##*/}"
  done
}
