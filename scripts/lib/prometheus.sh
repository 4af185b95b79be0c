# shellcheck shell=bash
# Source this, then call need_prometheus.

# shellcheck source=fetch.sh
source "$(dirname "${BASH_SOURCE[0]}")/fetch.sh"

# Makes sure that prometheus is on the PATH.
need_prometheus() {
  command -v prometheus >/dev/null && return
  need_program prometheus prometheus prometheus prometheus || return
  export PATH="$PATH:$tools_dir/prometheus/bin"
}
