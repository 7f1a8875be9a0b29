# Heap and latency under a steady load, for 20 minutes or for the MINUTES given.
. "$here/clusters.sh"
on_clusters soak "$@"
