version: v2
modules:
  - path: src/main/proto
  - path: target/imports
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_RPC
    - COMMENT_SERVICE
  except:
    # Google's AIP conventions have standard methods answer with the resource itself.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
  ignore_only:
    # Awards and their progress are listed by the same request.
    RPC_REQUEST_STANDARD_NAME:
      - src/main/proto/allot/v1/award_service.proto
breaking:
  use:
    - FILE
    - FIELD_NO_DELETE_UNLESS_NAME_RESERVED
    - FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED
  except:
    # A setting that has lost its meaning may go, with its upgrade step in the changelog.
    - FIELD_NO_DELETE
  ignore:
    # A released image also holds the files that ours import.
    - src/main/proto/google
