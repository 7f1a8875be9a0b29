# The build generates this file from the API's messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: partitions.allot.dev}
spec:
  group: allot.dev
  scope: Namespaced
  names:
    kind: Partition
    plural: partitions
    singular: partition
    categories: [allot]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Nodes, type: string, jsonPath: .spec.nodes}
    - {name: Default, type: string, jsonPath: .spec.isDefault}
    - {name: Image, type: string, jsonPath: .spec.containers.image}
    - {name: Max-Time, type: string, jsonPath: .spec.maxTime}
    - {name: Ready, type: string, jsonPath: '.status.conditions[0].status'}
    - {name: Message, type: string, jsonPath: '.status.conditions[0].message'}
    schema:
      openAPIV3Schema:
        type: object
        description: A set of nodes with a queue and limits.
        properties:
          spec:
            type: object
            properties:
              name: {type: string, description: 'Its name in Allot, if that is not the resource''s.'}
              nodes: {type: string, description: 'A Slurm host list such as "n[1-4],g1", or "ALL" for
                  every node, present and future.'}
              isDefault: {type: boolean, description: Whether jobs that name no partition go here. Setting
                  it clears it on the others.}
              defaultTime: {x-kubernetes-int-or-string: true, description: 'The limit of a job that gives
                  none. When absent, max_time.'}
              maxTime: {x-kubernetes-int-or-string: true, description: The longest limit that a job may
                  have. Absent when there is none.}
              defaultMemoryPerCpuMib: {x-kubernetes-int-or-string: true, description: 'The memory of a
                  job that asks for none. When 0, it gets its CPUs'' share of each node''s.'}
              maxNodes: {type: integer, minimum: 0, description: The most nodes that a job may have; 0
                  for any number.}
              access:
                type: object
                properties:
                  users:
                    type: array
                    items: {type: string}
                  accounts:
                    type: array
                    items: {type: string}
                  deniedAccounts:
                    type: array
                    items: {type: string}
                    description: These never may.
                  groups:
                    type: array
                    items: {type: string}
                    description: If any is listed, a user must also be in one of these groups of the site's
                      directory.
              allowedQos:
                type: array
                items: {type: string}
                description: The QOS that its jobs may have. Any when empty.
              rank:
                type: object
                properties:
                  priority: {type: integer, minimum: 0, description: Its factor in a job's priority is
                      this over the highest of its kind.}
                  tier: {type: integer, minimum: 0, description: 'Jobs of a higher tier go first whatever
                      their priority, and may preempt those of a lower.'}
                  preemption:
                    type: string
                    enum: [requeue, PREEMPTION_REQUEUE, cancel, PREEMPTION_CANCEL, suspend, PREEMPTION_SUSPEND]
                    description: What is done to its jobs when a higher tier needs their nodes. A QOS's
                      overrides a partition's.
                  graceTime: {x-kubernetes-int-or-string: true, description: How long such a job may still
                      run.}
              paused: {type: boolean, description: Whether it takes jobs and starts none.}
              billing:
                type: object
                properties:
                  cpu: {type: number, minimum: 0}
                  memoryGib: {type: number, minimum: 0}
                  gpu: {type: number, minimum: 0, description: 'For a GPU of any type, besides its type''s
                      weight.'}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: number, minimum: 0}
                  licences:
                    type: object
                    additionalProperties: {type: number, minimum: 0}
                  largest: {type: boolean, description: 'Slurm''s MAX_TRES: the largest of the CPU, memory
                      and GPU terms instead of their sum.'}
                description: When present, its jobs count in the ranks by these weights. Awards do not
                  use them.
              containers:
                type: object
                properties:
                  image: {type: string, description: For jobs that name none. Required.}
                  podTemplate: {type: string, description: 'The name of a PodTemplate in the namespace
                      of jobs, which each pod starts from.'}
                  scriptOn:
                    type: string
                    enum: [first_pod, PODS_FIRST_POD, every_pod, PODS_EVERY_POD]
                    description: When unspecified, a new partition gets the first pod, and one that exists
                      stays as it is.
                description: When present, its nodes are Kubernetes nodes alone, and its jobs run as pods.
                  Other partitions have no Kubernetes nodes.
              placement:
                type: string
                enum: [compact_share, PLACEMENT_COMPACT_SHARE, compact_exclusive, PLACEMENT_COMPACT_EXCLUSIVE,
                  spread_n_share, PLACEMENT_SPREAD_N_SHARE]
              tolerance: {type: number, minimum: 0, description: 'With spread_n_share, its alpha: a profiled
                  job is expected to take at most its time on whole, compact nodes divided by this. From
                  0.5 to 1; 0.9 when 0.'}
              manager: {type: string, description: 'The other resource manager that runs its jobs. It
                  then has only nodes of that manager, and otherwise none of any. The first such partition
                  also takes the jobs that are found there.'}
              unstatedMemoryUnlimited: {type: boolean, description: 'Whether a job that asks for no memory,
                  and gets no default, has none set aside and no limit. Such jobs can take memory that
                  others have booked.'}
              qos: {type: string, description: 'A QOS whose limits hold for all its jobs, in place of
                  the same limits of their own QOS.'}
              deniedQos:
                type: array
                items: {type: string}
                description: The QOS that its jobs may not have.
              minNodes: {type: integer, minimum: 0, description: The fewest nodes that a job may have.
                  One that leaves their number open gets so many.}
              defaultMemoryPerNodeMib: {x-kubernetes-int-or-string: true, description: In place of default_memory_per_cpu_mib.}
              defaultMemoryPerGpuMib: {x-kubernetes-int-or-string: true, description: For a job with GPUs
                  that asks for no memory. It goes before the other defaults.}
              defaultCpusPerGpu: {type: integer, minimum: 0, description: For a job with GPUs that does
                  not say how many CPUs each task or GPU needs.}
              maxMemoryPerNodeMib: {x-kubernetes-int-or-string: true}
              maxMemoryPerCpuMib: {x-kubernetes-int-or-string: true, description: 'A job that asks for
                  more gets more CPUs, and is charged for them.'}
              maxCpusPerNode: {type: integer, minimum: 0, description: How many CPUs of each node its
                  jobs may hold together; 0 for all.}
              jobsPerCpu: {type: integer, minimum: 0, description: How many of its jobs may share a CPU;
                  1 when 0. Memory and GPUs are never shared.}
              requiresReservation: {type: boolean, description: Whether its jobs must name a reservation.}
              closed: {type: boolean, description: Whether it takes no new jobs.}
            required: [nodes]
            x-kubernetes-validations:
            - {rule: has(self.name) == has(oldSelf.name) && (!has(self.name) || self.name == oldSelf.name),
              message: the name cannot change}
          status:
            type: object
            properties:
              observedGeneration: {type: integer}
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type: {type: string}
                    status: {type: string}
                    reason: {type: string}
                    message: {type: string}
                    lastTransitionTime: {type: string}
                    observedGeneration: {type: integer}
        required: [spec]
