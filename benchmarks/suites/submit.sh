# Submissions a second over REST, beside Slurm, and in batches over gRPC.
. "$here/clusters.sh"
fetch_slurm
on_clusters submit "$@"
