---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: terraformpullrequests.loam.dev
spec:
  group: loam.dev
  names:
    kind: TerraformPullRequest
    listKind: TerraformPullRequestList
    plural: terraformpullrequests
    shortNames:
    - tfpr
    singular: terraformpullrequest
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.url
      name: Request
      type: string
    - jsonPath: .spec.state
      name: State
      type: string
    - jsonPath: .status.summary
      name: Summary
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TerraformPullRequest is Loam's record of a pull request or a merge request. Only Loam makes and writes it.
          Deleting one frees the workspaces that it holds, and Loam starts afresh on a request that is still open.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: What the forge says.
            properties:
              author:
                description: Who opened it.
                properties:
                  id:
                    description: The account's id.
                    format: int64
                    type: integer
                  login:
                    description: The account's user name.
                    type: string
                required:
                - id
                - login
                type: object
              baseBranch:
                description: The branch that it goes into.
                type: string
              baseCommit:
                description: 'Once merged: a commit of the base branch from before
                  the merge.'
                type: string
              branch:
                description: Its branch.
                type: string
              forge:
                description: The `name` of the environments' forge.
                type: string
              fork:
                description: Whether its branch is in another repository.
                type: boolean
              head:
                description: Its newest commit.
                type: string
              mergeCommit:
                description: 'Once merged: the commit that brought it into the base
                  branch.'
                type: string
              number:
                description: The request's number in its repository.
                format: int64
                type: integer
              repository:
                description: The repository's host and path.
                type: string
              state:
                description: '`Open`, `Merged` or `Closed`.'
                type: string
              url:
                description: The request's page.
                type: string
            required:
            - author
            - baseBranch
            - branch
            - forge
            - head
            - number
            - repository
            - state
            - url
            type: object
          status:
            description: What Loam has done about it.
            properties:
              answer:
                description: The answer to the last command.
                type: string
              forgeFailure:
                description: Why the forge could not be read or told, while that lasts.
                properties:
                  message:
                    description: What happened, where, and what to do next.
                    type: string
                  reason:
                    description: The reason, as conditions show it.
                    type: string
                  transient:
                    description: Whether trying again with the same inputs can help.
                    type: boolean
                required:
                - message
                - reason
                type: object
              head:
                description: The commit that this status describes.
                type: string
              headShownAt:
                description: When the comment first named that commit, by the forge's
                  clock.
                format: date-time
                type: string
              lastComment:
                description: The id of the last comment that was looked at for a command.
                format: int64
                type: integer
              merged:
                description: Whether `workspaces` are those of the merge.
                type: boolean
              runs:
                description: How many runs Loam has asked for.
                format: int64
                type: integer
              summary:
                description: How things stand, in a few words.
                type: string
              told:
                description: What the forge was last told.
                properties:
                  applyStatus:
                    description: A digest of the commit status `NAME/apply` or, once
                      merged, of `NAME/merged/BRANCH`.
                    type: string
                  commentID:
                    description: The id of Loam's comment.
                    format: int64
                    type: integer
                  planStatus:
                    description: A digest of the commit status `NAME/plan`.
                    type: string
                  report:
                    description: A digest of what the comment reports.
                    type: string
                  text:
                    description: A digest of the comment's text, as the forge stored
                      it.
                    type: string
                type: object
              trusted:
                description: 'Whether that commit may be planned: its author has write
                  access and it is in no fork, or somebody with write access asked.'
                type: boolean
              workspaces:
                description: The workspaces that the request changes or holds.
                items:
                  description: PullRequestWorkspace is one workspace's part in a request.
                  properties:
                    apply:
                      description: The `loam apply` that is not done yet.
                      properties:
                        base:
                          description: The tip of the base branch.
                          maxLength: 64
                          type: string
                        by:
                          description: The comment's author.
                          type: string
                        content:
                          description: The `content` of the plan that was shown. No
                            other plan is applied.
                          type: string
                        head:
                          description: The request's newest commit.
                          maxLength: 64
                          type: string
                        id:
                          description: The comment's id.
                          format: int64
                          type: integer
                        stage:
                          description: '`Queued` behind other requests, `Accepted`
                            and waiting for the workspaces that it depends on, or
                            `Ordered`.'
                          type: string
                        time:
                          description: When it was asked for, which decides whose
                            turn is next.
                          format: date-time
                          type: string
                      required:
                      - base
                      - by
                      - content
                      - head
                      - id
                      - stage
                      - time
                      type: object
                    basis:
                      description: A digest of the inputs and settings that the run
                        was made for.
                      type: string
                    claimed:
                      description: Whether the request holds the workspace, or is
                        about to.
                      type: boolean
                    failed:
                      description: The reason for which the run failed.
                      type: string
                    fingerprint:
                      description: The fingerprint of its inputs, with the request
                        merged. Absent while they are invalid.
                      type: string
                    lost:
                      description: How many runs for them were lost through no fault
                        of the code.
                      format: int32
                      type: integer
                    name:
                      description: The workspace's name.
                      type: string
                    namespace:
                      description: The workspace's namespace.
                      type: string
                    outcome:
                      description: 'Once merged: `Applied` or `Failed`, when that
                        is known.'
                      type: string
                    plan:
                      description: The run's plan.
                      properties:
                        add:
                          description: Resources to create.
                          format: int32
                          type: integer
                        change:
                          description: Resources to update in place.
                          format: int32
                          type: integer
                        content:
                          description: The plan's `content`.
                          type: string
                        denied:
                          description: Whether a policy denies it.
                          type: boolean
                        destroy:
                          description: Resources to delete.
                          format: int32
                          type: integer
                        forget:
                          description: Resources to drop from the state, which go
                            on to exist.
                          format: int32
                          type: integer
                        hasChanges:
                          description: Whether applying would do anything.
                          type: boolean
                        import:
                          description: Resources to import.
                          format: int32
                          type: integer
                        invoke:
                          description: Actions to invoke.
                          format: int32
                          type: integer
                        move:
                          description: Resources to give another address.
                          format: int32
                          type: integer
                        printed:
                          description: Whether the comment has had room for all of
                            its text. If not, a command must name the workspace.
                          type: boolean
                        shownAt:
                          description: When the comment first had it, by the forge's
                            clock. An earlier command does not apply it.
                          format: date-time
                          type: string
                        state:
                          description: A digest of the state as the workspace had
                            recorded it.
                          type: string
                        unknown:
                          description: Changes of a kind that Loam does not know.
                          format: int32
                          type: integer
                      required:
                      - add
                      - change
                      - content
                      - destroy
                      - state
                      type: object
                    run:
                      description: The run that plans them.
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
