package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/omd/omd/core"
)

// version returns the module's version, which for an untagged build names its commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and the kernels that this machine can run",
		Example: "  omd version\n  omd version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build := struct {
				Go       string        `json:"go"`
				Platform string        `json:"platform"`
				Kernels  []core.Kernel `json:"kernels"`
			}{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, core.Kernels()}
			if a.json {
				return a.printJSON(cmd, build)
			}
			t := a.newTable()
			t.row("omd", version())
			t.row("built with", build.Go+" for "+build.Platform)
			t.row("kernels", build.Kernels)
			return t.flush()
		},
	}
}
