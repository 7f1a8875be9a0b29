# Spread-n-Share against compact placement, in simulation: seeded mixes of synthetic programs or,
# given LOG LEAVES NODES_ON_EACH JOBS, the first jobs of a workload log on a fat tree.
"$allot" replay --help >/dev/null # Builds.
. "$here/../standalone/src/main/scripts/find-jdk.sh"
"$allot_jdk/bin/java" -XX:+UseSerialGC \
  -cp "$(echo "$here"/../standalone/target/allot/lib/allot-simulator-*.jar)" "$here/suites/Spreading.java" "$@"
