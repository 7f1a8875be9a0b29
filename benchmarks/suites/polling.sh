# What 100 clients that list their own jobs each second take from the rate of starts.
. "$here/clusters.sh"
on_clusters polling "$@"
