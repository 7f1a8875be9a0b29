# Sourced after find-jdk.sh. How the commands' JVM is started, and where its AOT caches are.
allot_jvm="--sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"
# A command is over before compiling pays, and moving the cache to a random address takes long.
allot_jvm+=" -XX:CompileThresholdScaling=20 -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining -XX:ArchiveRelocationMode=0"
# The cache would otherwise hold machine code, which crashes on a processor older than the build's.
allot_jvm+=" -XX:-AOTAdapterCaching"
# A JVM does not notice that a cache is of older jars, so their sum is in its name.
allot_sum=
[ ! -r "$allot_home/lib/commands.sum" ] || read -r allot_sum <"$allot_home/lib/commands.sum"
allot_cache=$allot_home/lib/commands-$allot_sum-$allot_version
