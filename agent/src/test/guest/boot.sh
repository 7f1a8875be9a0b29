#!/bin/sh
# boot.sh KERNEL_FOLDER WORK_FOLDER COMMAND...
# Runs a command as root in an emulated machine with no network, in the cgroup /sys/fs/cgroup/allot.
# The guest sees this machine's files, read-only. KERNEL_FOLDER is an unpacked Debian kernel package.
set -eu
kernel=$1 root=$2/root
shift 2
modules="virtio_ring virtio virtio_pci_modern_dev virtio_pci_legacy_dev virtio_pci netfs fscache 9pnet 9pnet_virtio 9p"
mkdir -p "$root/host"
cp "$(command -v busybox)" "$root/busybox"
for module in $modules; do
  find "$kernel" -name "$module.ko*" -exec cp {} "$root/$module.ko" \;
done
{
  cat <<END
#!/busybox sh
for module in $modules; do [ ! -e /\$module.ko ] || /busybox insmod /\$module.ko; done
/busybox ip link set lo up
/busybox mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host
/busybox mount -t proc proc /host/proc
/busybox mount -t sysfs sysfs /host/sys
/busybox mount -t devtmpfs dev /host/dev
/busybox ln -s /proc/self/fd /host/dev/fd
/busybox mount -t tmpfs tmp /host/tmp
/busybox mount -t cgroup2 cgroup /host/sys/fs/cgroup
echo '+cpuset +memory' >/host/sys/fs/cgroup/cgroup.subtree_control
/busybox mkdir /host/sys/fs/cgroup/allot
END
  printf '%s' "/busybox chroot /host /bin/sh -c 'echo \$\$ >/sys/fs/cgroup/allot/cgroup.procs; exec \"\$@\"' sh"
  printf " '%s'" "$@"
  printf '\n/busybox poweroff -f\n'
} >"$root/init"
chmod +x "$root/init"
(cd "$root" && find . | busybox cpio -o -H newc >../initrd)
exec qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 1500 -nographic -no-reboot -nic none \
  -kernel "$kernel"/boot/vmlinuz-* -initrd "$root/../initrd" -append 'console=ttyS0 quiet panic=-1 mitigations=off' \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null
