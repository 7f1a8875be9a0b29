# How long a call of each command takes against an idle cluster: the median of 21, after one to warm it.
"$allot" up --data "$work/data" --port "${1-16820}" >"$work/log" 2>&1 &
cluster=$!
trap 'kill $cluster; wait $cluster; rm -rf "$work"' EXIT
until [ -e "$work/data/env" ]; do
  kill -0 $cluster 2>/dev/null || { cat "$work/log" >&2; exit 1; }
  sleep 1
done
. "$work/data/env"
cd "$work"
printf '#!/bin/sh\n#SBATCH --hold --time=5\ntrue\n' >job.sh

measure() {
  name=$1
  shift
  "$@" >/dev/null
  figure "$name" "$(for _ in $(seq 21); do
    began=$(date +%s%N)
    "$@" >/dev/null
    echo $((($(date +%s%N) - began) / 1000000))
  done | sort -n | sed -n 11p)" ms
}

measure sbatch sbatch job.sh
measure squeue squeue
measure sacct sacct -j 1
measure sinfo sinfo
measure scontrol_show_job scontrol show job 1
measure scancel scancel 1
measure sprio sprio
measure sshare sshare
measure sacctmgr sacctmgr show account
measure allot_jobs allot jobs
