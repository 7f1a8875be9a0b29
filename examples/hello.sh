#!/bin/sh
#SBATCH --job-name=hello
#SBATCH --time=1
echo "Hello from job $SLURM_JOB_ID, run by $(id -un) on node $SLURMD_NODENAME."
