# Runs the suites that start whole clusters. Slurm listens on every address, and Allot's ports are the
# usual ones, so they get a network of their own. They also get their own process ids, so that nothing
# outlives the suite.

slurm_packages=${XDG_CACHE_HOME:-$HOME/.cache}/allot-benchmarks/slurm

# Unpacks Debian's Slurm, which is not installed, since that would start it.
fetch_slurm() {
  [ ! -e "$slurm_packages/usr/sbin/slurmdbd" ] || return 0
  mkdir -p "$slurm_packages"
  (cd "$slurm_packages" &&
    apt-get download -q libhttp-parser2.9 libhwloc15 libjansson4 libjson-c5 libjwt0 libb64-0d liblua5.1-0 \
      libmunge2 libnuma1 libyaml-0-2 munge slurm-client slurm-wlm-basic-plugins slurm-wlm-jwt-plugin \
      slurmctld slurmd slurmrestd slurmdbd slurm-wlm-mysql-plugin mariadb-server-core libmariadb3 liburing2 \
      libaio1 libpmem1 libndctl6 libdaxctl1 libkmod2 >&2 &&
    for package in *.deb; do dpkg -x "$package" .; done &&
    for program in slurmctld slurmd slurmstepd; do ln -sf $program-wlm usr/sbin/$program; done)
}

# Builds the load clients and the product, unless the build is newer than every source.
build() {
  root=$(realpath "$here/..")
  built=$root/benchmarks/target/built
  if [ ! -e "$built" ] || [ -n "$(cd "$root" && find pom.xml ./*/pom.xml ./*/*/pom.xml ./*/src/main ./*/*/src/main -newer "$built")" ]; then
    (cd "$root" && ./mvnw -B -q -Dquick -Dmaven.test.skip -pl benchmarks -am package </dev/null >&2)
    touch "$built"
  fi
  . "$root/standalone/src/main/scripts/find-jdk.sh"
}

# on_clusters SUITE [ARGUMENT...]
on_clusters() {
  [ "$(id -u)" = 0 ] || { echo "This suite makes namespaces. Run it as root, on Debian 12." >&2; exit 2; }
  build
  chmod 755 "$work"
  unshare --net --uts --mount-proc --pid --fork --kill-child sh -ec '
    ip link set lo up
    # The resolver finds no IPv4 address for any name while 127.0.0.1 is the only one.
    ip address add 127.0.0.2/8 dev lo
    hostname localhost
    # slurmd looks for its helpers and libraries under /usr only.
    [ ! -d "$0/usr" ] || mount -t overlay overlay -o "ro,lowerdir=$0/usr:/usr" /usr
    mount -t tmpfs -o ro none /sys/fs/cgroup
    "$@"' "$slurm_packages" \
    "$allot_jdk/bin/java" --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED \
    -Dio.netty.machineId=02:00:00:00:00:01 -XX:+UseSerialGC -Xms512m -cp "$root/benchmarks/target/classes:$root/standalone/target/allot/lib/*" \
    dev.allot.benchmarks.Main "$root/standalone/target/allot" "$work" "$@"
}
