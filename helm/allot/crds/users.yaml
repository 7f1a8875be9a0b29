# The build generates this file from the API's messages.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: users.allot.dev}
spec:
  group: allot.dev
  scope: Namespaced
  names:
    kind: User
    plural: users
    singular: user
    categories: [allot]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Uid, type: string, jsonPath: .spec.uid}
    - {name: Gid, type: string, jsonPath: .spec.gid}
    - {name: Ready, type: string, jsonPath: '.status.conditions[0].status'}
    - {name: Message, type: string, jsonPath: '.status.conditions[0].message'}
    schema:
      openAPIV3Schema:
        type: object
        description: A user's record.
        properties:
          spec:
            type: object
            properties:
              name: {type: string, description: 'Its name in Allot, if that is not the resource''s.'}
              uid: {type: integer, minimum: 0, description: What the user's pods run as. With 0 they cannot
                  run.}
              gid: {type: integer, minimum: 0, description: The same as the uid when 0.}
              groups:
                type: array
                items: {type: integer, minimum: 0}
                description: Further groups of the user's pods.
            required: [uid]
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
