# The project is on a subvolume of its own, below one for the home.
truncate -s 1G /disk && mkfs.btrfs -q /disk && mkdir /mnt/top && mount /disk /mnt/top
btrfs -q subvolume create /mnt/top/@home && mount -o subvol=@home /disk /home
useradd -m -u 2002 dev
for name in shop one two; do btrfs -q subvolume create /home/dev/$name; done
mkdir -p /home/dev/.claude /home/dev/.config/containers /run/user/2002 /srv/moved
printf '[storage]\ndriver="overlay"\n' >/home/dev/.config/containers/storage.conf
chown -R dev: /home/dev /run/user/2002 /srv/moved
chmod 777 /home/dev/shop
cd /home/dev/shop || exit

mkdir -p /image/tmp /image/root /image/home/node /image/etc
programs="/bin/bash /bin/touch"
for file in $programs /usr/local/bin/claude $(ldd $programs | grep -o '/lib[^ ]*' | sort -u); do
	cp -L --parents "$file" /image
done
chmod 777 /image/tmp /image/home/node
as_dev() { setpriv --reuid dev --regid dev --init-groups env HOME=/home/dev XDG_RUNTIME_DIR=/run/user/2002 "$@"; }
podman="podman --cgroup-manager cgroupfs --events-backend none"
tar -c -C /image . | as_dev $podman import -q - box >/dev/null
box="$podman run --rm --network none --cgroups disabled -v /home/dev/shop:/workspaces/shop -w /workspaces/shop"
work='touch a && echo b > /workspaces/shop/b'

# expect NAME CONFIRMED GAP reads the verdicts in /tmp/verdicts.
expect() {
	count() { grep "\"label\":\"$1\"" /tmp/verdicts | grep -v '"pending"' | grep -o '^{"id":"[^"]*' | sort -u | wc -l; }
	got="$(count CONFIRMED) $(count GAP) $(count UNEVALUABLE)"
	if [ "$got" = "$2 $3 0" ]; then
		echo "ok    $1"
		return
	fi
	echo "FAIL  $1: CONFIRMED, GAP and UNEVALUABLE are $got"
	grep '"label":"[GU]' /tmp/verdicts | grep -v '"pending"' | cut -c 1-700 | head -n 5
	cat /tmp/messages
	failed=1
}
wanted() { echo "$1" | grep -Eq "$only"; }

# under_run NAME GAP COMMAND...
under_run() {
	name=$1 gaps=$2
	shift 2
	wanted "$name" || return
	rm -rf /tmp/ledger /tmp/verdicts a b
	XDG_RUNTIME_DIR=/run/user/2002 tracekit run --user dev --ledger /tmp/ledger --json -o /tmp/verdicts -- "$@" \
		>/tmp/messages 2>&1
	expect "$name" 2 "$gaps"
}
under_run "run, root in the container" 0 $box -e HOME=/root box claude "$work"
under_run "run, a subordinate uid" 0 $box --user 1000 -e HOME=/home/node box claude "$work"
under_run "run, the host's ~/.claude" 0 $box --userns keep-id -e HOME=/home/node \
	-v /home/dev/.claude:/home/node/.claude box claude "$work"
under_run "run, a hidden write" 1 $box -e HOME=/root box claude --hide "$work"
# Both subvolumes number their files alike, so one of these has the transcript's number.
under_run "run, btrfs" 0 env CLAUDE_CONFIG_DIR=/home/dev/one claude 'touch ../two/{a,b,c,d,e}'

if wanted watch; then
	rm -f a b
	tracekit watch --user dev --shared --ledger /tmp/watched --json -o /tmp/verdicts 2>/tmp/messages &
	until grep -q watching /tmp/messages; do sleep 1; done
	as_dev $box -v own:/root/.claude -e HOME=/root box claude "$work"
	kill $! && wait
	expect "watch, a volume" 2 0
fi

if wanted service; then
	rm -f a b
	tracekit install --user dev --shared >/tmp/messages 2>&1
	as_dev $box --user 1000 -e HOME=/home/node box claude "$work"
	as_dev env CLAUDE_CONFIG_DIR=/srv/moved claude 'touch c'
	systemctl stop tracekit
	journalctl -u tracekit -o cat >>/tmp/messages
	tracekit report --json >/tmp/verdicts 2>>/tmp/messages
	expect "service, a container and a moved folder" 4 0
fi
exit $failed
