#!/bin/bash -p
# Starts the service that this file is named for, in place of this process.
allot_self=$(readlink -f "$0")
allot_home=${allot_self%/*/*}
. "$allot_home/lib/find-jdk.sh"

# A JVM reads arguments and file names in its locale's encoding, which is ASCII when none is set.
{ export LC_ALL=C.UTF-8; } 2>/dev/null

allot_module=${allot_self##*/allot-}
[ "$allot_module" != nodes ] || allot_module=node
case $allot_module in
  # The agent shares its machine or container with the jobs, so it starts small and compiles little.
  agent) allot_options="-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms16m -XX:MaxRAMPercentage=25" ;;
  controller) allot_options="-XX:+UseSerialGC -Xms16m -XX:MaxRAMPercentage=50" ;;
  # Classes, compiled code and network buffers need the rest of the container's limit.
  *)
    allot_options="-XX:MaxRAMPercentage=60 -XX:+UseCompactObjectHeaders"
    # A JVM warns of this option where the kernel has no huge pages to give.
    { read -r allot_pages </sys/kernel/mm/transparent_hugepage/enabled; } 2>/dev/null
    case ${allot_pages-} in *"[madvise]"*) allot_options+=" -XX:+UseTransparentHugePages" ;; esac
    ;;
esac
allot_jar=("$allot_home/lib/allot-$allot_module"-[0-9]*.jar)
set -f
# shellcheck disable=SC2086 # Lists of options.
exec "$allot_jdk/bin/java" --sun-misc-unsafe-memory-access=allow -XX:+ExitOnOutOfMemoryError \
  $allot_options ${ALLOT_JAVA_OPTIONS-} -jar "${allot_jar[0]}" "$@"
