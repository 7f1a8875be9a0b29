# Predicted against measured slowdown of a bandwidth-bound and a compute-bound program, alone and side
# by side on one node of two CPUs. A slowdown is a job's run time over the time in its profile.
"$allot" up --nodes 1 --cpus 2 --data "$work/data" --port "${1-16830}" >"$work/log" 2>&1 &
cluster=$!
trap 'kill $cluster; wait $cluster; rm -rf "$work"' EXIT
for program in triad compute; do
  cc -O3 -o "$work/$program" "$here/programs/$program.c"
done
until [ -e "$work/data/env" ]; do
  kill -0 $cluster 2>/dev/null || { cat "$work/log" >&2; exit 1; }
  sleep 1
done
. "$work/data/env"
cd "$work"
echo '{kind: Partition, name: shared, nodes: ALL, isDefault: true, placement: spread_n_share}' | allot apply -f - >/dev/null

millis() {
  began=$(date +%s%N)
  "$@" >/dev/null
  echo $((($(date +%s%N) - began) / 1000000))
}

# The last value of a field in a program's profile, or 0.
known() {
  allot profile show "$1" --yaml | awk -v field="$2:" '$1 == field { value = $2 } END { print value + 0 }'
}

# Both are sized to 2.5 seconds, so that each has its neighbour for the whole of its run.
for program in triad compute; do
  "./$program" 1 >/dev/null
  short=$(millis "./$program" 1)
  long=$(millis "./$program" 51)
  printf '#!/bin/sh\n#SBATCH -J %s -n 1 -t 2\nexec ./%s %d\n' $program $program $(((2500 - short) * 50 / (long - short))) >$program.sh
  for _ in 1 2; do
    allot profile run --scales 1 --wait --quiet $program.sh
  done
  known $program seconds >$program.seconds
  known $program bandwidthMb >$program.bandwidth
  figure "${program}_profile_time" "$(cat $program.seconds)" s
done

if [ "$(cat triad.bandwidth)" = 0 ]; then
  node_bandwidth=0
  echo "This node has no bandwidth counters, so the profiles hold run times alone. The prediction is then the profile's time, whatever runs beside a job." >&2
else
  node_bandwidth=$(allot node calibrate | tr -d , | grep -Eo '[0-9]+ MB/s' | awk 'END { print $1 }')
  figure node_bandwidth "$node_bandwidth" MB/s
fi

# Starts the programs together, twice, and adds each job's run time to the file PROGRAM.times.
together() {
  rm -f ./*.times
  for _ in 1 2; do
    started=$(for program; do echo "$(sbatch --parsable --hold "$program.sh") $program"; done)
    allot release --all >/dev/null
    echo "$started" | while read -r id program; do
      allot wait "$id" --json >job.json
      sed -n 's/^  "runTime": "\(.*\)s".*/\1/p' job.json >>"$program.times"
    done
  done
}

# Of PROGRAM beside NEIGHBOUR, if any. Bandwidth beyond the node's is taken to be cut in proportion.
report() {
  name=$1_${2:+beside_}${2:-alone}
  figure "${name}_predicted" "$(cat "$1.bandwidth" ${2:+"$2.bandwidth"} |
    awk -v node="$node_bandwidth" '{ sum += $1 } END { printf "%.3f", (node > 0 && sum > node ? sum / node : 1) }')" ratio
  figure "${name}_measured" "$(awk -v alone="$(cat "$1.seconds")" '{ sum += $1 } END { printf "%.3f", sum / NR / alone }' "$1.times")" ratio
}

together triad
report triad
together compute
report compute
together triad compute
report triad compute
report compute triad
together triad triad
report triad triad
