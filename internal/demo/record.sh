#!/bin/sh
# Record the scripted agent again, after a change to its scenes. It needs root.
set -eu
cd "$(dirname "$0")"
recording=$PWD/recording stage=/tmp/tracekit-demo uid=61184
mkdir -m 755 $stage
trap 'rm -rf $stage' EXIT
go build -o $stage/tracekit ../../cmd/tracekit
mkdir -p $stage/home/.demo
chown -R $uid:$uid $stage/home
cd $stage/home
env -i PATH=/usr/bin:/bin LC_ALL=C $stage/tracekit sensor record --user $uid -o "$recording/effects.jsonl" -- $stage/tracekit demo-agent
cat .demo/session.jsonl >"$recording/session.jsonl"
