# Sourced after find-jdk.sh. How the commands' JVM is started, and where its AOT cache is.
allot_jvm="--sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
# A JVM does not notice that a cache is of older jars, so their sum is in its name.
allot_sum=
[ ! -r "$allot_home/lib/commands.sum" ] || read -r allot_sum <"$allot_home/lib/commands.sum"
allot_cache=$allot_home/lib/commands-$allot_sum-$allot_version.aot
