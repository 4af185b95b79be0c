# shellcheck shell=bash
# Source this, then call need_redis.

# shellcheck source=fetch.sh
source "$(dirname "${BASH_SOURCE[0]}")/fetch.sh"

# Makes sure that redis-server is on the PATH.
need_redis() {
  command -v redis-server >/dev/null && return
  need_program redis redis-server redis-server redis-server redis-tools || return
  export PATH="$PATH:$tools_dir/redis/bin" # last, since conda brings an openssl of its own
}
