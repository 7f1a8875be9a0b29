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
                  nodes: {type: integer, minimum: 0, description: A node counts once for each job on it.}
                  runningJobs: {type: integer, minimum: 0}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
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
                  nodes: {type: integer, minimum: 0, description: A node counts once for each job on it.}
                  runningJobs: {type: integer, minimum: 0}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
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
                  nodes: {type: integer, minimum: 0, description: A node counts once for each job on it.}
                  runningJobs: {type: integer, minimum: 0}
                  submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs and
                      array tasks. A submission past this is refused.}
              usageFactor: {type: number, minimum: 0, description: 'What its jobs'' charges are multiplied
                  by, from 0 to 1,000; 1 when absent.'}
              preempts:
                type: array
                items: {type: string}
                description: The QOS whose jobs give way to this one's, as their rank.preemption says.
                  It does not order the queue. A QOS that is named here gives way only to those that name
                  it, and not to a higher tier.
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
