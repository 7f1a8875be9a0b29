# For how long submissions fail when the leader of 100,000 jobs is killed or stopped.
. "$here/clusters.sh"
on_clusters failover "$@"
