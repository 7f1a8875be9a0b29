# Replays logs of the Parallel Workloads Archive from the folder given, or from ../shared/traces.
logs=${1:-$here/../../shared/traces}
"$allot" replay --help >/dev/null # Builds, so that no figure includes that.

# replay NAME LOG OPTION...
replay() {
  name=$1 log=$2
  shift 2
  began=$(date +%s)
  tabulate "$log" "$@"
  figure "${name}_replay_time" $(($(date +%s) - began)) s
  figure "${name}_slowdown" "$(cell 'Mean bounded slowdown')" ratio
  figure "${name}_mean_wait" "$(cell 'Mean wait  ')" s
  figure "${name}_p99_wait" "$(cell '99th-percentile wait')" s
  figure "${name}_worst_wait" "$(cell 'Worst wait')" s
  case " $* " in *" --accounts "*)
    figure "${name}_under_target_wait" "$(cell 'Under target: mean wait')" s
    figure "${name}_over_target_wait" "$(cell 'Over target: mean wait')" s
  esac
}

kth=$logs/KTH-SP2-1996-2.swf.gz
curie=$logs/CEA-Curie-2011-2.1-cln.swf.gz

# Most of Thunder's jobs state no limit, and the rest never wait. Those without get a synthetic one:
# the first of 1, 4, 16 ... hours that is at least twice their run time.
gzip -dc "$logs/LLNL-Thunder-2007-1.1-cln.swf.gz" |
  awk '!/^;/ && NF && $9 <= 0 { for ($9 = 3600; $9 < 2 * $4; ) $9 *= 4 } 1' >"$work/thunder.swf"

for policy in easy sjbf default; do
  replay "kth_$policy" "$kth" --policy $policy
  replay "sdsc_blue_$policy" "$logs/SDSC-BLUE-2000-4.2-cln.swf.gz" --policy $policy
  replay "curie_$policy" "$curie" --policy $policy --processors 80640
done
for policy in slurm default; do
  replay "kth_accounts_$policy" "$kth" --accounts --policy $policy
  replay "sdsc_blue_accounts_$policy" "$logs/SDSC-BLUE-2000-4.2-cln.swf.gz" --accounts --policy $policy
  replay "curie_accounts_$policy" "$curie" --accounts --policy $policy --processors 80640
  replay "curie_93312_accounts_$policy" "$curie" --accounts --policy $policy
  replay "thunder_accounts_$policy" "$work/thunder.swf" --accounts --policy $policy
done
for policy in easy default; do
  replay "curie_93312_$policy" "$curie" --policy $policy
  replay "thunder_$policy" "$work/thunder.swf" --policy $policy
done
for order in hilbert rows; do
  replay "kth_torus_$order" "$kth" --topology "torus:5x5x4$([ $order = hilbert ] || echo :rows)"
  figure "kth_torus_${order}_mean_hops" "$(cell 'Mean hops')" hops
done
