#!/bin/sh
# Runs the script, hands /out and the status to the host, and powers off.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root
if [ $$ = 1 ]; then
	mkdir /dev/pts /dev/shm
	mount -t devpts pts /dev/pts
	mount -t tmpfs shm /dev/shm
	mount -t bpf bpf /sys/fs/bpf
	mount -t tracefs trace /sys/kernel/tracing
	ln -s /proc/self/fd /dev/fd
	ip link set lo up
fi
echo >>/guest/boots
BOOT=$(wc -l </guest/boots)
export BOOT
mkdir -p /out
sync
stty -F /dev/ttyS1 raw
sh /guest/script </dev/null >/dev/ttyS1 2>&1
echo $? >/out/.status
if [ $$ != 1 ] && systemctl list-jobs | grep -q reboot.target; then
	exit
fi
stty -F /dev/ttyS1 raw # waits until the output is sent
tar -c -C /out . >"$(cat /guest/disk)"
sync
[ $$ = 1 ] && exec poweroff -f
exec systemctl poweroff -ff
