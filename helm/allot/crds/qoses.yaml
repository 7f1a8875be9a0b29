# The build generates this file from the API's messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: qoses.allot.dev}
spec:
  group: allot.dev
  scope: Namespaced
  names:
    kind: Qos
    plural: qoses
    singular: qos
    categories: [allot]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Default, type: string, jsonPath: .spec.isDefault}
    - {name: Priority, type: string, jsonPath: .spec.rank.priority}
    - {name: Max-Time, type: string, jsonPath: .spec.maxTime}
    - {name: Ready, type: string, jsonPath: '.status.conditions[0].status'}
    - {name: Message, type: string, jsonPath: '.status.conditions[0].message'}
    schema:
      openAPIV3Schema:
        type: object
        description: A quality of service.
        properties:
          spec:
            type: object
            properties:
              name: {type: string, description: 'Its name in Allot, if that is not the resource''s.'}
              isDefault: {type: boolean, description: Whether jobs that name no QOS get this one. Setting
                  it clears it on the others.}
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
              maxTime: {x-kubernetes-int-or-string: true, description: The longest limit that a job may
                  have. Absent when there is none.}
              perJob:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: Takes no counts of jobs.
              perUser:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
              perAccount:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
              usageFactor: {type: number, minimum: 0, description: 'What its jobs'' charges are multiplied
                  by, from 0 to 1,000; 1 when absent.'}
              preempts:
                type: array
                items: {type: string}
                description: The QOS whose jobs give way to this one's, as their rank.preemption says.
                  It does not order the queue. A QOS that is named here gives way only to those that name
                  it, and not to a higher tier.
              total:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: For all its jobs together.
              perNode:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: For each node of a job, on average. Takes no counts of jobs.
              leastPerJob:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: The least that a job must hold. Takes no counts of jobs.
              minutesPerJob:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: What one job holds, times its time limit in minutes.
              runningMinutes:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: What all its running jobs hold, times the minutes that they have left.
              budget:
                type: object
                properties:
                  cpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  gpuTypes:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: GPUs of one type.
                  nodes: {type: integer, minimum: 0, description: 'A node counts once, however many of
                      the jobs are on it.'}
                  runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the minutes
                      for which jobs run, whatever they hold.'}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
                  billing: {type: integer, minimum: 0, description: 'By the partition''s billing weights,
                      rounded down. Without weights, the CPUs.'}
                  genericResources:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                    description: By "NAME" or "NAME:TYPE".
                  licences:
                    type: object
                    additionalProperties: {type: integer, minimum: 0}
                  zero:
                    type: array
                    items: {type: string}
                    description: 'What is limited to zero: "cpus", "memoryMib", "gpus", "nodes", "runningJobs",
                      "submittedJobs", "billing", "gpu:TYPE", "gres:NAME" or "licence:NAME".'
                description: What all its jobs may ever use, in minutes. A job starts only if what is
                  left covers its limit.
              budgetDecays: {type: boolean, description: Whether what was spent of the budget fades with
                  the programme's half-life.}
              denyOnLimit: {type: boolean, description: 'Whether a job that breaks a limit all by itself
                  is refused, and does not wait for the limit to be raised. When absent it is refused,
                  unless the limit is a budget or a shared limit of zero.'}
              overPartitionQos: {type: boolean, description: Whether its limits stand in place of the
                  same limits of a partition's QOS.}
              overAccountLimits: {type: boolean, description: Whether its limits stand in place of the
                  same limits of accounts and members.}
              overPartitionMaxTime: {type: boolean, description: 'Whether its jobs may pass a partition''s
                  max_time, max_nodes or min_nodes.'}
              overPartitionMaxNodes: {type: boolean}
              overPartitionMinNodes: {type: boolean}
              requiresReservation: {type: boolean, description: Whether its jobs must name a reservation.}
              description: {type: string}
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
