# What one user's worst does to another's submission, squeue and why, on 4 nodes and a 2 GiB heap.
. "$here/clusters.sh"
on_clusters neighbours "$@"
