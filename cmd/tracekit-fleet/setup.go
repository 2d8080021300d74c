package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tracekit/fleet"
	"tracekit/signer/ledger"
)

func newEnrollCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "enroll HOST --key FILE",
		Short: "Trust a host's ledger key, and issue that host's credentials",
		Long: `Enroll keeps the key as DIR/hosts/HOST.pub, and writes the credentials with which
that host, and no other, ships. A running collector notices by itself.
A new DIR starts a new fleet.`,
		Example: `  tracekit fleet enroll web1 --key web1-key.pub -o web1.creds`,
		Args:    cobra.ExactArgs(1),
	}
	dir := addDirFlag(cmd)
	keyFile := cmd.Flags().String("key", "", "the `FILE` key.pub from the host's ledger")
	output := cmd.Flags().StringP("output", "o", "", "write the credentials to `FILE` (default HOST.creds)")
	require(cmd, "key")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		key, err := ledger.ReadPublicKey(*keyFile)
		if err != nil {
			return err
		}
		credentials, err := fleet.Enroll(*dir, args[0], key)
		if err != nil {
			return err
		}
		path := cmp.Or(*output, args[0]+".creds")
		if err = writePrivate(path, credentials); err == nil {
			say("enrolled %s; give it %s, which is secret", args[0], path)
		}
		return err
	}
	return cmd
}

func newDropCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drop HOST",
		Short: "End a host's enrolment, and revoke its credentials",
		Long: `Drop deletes DIR/hosts/HOST.pub, and has the servers cut the host off and refuse
every credential that it was given. Its mirror stays.`,
		Example: `  tracekit fleet drop web1 --server n1:4222,n2:4222,n3:4222`,
		Args:    cobra.ExactArgs(1),
	}
	dir := addDirFlag(cmd)
	servers := cmd.Flags().String("server", fleet.DefaultListen, "the NATS servers, `HOST:PORT,...`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		err := fleet.Drop(*dir, args[0], *servers)
		if err == nil {
			say("dropped %s", args[0])
		}
		return err
	}
	return cmd
}

// writePrivate also makes private a regular file that was there before.
func writePrivate(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if err := os.Chmod(path, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(path, data, 0o600)
}

func newNodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "node NAME",
		Short: "Write the configuration of one of the fleet's NATS servers",
		Long: `Node writes a folder with a nats-server configuration and its TLS files. Copy it
to --home on that machine, and run: nats-server -c HOME/nats.conf`,
		Example: `  tracekit fleet node n1 --listen n1:4222 --cluster n1:6222 --peers n2:6222,n3:6222`,
		Args:    cobra.ExactArgs(1),
	}
	var node fleet.Node
	dir := addDirFlag(cmd)
	cmd.Flags().StringVar(&node.Listen, "listen", fleet.DefaultListen, "take hosts and collectors on `HOST:PORT`")
	cmd.Flags().StringVar(&node.Cluster, "cluster", "", "take the other nodes on `HOST:PORT`")
	cmd.Flags().StringSliceVar(&node.Peers, "peers", nil, "the other nodes' --cluster addresses, `HOST:PORT,...`")
	cmd.Flags().StringVar(&node.Home, "home", "/var/lib/tracekit-nats", "the node will keep its files and data in `DIR`")
	output := cmd.Flags().StringP("output", "o", "", "write the files to `DIR` (default NAME)")
	cmd.MarkFlagsRequiredTogether("cluster", "peers")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		node.Name = args[0]
		if err := fleet.Init(*dir); err != nil {
			return err
		}
		out := cmp.Or(*output, node.Name)
		err := node.Configure(*dir, out)
		if err == nil {
			say("copy %s to %s on %s, and run there: nats-server -c %s",
				out, node.Home, node.Name, filepath.Join(node.Home, fleet.ServerConfigFile))
		}
		return err
	}
	return cmd
}
