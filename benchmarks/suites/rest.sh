# Submissions and lists in JSON through the REST gateway, with no Slurm beside it.
. "$here/clusters.sh"
on_clusters rest "$@"
