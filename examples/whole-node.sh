#!/bin/sh
#SBATCH --job-name=whole-node
#SBATCH --exclusive
#SBATCH --time=2
echo "This job waited until it could have $SLURM_JOB_NODELIST to itself (CPUs: $SLURM_CPUS_ON_NODE)."
for step in 1 2; do
  sleep 1
  echo "Step $step of 2 is done."
done
