# shellcheck shell=bash
# Source this to build an outside application against jars that no other build ever sees.

published=(lock-spring-boot-autoconfigure lock-spring-boot-starter)

# private_repository DIRECTORY: makes a Maven repository that shares the user's downloads, but not dev/.
private_repository() {
  local group
  mkdir -p "$1"
  for group in ~/.m2/repository/*; do
    [[ ! -e $group || $group == */dev ]] || ln -s "$group" "$1"
  done
}

# built_version CHECKOUT
built_version() {
  sed -n 's/^version=//p' "$1/lock-spring-boot-starter/target/maven-archiver/pom.properties"
}

# add_built_jars CHECKOUT REPOSITORY: copies in the two jars and their POMs, and nothing else.
add_built_jars() {
  local module home version
  version=$(built_version "$1")
  for module in "${published[@]}"; do
    home=$2/dev/distlock/$module/$version
    mkdir -p "$home"
    cp "$1/$module/target/$module-$version.jar" "$home"
    cp "$1/$module/target/published.pom" "$home/$module-$version.pom"
  done
}
