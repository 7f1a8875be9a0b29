#!/bin/bash -p
# Starts a JVM for the command that this file is named for or, as allot-launch, for the one that its
# first argument names. The names of its variables are prefixed because sbatch passes the environment
# on, and must not overwrite one of the user's. Bash, because dash drops exported functions such as
# `module`; -p passes them on without running them here.
allot_self=$0
[ ! -L "$allot_self" ] || allot_self=$(readlink -f "$allot_self")
case $allot_self in
  */*) allot_home=${allot_self%/*}/.. ;;
  *) allot_home=.. ;;
esac
allot_name=${allot_self##*/}
if [ "$allot_name" = allot-launch ]; then
  allot_name=$1
  shift
fi
. "$allot_home/lib/find-jdk.sh"
. "$allot_home/lib/commands-jvm.sh"

# A JVM reads arguments, variables and file names in its locale's encoding, which is ASCII when none
# is set or installed. The caller's own setting goes along as a property, for jobs to inherit.
allot_locale=${LC_ALL+LC_ALL=$LC_ALL}
{ export LC_ALL=C.UTF-8; } 2>/dev/null

case "$allot_name $*" in "allot help up" | "allot help replay") set -- "$2" --help ;; esac
case "$allot_name ${1-}" in "allot up" | "allot replay")
  if [ ! -d "$allot_home/postgres" ]; then
    echo "allot: error: \"$1\" is not in the images or the node archive; run it from a clone or the full archive" >&2
    exit 2
  fi
esac
if [ "$allot_name" = allot ] && [ "${1-}" = replay ]; then
  shift
  exec "$allot_jdk/bin/java" --sun-misc-unsafe-memory-access=allow -XX:+UseSerialGC -Xms256m \
    ${ALLOT_JAVA_OPTIONS-} -jar "$allot_home"/lib/allot-simulator-*.jar "$@"
fi
if [ "$allot_name" = allot ] && [ "${1-}" = up ]; then
  shift
  [ -e "$allot_cache-slurm.aot" ] || [ ! -w "$allot_home/lib" ] || (nice "$allot_home/libexec/allot-rehearse" </dev/null >/dev/null 2>&1 &)
  # A script's background commands start with INT ignored, and a JVM would leave it so.
  allot_restore="env --default-signal=INT"
  $allot_restore true 2>/dev/null || allot_restore=
  exec $allot_restore "$allot_jdk/bin/java" --sun-misc-unsafe-memory-access=allow \
    -XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${ALLOT_JAVA_OPTIONS-} -Dallot.home="$allot_home" \
    -jar "$allot_home"/lib/allot-standalone-*.jar "$@"
fi
case "$allot_name $*" in "allot help node calibrate" | "allot help nodes calibrate") set -- node calibrate --help ;; esac
case "$allot_name ${1-} ${2-}" in "allot node calibrate" | "allot nodes calibrate")
  set -- "$allot_home"/lib/allot-agent-[0-9]*.jar "${@:2}"
  [ -e "$1" ] || { echo "allot: error: run this on the node, where the agent is installed" >&2; exit 2; }
  exec "$allot_jdk/bin/java" -XX:+UseSerialGC -XX:MaxRAMPercentage=50 -jar "$@"
esac
# A job that requeues itself is sent TERM at once, and must still hear that its call succeeded.
case "$allot_name ${SLURM_JOB_ID:+inside} ${1-}" in "scontrol inside requeue"*) trap '' TERM ;; esac
case $allot_name in
  # It serves one srun and may count against a job's memory, so garbage is collected early.
  allot-once) allot_jvm+=" -Xms16m -Xmn4m -XX:+SuppressFatalErrorMessage" ;;
  # It serves one user's steps on a node from outside their jobs, so nothing may be loaded into it.
  allot-steps)
    allot_jvm+=" -XX:CompileThresholdScaling=0.5 -Djdk.reflect.useNativeAccessorOnly=true -XX:+SuppressFatalErrorMessage"
    allot_jvm+=" -Xms24m -Xmn8m -Xmx1g -XX:+DisableAttachMechanism"
    ;;
  # It lasts, so compiling pays. A long list makes its heap grow, for which two threads and huge pages
  # are quicker. It gives that heap back at once, and leaves no file if it crashes.
  allot-warm)
    allot_jvm=${allot_jvm/UseSerialGC/UseParallelGC}
    allot_jvm+=" -XX:CompileThresholdScaling=0.5 -Djdk.reflect.useNativeAccessorOnly=true -XX:+SuppressFatalErrorMessage"
    allot_jvm+=" -Xms32m -XX:ParallelGCThreads=2 -XX:+UseTransparentHugePages -XX:MaxTenuringThreshold=0 -XX:MaxHeapFreeRatio=70"
    ;;
  # These may hold 100,000 jobs until they end, so compiling early pays, and copying them again does not.
  squeue | sacct | sprio) allot_jvm+=" -XX:CompileThresholdScaling=2 -XX:MaxTenuringThreshold=0" ;;
esac
# A JVM raises its limit on open files, so the caller's goes to jobs as a property.
case "$allot_name ${1-}" in "sbatch "* | "allot submit") allot_jvm+=" -Dallot.files=$(ulimit -Sn)" ;; esac

# A JVM that cannot use the cache goes on without it, and would say so on standard output.
allot_start=()
[ "$allot_name" = allot ] && allot_cache+=-allot.aot || allot_cache+=-slurm.aot
[ ! -r "$allot_cache" ] || allot_start=(-XX:AOTCache="$allot_cache" -Xlog:disable)
exec "$allot_jdk/bin/java" $allot_jvm "${allot_start[@]}" \
  -Dallot.umask="$(umask)" -Dallot.locale="$allot_locale" \
  -cp "$allot_home"/lib/allot-cli-*.jar dev.allot.cli.Main "$allot_name" "$@"
