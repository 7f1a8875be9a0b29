# Reports and history over a synthetic year, and what they cost the scheduler. Takes the number of jobs.
. "$here/clusters.sh"
on_clusters year "$@"
