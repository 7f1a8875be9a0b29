# Values for a trial on one small node: one replica of each service, which leave most CPUs to jobs.
scheduler: {replicas: 1, resources: {requests: {cpu: 10m, memory: 512Mi}}}
nodes: {replicas: 1, resources: {requests: {cpu: 10m, memory: 256Mi}}}
accounting: {replicas: 1, resources: {requests: {cpu: 10m, memory: 256Mi}}}
controller: {resources: {requests: {cpu: 5m, memory: 128Mi}}}
database: {bundled: {resources: {requests: {cpu: 10m, memory: 128Mi}}}}
jobs: {partition: {defaultMemoryPerCpuMib: 256}}
