# A backfill pass over 10,000 waiting jobs, and squeue of 100,000, beside Slurm.
. "$here/clusters.sh"
fetch_slurm
on_clusters backfill "$@"
