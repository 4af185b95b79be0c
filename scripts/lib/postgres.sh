# shellcheck shell=bash
# Source this, then call need_postgres. It may set the EXIT trap.

# shellcheck source=fetch.sh
source "$(dirname "${BASH_SOURCE[0]}")/fetch.sh"

# Makes sure that PostgreSQL is where the tests look: on the PATH, or in Debian's directory.
need_postgres() {
  command -v initdb >/dev/null && return
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null && return
  need_program postgresql initdb postgresql postgresql || return
  local home="$tools_dir/postgresql"
  if ((EUID == 0)); then
    # PostgreSQL refuses root, so the tests run it as nobody, who may be unable to enter this checkout.
    postgres_copy=$(mktemp -d)
    trap 'rm -rf "$postgres_copy"' EXIT
    cp -a "$home/." "$postgres_copy"
    chmod -R a+rX "$postgres_copy"
    home=$postgres_copy
  fi
  export PATH="$PATH:$home/bin"
}
