# Jobs that run /bin/true: how many a second, and how soon after submission, beside Slurm.
. "$here/clusters.sh"
fetch_slurm
on_clusters short-jobs "$@"
