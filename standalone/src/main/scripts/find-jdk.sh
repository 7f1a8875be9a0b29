# Sourced by every launcher. Sets allot_jdk to a JDK 25 or newer, or says what to install and exits.

allot_is_jdk() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
  while IFS='="' read -r allot_key _ allot_version _; do
    if [ "$allot_key" = JAVA_VERSION ]; then
      [ "${allot_version%%[!0-9]*}" -ge 25 ] 2>/dev/null
      return
    fi
  done <"$1/release"
  return 1
}

allot_find_jdk() {
  # The images and the node archive bring their own.
  allot_jdk=${allot_home:+$allot_home/runtime}
  [ -n "$allot_jdk" ] && allot_is_jdk "$allot_jdk" && return
  allot_jdk=${JAVA_HOME-}
  allot_is_jdk "$allot_jdk" && return
  for allot_jdk in /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME-}"/.sdkman/candidates/java/* "${HOME-}"/.jdks/*; do
    # Version 25 is the tested one, so a newer JDK is taken only from JAVA_HOME or PATH.
    allot_is_jdk "$allot_jdk" && [ "${allot_version%%[!0-9]*}" = 25 ] && return
  done
  allot_jdk=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
  allot_is_jdk "$allot_jdk" && return
  echo "Allot needs JDK 25: install Temurin 25 from https://adoptium.net, or set JAVA_HOME to a JDK 25." >&2
  exit 1
}

allot_find_jdk
