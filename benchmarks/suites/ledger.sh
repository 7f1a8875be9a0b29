# The ledger's size after a synthetic month, and the totals of a migrated one.
. "$here/clusters.sh"
build
# PostgreSQL runs as another user when root starts it.
chmod go+x "$work"
"$allot_jdk/bin/java" -cp "$root/benchmarks/target/classes:$root/standalone/target/allot/lib/*" \
  dev.allot.benchmarks.ledger.LedgerMonth "$root/standalone/target/allot" "$work" "$@"
