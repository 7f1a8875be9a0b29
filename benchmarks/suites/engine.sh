# The engine's inner loops, under JMH.
. "$here/clusters.sh"
build
"$allot_jdk/bin/java" --sun-misc-unsafe-memory-access=allow \
  -cp "$root/benchmarks/target/classes:$root/benchmarks/target/dependency/*:$root/standalone/target/allot/lib/*" \
  dev.allot.benchmarks.engine.EngineLoops "$@"
