set -ex
await() {
	for _ in $(seq 240); do tracekit report --json 2>/dev/null | grep -q "$1" && return; sleep 1; done
	journalctl --no-pager -u 'tracekit*' | tail -n 40
	exit 1
}
as() {
	user=$1
	shift
	setpriv --reuid "$user" --regid "$user" --clear-groups env -C "/home/$user" HOME="/home/$user" "$@"
}
cd /root
dpkg -i dist/tracekit_1.0.0_*.deb
tracekit version | grep 1.0.0
for file in man/man1/tracekit-run.1.gz bash-completion/completions/tracekit zsh/vendor-completions/_tracekit; do
	dpkg -L tracekit | grep -qx "/usr/share/$file"
done
tracekit fleet --help | grep -q collect
if systemctl is-active --quiet tracekit.service; then exit 1; fi

# The main job, by hand and then as a service.
useradd -m ci
as ci mkdir .demo
install -D -m 644 demo.yaml /etc/tracekit/demo.yaml
status=0
(cd /home/ci && tracekit run --user ci --profile /etc/tracekit/demo.yaml --ledger /root/run --json -o /root/run.json -- tracekit demo-agent) || status=$?
test $status = 1
grep -q '"label":"CONFIRMED".*"call":"call_3"' run.json
tracekit report --ledger run --html report.html >/dev/null || test -s report.html

# The README's "Every day", line by line, as a person. The scripted agent stands in for claude.
useradd -m dev
as dev mkdir .demo
echo 'profiles: [/etc/tracekit/demo.yaml]' >/etc/tracekit/config.yaml
printf '#!/bin/sh\nexec tracekit demo-agent\n' >/usr/local/bin/claude
chmod +x /usr/local/bin/claude
sed -n '/^## Every day/,/^```$/p' README.md | sed '1,/^```sh/d; $d' >every-day
while read -r line <&3; do
	status=0
	case $line in
	sudo*) USER=dev SUDO_USER=dev SUDO_UID=$(id -u dev) sh -c "${line#sudo}" ;;
	*) as dev sh -c "$(echo "$line" | sed "s/ ID / $alarm /")" ;;
	esac >screen || status=$?
	cat screen
	case $status:$line in
	0:sudo*) grep -q 'Watching dev: only agents' screen ;;
	0:claude*) for reason in false-claim unreported unobserved mismatch; do await "\"reason\":\"$reason\""; done ;;
	'3:tracekit sessions'*) grep -q 'demo .* 4 GAPs, 1 other' screen ;; # the demo types into a shell
	'1:tracekit report'*) alarm=$(sed -n 's/.*false-claim: .*(id \(.*\))$/\1/p' screen) ;;
	'0:tracekit ack'*) ;;
	*) exit 1 ;;
	esac
done 3<every-day
as dev tracekit sessions | grep 'demo .* 3 GAPs'

tracekit install --user ci
as ci mkdir before-upgrade
await before-upgrade
cp /var/lib/tracekit/ledger/key.pub key.pub

tracekit fleet collect 2>collect.log &
tracekit fleet enroll web1 --key key.pub
tracekit install --fleet web1.creds --server 127.0.0.1:4222
for _ in $(seq 240); do test -e fleet/mirrors/web1/witnessed || sleep 0.5; done
test -e fleet/mirrors/web1/witnessed || { journalctl --no-pager -u tracekit-ship; cat collect.log; exit 1; }
kill $!

old=$(systemctl show --value -p MainPID tracekit.service)
dpkg -i dist/tracekit_1.0.1_*.deb
tracekit version | grep 1.0.1
test "$(systemctl show --value -p MainPID tracekit.service)" != "$old"
as ci mkdir after-upgrade
await after-upgrade

cp /usr/bin/tracekit kept
dpkg --purge tracekit
test ! -e /usr/bin/tracekit
if systemctl is-active --quiet tracekit.service tracekit-signer.service tracekit-ship.service; then exit 1; fi
./kept verify --ledger /var/lib/tracekit/ledger --key key.pub
./kept report --ledger /var/lib/tracekit/ledger --json | grep -q before-upgrade
echo "the ledger outlived" "the package"
