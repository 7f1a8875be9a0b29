# Short steps in one job, one after another and 16 at a time, beside Slurm; and a job of 10,000 steps.
. "$here/clusters.sh"
fetch_slurm
on_clusters steps "$@"
