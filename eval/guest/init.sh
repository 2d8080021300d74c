#!/busybox sh
# The guest's first process: it builds the root, then starts systemd or the script.
set -e
/busybox mkdir -p /bin /dev /proc /sys /new
/busybox --install -s /bin
export PATH=/bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys

# Disks are numbered in the order in which they answer, so go by their serial numbers.
disk() {
	until found=$(grep -ls "^$1 " /sys/block/nvme*/device/serial) && [ -b "/dev/$(echo "$found" | cut -d/ -f4)" ]; do
		sleep 0.05
	done
	echo "/dev/$(echo "$found" | cut -d/ -f4)"
}

if grep -q root=systemd /proc/cmdline; then
	mount -t ext4 "$(disk root)" /new
	next=/sbin/init
else
	mount -t tmpfs -o mode=755,size=90% root /new
	cd /new
	mkdir -p bin dev etc proc root run sys usr/bin
	mkdir -m 1777 tmp
	cp -a /bin/* bin
	cp /busybox .
	echo root:x:0:0:root:/root:/bin/sh >etc/passwd
	next=/guest/run
fi
[ -d /new/guest ] || tar -x -C /new -f "$(disk in)"
for module in /new/guest/modules/*.ko; do
	[ ! -f "$module" ] || insmod "$module"
done
disk out >/new/guest/disk
for dir in dev proc sys; do mount --move /$dir /new/$dir; done
exec switch_root /new $next
