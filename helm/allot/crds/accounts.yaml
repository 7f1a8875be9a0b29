# The build generates this file from the API's messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: accounts.allot.dev}
spec:
  group: allot.dev
  scope: Namespaced
  names:
    kind: Account
    plural: accounts
    singular: account
    categories: [allot]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Parent, type: string, jsonPath: .spec.parent}
    - {name: Shares, type: string, jsonPath: .spec.terms.shares}
    - {name: Ready, type: string, jsonPath: '.status.conditions[0].status'}
    - {name: Message, type: string, jsonPath: '.status.conditions[0].message'}
    schema:
      openAPIV3Schema:
        type: object
        description: A project, or a group of projects. The account "root" always exists.
        properties:
          spec:
            type: object
            properties:
              name: {type: string, description: 'Its name in Allot, if that is not the resource''s.'}
              parent: {type: string, description: '"root" when empty.'}
              description: {type: string}
              organization: {type: string}
              terms:
                type: object
                properties:
                  shares: {type: integer, minimum: 0, description: Its weight among its siblings where
                      no award decides; 1 when absent.}
                  sharesFromParent: {type: boolean, description: 'Slurm''s Fairshare=parent: an account''s
                      children are ranked with its siblings, and a member ranks first in the account.'}
                  qos:
                    type: array
                    items: {type: string}
                    description: The QOS that its jobs may have.
                  defaultQos: {type: string}
                  maxTime: {x-kubernetes-int-or-string: true, description: The longest limit that a job
                      may have.}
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                    description: For each member.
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                    description: For it and all below it together.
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                    description: What all running jobs hold, times the minutes that they have left.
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
                      nodes: {type: integer, minimum: 0, description: 'A node counts once, however many
                          of the jobs are on it.'}
                      runningJobs: {type: integer, minimum: 0, description: 'In a limit on minutes, the
                          minutes for which jobs run, whatever they hold.'}
                      submittedJobs: {type: integer, minimum: 0, description: Pending or running jobs
                          and array tasks. A submission past this is refused.}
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
                    description: What all jobs may ever use, in minutes. A job starts only if what is
                      left covers its limit.
                  budgetDecays: {type: boolean, description: Whether what was spent of the budget fades
                      with the programme's half-life.}
              coordinators:
                type: array
                items: {type: string}
                description: Users who manage this account and those below it.
              awardOnly: {type: boolean, description: 'Whether it exists only for its awards. Between
                  awards it then has no shares instead of Rapid Access, and after the last one it takes
                  no jobs.'}
              group: {type: string, description: 'A group of the site''s directory. If it is set, the
                  account''s members are that group''s.'}
              members:
                type: array
                description: Each is a user's name, or has user, isDefault and terms. When absent, members
                  are managed elsewhere.
                items: {x-kubernetes-preserve-unknown-fields: true}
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
