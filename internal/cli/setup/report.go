package setup

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/protocol"
)

func describeFiles(result render.Result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Working folder: %s\nState: %s\n%s", result.Module.Dir, result.Backend.Location, describeRemovals(result.Module))
	for _, file := range result.Module.Files {
		fmt.Fprintf(&text, "\n==> %s <==\n%s\n", file.Path, strings.TrimRight(string(file.Content), "\r\n"))
	}
	return text.String()
}

func describeRemovals(module protocol.Module) string {
	var text strings.Builder
	for _, name := range module.Remove {
		if !slices.ContainsFunc(module.Files, func(file protocol.File) bool { return file.Path == name }) {
			fmt.Fprintf(&text, "remove %s\n", name)
		}
	}
	return text.String()
}

func nextSteps(root string, request render.Request, result render.Result) string {
	var text strings.Builder
	text.WriteString(describeRemovals(result.Module))
	for _, file := range result.Module.Files {
		fmt.Fprintf(&text, "write  %s\n", file.Path)
	}
	fmt.Fprintf(&text, "\nState: %s\n", result.Backend.Location)
	spec := request.Workspace.Spec
	if len(spec.VariablesFrom)+len(spec.EnvFrom)+len(spec.Files) > 0 {
		text.WriteString("The values of variablesFrom, envFrom and files are in the cluster: supply them yourself, or the plan will differ.\n")
	}
	// -reconfigure, because the folder may last have been set up for another environment's state.
	commands := []string{"init -reconfigure", "plan"}
	if workspace := result.Module.Workspace; workspace != "" {
		commands = slices.Insert(commands, 1, "workspace select -or-create "+shellWord(workspace))
	}
	if result.Backend.Type == render.Embedded {
		text.WriteString("Embedded state can be reached only from a run, so you can validate here, but not plan.\n")
		commands = []string{"init -backend=false", "validate"}
	}
	fmt.Fprintf(&text, "\nGo on, with your own credentials:\n\n  cd %s\n", shellWord(filepath.Join(root, result.Module.Dir)))
	if aws := request.Environment.Spec.AWS; aws != nil {
		fmt.Fprintf(&text, "  export AWS_REGION=%s\n", shellWord(request.Workspace.RegionIn(request.Environment)))
		if aws.Endpoint != "" {
			fmt.Fprintf(&text, "  export AWS_ENDPOINT_URL=%s\n", shellWord(aws.Endpoint))
		}
	}
	program := "terraform"
	if request.Workspace.EngineIn(request.Environment).Name == v1alpha1.OpenTofu {
		program = "tofu"
	}
	for _, command := range commands {
		fmt.Fprintf(&text, "  %s %s\n", program, command)
	}
	return text.String()
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
