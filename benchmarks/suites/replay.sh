# Replays logs of the Parallel Workloads Archive from the folder given, or from ../shared/traces.
logs=${1:-$here/../../shared/traces}
"$allot" replay --help >/dev/null # Builds, so that no figure includes that.

# The last cell of the table's row that begins so, with hours:minutes:seconds as seconds.
cell() {
  awk -v row="$1" 'index($0, row) == 1 { n = split($NF, part, ":"); print (n == 3 ? part[1] * 3600 + part[2] * 60 + part[3] : $NF) }' "$work/table"
}

# replay NAME LOG OPTION...
replay() {
  name=$1 log=$logs/$2.swf.gz
  shift 2
  began=$(date +%s)
  "$allot" replay "$log" --out "$work/out.csv" "$@" >"$work/table" 2>"$work/errors" || { cat "$work/errors" >&2; exit 1; }
  figure "${name}_replay_time" $(($(date +%s) - began)) s
  figure "${name}_slowdown" "$(cell 'Mean bounded slowdown')" ratio
  figure "${name}_mean_wait" "$(cell 'Mean wait  ')" s
  figure "${name}_p99_wait" "$(cell '99th-percentile wait')" s
  figure "${name}_worst_wait" "$(cell 'Worst wait')" s
}

for policy in easy sjbf default; do
  replay "kth_$policy" KTH-SP2-1996-2 --policy $policy
  replay "sdsc_blue_$policy" SDSC-BLUE-2000-4.2-cln --policy $policy
  replay "curie_$policy" CEA-Curie-2011-2.1-cln --policy $policy --processors 80640
done
for policy in easy default; do
  replay "curie_93312_$policy" CEA-Curie-2011-2.1-cln --policy $policy
  replay "thunder_64_$policy" LLNL-Thunder-2007-1.1-cln --policy $policy --processors 64
done
for order in hilbert rows; do
  replay "kth_torus_$order" KTH-SP2-1996-2 --topology "torus:5x5x4$([ $order = hilbert ] || echo :rows)"
  figure "kth_torus_${order}_mean_hops" "$(cell 'Mean hops')" hops
done
