package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// pathLists are flags that also take the arguments after them, which is what a
// shell makes of --effects audit.log*.
type pathLists struct {
	command *cobra.Command
	last    *[]string
	taken   int // of the command's arguments
}

func (p *pathLists) add(list *[]string, name, usage string) {
	p.command.Flags().Func(name, usage, func(path string) error {
		err := p.take()
		*list, p.last = append(*list, path), list
		return err
	})
}

// take gives the latest flag the arguments that have been parsed since.
func (p *pathLists) take() error {
	args := p.command.Flags().Args()[p.taken:]
	if len(args) == 0 {
		return nil
	}
	if p.last == nil {
		return fmt.Errorf("%q needs --effects or --transcript before it", args[0])
	}
	*p.last, p.taken = append(*p.last, args...), p.taken+len(args)
	return nil
}
