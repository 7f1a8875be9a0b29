#!/bin/bash -p
# Lets ./allot mean the same in the unpacked archive as in a clone.
exec "$(dirname "$(readlink -f "$0")")/bin/allot" "$@"
