package service

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"tracekit/internal/config"
	"tracekit/signer"
	"tracekit/signer/ledger"
	"tracekit/systemd"
)

// checkpointEvery is how often, at most, a checkpoint goes to the journal.
const checkpointEvery = 10 * time.Second

// RunSigner holds the ledger's key and signs for root's clients until ctx ends. The
// configuration is at path.
func RunSigner(ctx context.Context, path string) error {
	paths, err := config.LoadPaths(path)
	if err != nil {
		return err
	}
	log := newLogger()
	defer log.close()
	if err := cmp.Or(os.MkdirAll(paths.Ledger(), 0o700), config.Protected(paths.Ledger())); err != nil {
		return err
	}
	grew := make(chan struct{}, 1)
	options := signer.Options{OnError: log.warn, OnCheckpoint: func(ledger.Checkpoint) { signal(grew) }}
	server, err := signer.NewServer(paths.Ledger(), options)
	if err != nil {
		return err
	}
	listener, err := systemd.Listen(paths.SignerSocket, 0o600)
	if err != nil {
		return cmp.Or(err, server.Close())
	}
	if socket, err := systemd.ListenAt(paths.QuerySocket(), 0o600); err != nil {
		log.warn(fmt.Errorf("only root can read the records: %w", err))
	} else {
		defer socket.Close()
		go serveQueries(socket, paths.Ledger(), log.warn)
	}
	go keepRetention(ctx, path, paths.Ledger(), log)
	go systemd.Watchdog(ctx, func() bool { return server.Head().Size >= 0 }) // Head waits for a commit that hangs
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-grew:
				log.checkpoint(server.Head())
				time.Sleep(checkpointEvery)
			}
		}
	}()
	log.ready("signing for " + paths.Ledger())
	err = server.Serve(ctx, listener)
	log.checkpoint(server.Head())
	return cmp.Or(err, server.Close())
}
