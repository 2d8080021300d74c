package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/systemd/service"
)

func addConfigFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("config", config.File, "the system configuration, `FILE`")
}

func newServiceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Watch the configured users (run by tracekit.service)",
		Long: `Watch the users that the configuration names, and send every record to the signer.
SIGHUP reloads the configuration. The sensor stays attached when the service
ends, and the next one reads what happened in between; --detach removes it.

"tracekit install" has systemd run this. Any other supervisor can, as root.`,
		Example: `  sudo tracekit service --check
  tracekit signer --config /etc/tracekit/config.yaml & tracekit service --config /etc/tracekit/config.yaml`,
		Args: cobra.NoArgs,
	}
	path := addConfigFlag(cmd)
	check := cmd.Flags().Bool("check", false, "only check the configuration")
	detach := cmd.Flags().Bool("detach", false, "only remove the sensor that a stopped service left attached")
	cmd.RunE = func(*cobra.Command, []string) error {
		switch {
		case *check:
			_, err := service.Load(*path)
			return err
		case *detach:
			system, err := config.Load(*path)
			if err != nil {
				return err
			}
			return service.Detach(system.Paths)
		}
		tuneForWatch()
		reload := make(chan os.Signal, 1)
		signal.Notify(reload, syscall.SIGHUP)
		signal.Ignore(syscall.SIGPIPE)
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
		defer stop()
		return service.Run(ctx, func() (*service.Settings, error) { return service.Load(*path) }, reload)
	}
	return cmd
}

func newSignerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "signer",
		Short: "Hold the key and the ledger (run by tracekit-signer.service)",
		Long: `Hold the ledger's key, and append and sign what root's processes send to the
signer's socket. "tracekit install" has systemd run this.`,
		Example: "  sudo tracekit signer --config /etc/tracekit/config.yaml",
		Args:    cobra.NoArgs,
	}
	path := addConfigFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		ctx, stop := untilStopped()
		defer stop()
		return service.RunSigner(ctx, *path)
	}
	return cmd
}

func newQueryCommand() *cobra.Command {
	return &cobra.Command{
		Use:    service.QueryCommand + " LEDGER",
		Short:  "Answer one person's question, for the signer that started this",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE:   func(_ *cobra.Command, args []string) error { return service.AnswerQuery(args[0]) },
	}
}
