# The build generates this file from the API's messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: awards.allot.dev}
spec:
  group: allot.dev
  scope: Namespaced
  names:
    kind: Award
    plural: awards
    singular: award
    categories: [allot]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Account, type: string, jsonPath: .spec.account}
    - {name: Start, type: string, jsonPath: .spec.startDate}
    - {name: End, type: string, jsonPath: .spec.endDate}
    - {name: Core-Years, type: string, jsonPath: .spec.coreYears}
    - {name: RGU-Years, type: string, jsonPath: .spec.rguYears}
    - {name: Ready, type: string, jsonPath: '.status.conditions[0].status'}
    - {name: Message, type: string, jsonPath: '.status.conditions[0].message'}
    schema:
      openAPIV3Schema:
        type: object
        description: What an account is given for a period. Compute becomes a target rate; the rest are
          plain quotas.
        properties:
          spec:
            type: object
            properties:
              name: {type: string, description: 'Its name in Allot, if that is not the resource''s.'}
              account: {type: string}
              startDate: {type: string, format: date}
              endDate: {type: string, format: date, description: 'Its last day. When empty, the day before
                  the same date a year on.'}
              coreYears: {type: number, minimum: 0, description: A core-year is one core for the calendar
                  year that begins on start_date.}
              rguYears: {type: number, minimum: 0}
              gpuYears: {type: number, minimum: 0, description: 'Instead of rgu_years, which is then worked
                  out from this and gpu_type.'}
              gpuType: {type: string}
              storage:
                type: object
                additionalProperties:
                  type: object
                  properties:
                    bytes: {x-kubernetes-int-or-string: true}
                    files: {type: integer, minimum: 0, description: 0 sets no limit.}
                description: By file system, such as "project" or "nearline".
              cloud:
                type: object
                properties:
                  vcpus: {type: integer, minimum: 0}
                  memoryMib: {x-kubernetes-int-or-string: true}
                  gpus: {type: integer, minimum: 0}
                  volumeBytes: {x-kubernetes-int-or-string: true}
                  instances: {type: integer, minimum: 0}
              priorUsage:
                type: object
                properties:
                  coreYears: {type: number, minimum: 0}
                  rguYears: {type: number, minimum: 0}
                  throughDate: {type: string, format: date, description: 'The last day that it covers.
                      When empty, the day on which it is given.'}
                description: Used of it under another system. It counts towards progress, and not in the
                  ranks.
              note: {type: string}
            required: [account, startDate]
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
