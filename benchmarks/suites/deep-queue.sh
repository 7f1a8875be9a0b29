# Costs, memory, rate and restart with up to 1,000,000 waiting jobs on 10,000 simulated nodes.
. "$here/clusters.sh"
on_clusters deep-queue "$@"
