# shellcheck shell=bash
# The browser for the test of the demo's page. With REQUIRE_CHROMIUM=true, its absence is a failure and not a skip.

has_chromium() {
  command -v chromium >/dev/null && command -v chromedriver >/dev/null
}

# Says so if the browser test cannot run.
check_chromium() {
  has_chromium && return
  local cure="put chromium and chromedriver on the PATH ('apt install chromium chromium-driver')"
  if [[ ${REQUIRE_CHROMIUM:-} == true ]]; then
    echo "The browser test is required: $cure." >&2
    return 1
  fi
  echo "SKIPPING the browser test. To run it, $cure." >&2
}

# Installs Debian's packages, which takes root.
install_chromium() {
  has_chromium && return
  # One unreachable source fails the update, though the others may have the packages.
  apt-get update -qq || true
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium chromium-driver fonts-dejavu-core
}
