#!/bin/bash
# Makes the AOT caches from which the commands start quickly, for the JDK that they use here.
set -eu
allot_home=$(dirname "$(readlink -f "$0")")/..
. "$allot_home/lib/find-jdk.sh"
cat "$allot_home"/lib/allot-{api,cli,client,spreadsheets,slurm-compat}-*.jar | cksum | cut -d' ' -f1 >"$allot_home/lib/commands.sum"
. "$allot_home/lib/commands-jvm.sh"
trap 'rm -f "$allot_cache.$$" "$allot_cache.$$.config"' EXIT
for kind in allot slurm; do
  LC_ALL=C.UTF-8 "$allot_jdk/bin/java" $allot_jvm -XX:AOTCacheOutput="$allot_cache.$$" \
    -cp "$allot_home"/lib/allot-cli-*.jar dev.allot.cli.AotTrainingRun $kind >/dev/null 2>&1 ||
    { echo "allot-rehearse: this JDK made no AOT cache, so commands will start slowly" >&2; exit 0; }
  chmod 644 "$allot_cache.$$"
  mv -f "$allot_cache.$$" "$allot_cache-$kind.aot"
done
