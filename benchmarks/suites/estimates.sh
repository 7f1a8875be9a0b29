# How well the starts of waiting jobs are estimated at their submission, on logs of the Parallel Workloads
# Archive from the folder given, or from ../shared/traces.
logs=${1:-$here/../../shared/traces}

# estimates NAME LOG EVERY OPTION...
estimates() {
  name=$1 log=$logs/$2.swf.gz every=$3
  shift 3
  tabulate "$log" --estimates "$every" "$@"
  figure "${name}_jobs" "$(cell 'Waiting jobs asked about')" jobs
  figure "${name}_unfollowed" "$(cell 'Of those, too deep')" jobs
  figure "${name}_limit_error" "$(cell 'Median error, from time limits')" s
  figure "${name}_likely_error" "$(cell 'Median error, likely start')" s
  figure "${name}_coverage" "$(cell 'Starts within')" %
  figure "${name}_range_width" "$(cell 'Median width')" s
}

estimates kth_accounts KTH-SP2-1996-2 10 --accounts
estimates sdsc_blue_accounts SDSC-BLUE-2000-4.2-cln 60 --accounts
estimates curie_accounts CEA-Curie-2011-2.1-cln 400 --processors 80640 --accounts
estimates kth KTH-SP2-1996-2 5
estimates sdsc_blue SDSC-BLUE-2000-4.2-cln 60
