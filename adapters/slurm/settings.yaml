# The node service's settings for scheduling over Slurm. docs/running/over-slurm.md explains them.
slurm-adapter: /opt/allot/adapters/slurm/adapter --bin=/usr/bin --gate=batch --open=allot
allot:
  managers:
    slurm:
      poll-interval: 10s
      script-folder: /var/spool/allot-slurm
      urls:
        cluster-query: exec://${slurm-adapter} cluster-query
        workload-query: exec://${slurm-adapter} workload-query
        job-submit: exec://${slurm-adapter} job-submit
        job-start: exec://${slurm-adapter} job-start
        job-cancel: exec://${slurm-adapter} job-cancel
        job-modify: exec://${slurm-adapter} job-modify
        job-suspend: exec://${slurm-adapter} job-suspend
        job-resume: exec://${slurm-adapter} job-resume
        job-requeue: exec://${slurm-adapter} job-requeue
        job-signal: exec://${slurm-adapter} job-signal
