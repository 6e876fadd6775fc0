package main

import (
	"slices"

	"github.com/alecthomas/kong"
)

// shareRoleFlags lets each role of a cluster take all of serve's flags, so that one command line starts any of them, as
// one environment does. Those that a role has no use for are left out of its help, and are stored where it never looks.
func shareRoleFlags(k *kong.Kong) error {
	commands := map[string]*kong.Node{}
	for _, command := range k.Model.Children {
		commands[command.Name] = command
	}
	for _, role := range []*kong.Node{commands["redirector"], commands["collector"], commands["api"]} {
		for _, original := range commands["serve"].Flags {
			if slices.ContainsFunc(role.Flags, func(own *kong.Flag) bool { return own.Name == original.Name }) {
				continue
			}
			unused := &kong.Flag{Value: new(*original.Value), Hidden: true}
			unused.Flag = unused
			role.Flags = append(role.Flags, unused)
		}
	}
	return nil
}
