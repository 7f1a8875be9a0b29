# The build generates this file from the API's messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: reservations.allot.dev}
spec:
  group: allot.dev
  scope: Namespaced
  names:
    kind: Reservation
    plural: reservations
    singular: reservation
    categories: [allot]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Nodes, type: string, jsonPath: .spec.nodes}
    - {name: Start, type: string, jsonPath: .spec.startTime}
    - {name: Duration, type: string, jsonPath: .spec.duration}
    - {name: Ready, type: string, jsonPath: '.status.conditions[0].status'}
    - {name: Message, type: string, jsonPath: '.status.conditions[0].message'}
    schema:
      openAPIV3Schema:
        type: object
        description: Nodes set aside for a time. Other jobs start on them only if their limits end before
          it begins.
        properties:
          spec:
            type: object
            properties:
              name: {type: string, description: 'Its name in Allot, if that is not the resource''s.'}
              nodes: {type: string, description: 'A Slurm host list, or "ALL". With a choice, the nodes
                  that were chosen. It may be empty in a reservation of licences, whose jobs then run
                  on any nodes.'}
              startTime: {type: string, format: date-time, description: Of the first occurrence. Now when
                  absent.}
              duration: {x-kubernetes-int-or-string: true}
              repeat:
                type: string
                enum: [daily, REPEAT_DAILY, weekdays, REPEAT_WEEKDAYS, weekends, REPEAT_WEEKENDS, weekly,
                  REPEAT_WEEKLY]
              timeZone: {type: string, description: 'Whose clock a repeat follows, such as "America/Toronto".
                  Required with repeat. A time that the clock skips begins later by the length of the
                  gap, and one that it shows twice at the first.'}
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
                description: Who may run in it. Here, no one if none is listed.
              maintenance: {type: boolean, description: Whether it also keeps out the jobs of other reservations.}
              choice:
                type: object
                properties:
                  nodes: {type: integer, minimum: 0}
                  cpus: {type: integer, minimum: 0}
                  partition: {type: string, description: Where to choose; the default partition if this
                      and `among` are empty.}
                  among: {type: string, description: A host list to choose from.}
                  features: {type: string, description: 'Features that the nodes must have, such as "a&(b|c)".'}
                  keepNodes: {type: boolean, description: Whether nodes that go out of service stay in
                      it.}
                description: Has the scheduler choose the nodes, and replace those that go out of service.
              cpus:
                type: object
                additionalProperties: {type: integer, minimum: 0}
                description: By node, how many of its CPUs are set aside. A node that is not named is
                  set aside whole.
              licences:
                type: object
                additionalProperties: {type: integer, minimum: 0}
                description: How many of each licence are set aside.
              ignoreJobs: {type: boolean, description: Whether it may be made over running jobs that could
                  last into it. They go on.}
            required: [nodes, duration]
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
