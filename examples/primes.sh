#!/bin/sh
#SBATCH --job-name=primes
#SBATCH --cpus-per-task=1
#SBATCH --mem=100M
#SBATCH --time=5:00
#SBATCH --output=%x-%j.out
awk -v limit="${1:-200000}" 'BEGIN {
  for (n = 2; n <= limit; n++) {
    if (n in composite) continue
    count++
    for (m = n * n; m <= limit; m += n) composite[m]
  }
  print "There are " count " primes up to " limit "."
}'
