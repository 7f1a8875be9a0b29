# How long Slurm's commands take, Allot's beside Slurm's own: each call, a loop of sbatch, and a long squeue.
. "$here/clusters.sh"
fetch_slurm
on_clusters commands "$@"
